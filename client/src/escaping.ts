/** VS Code renders `$(name)` in pickers and the status bar as an icon. */
export function escapeIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

/** VS Code renders `[text](command:…)` in a view's message as a link. */
export function escapeLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
