/** The candidates for the text that a file's offsets refer to, most likely first. */
export interface RawTextCandidates extends Iterable<string> {
  /** Returns the candidates for a text that the file names, instead of the text that has the file's name. */
  readonly findByName?: (name: string) => Iterable<string>;
}

/** Annotation tools count a line ending as one or two characters, and a byte-order mark as one or none. */
export function getOffsetVariants(rawText: string): string[] {
  return [rawText, rawText.replaceAll('\r\n', '\n'), rawText.replace(/\r?\n/g, '\r\n')].flatMap((text) => [
    text,
    ` ${text}`,
  ]);
}
