/**
 * A log with levels. `Connection.console` implements it with `window/logMessage`, which VS Code shows in the
 * "Discourse Lens" output channel. Messages contain paths and counts, and no text from documents.
 */
export interface Logger {
  error(message: string): void;
  warn(message: string): void;
  info(message: string): void;
  debug(message: string): void;
}
