/** Escapes what could become a link, HTML, emphasis, code, math, a table cell or an icon. The text never starts a line. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>&~|$@]|:(?=\/)|(?<=www)\./gi, '\\$&');
}
