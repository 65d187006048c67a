/** Invalid file content. The message is shown to the user; the caller adds the file name. */
export class FormatError extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}
