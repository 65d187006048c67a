import type { Position, Range } from 'vscode-languageserver';

/** Returns a `DisputeView`, or null unless the document is an open `.lens` file. */
export type DisputeViewMethod = 'discourse/disputes';

export interface DisputeViewParams {
  readonly uri: string;
  readonly cursor: Position;
}

export interface OptionView {
  /** The 0-based line of the option. */
  readonly line: number;
  /** 0 for the first annotator. */
  readonly side: number;
  /** The lines of the two spans that the option relates, or what it lacks. Plain text, and possibly empty. */
  readonly description: string;
}

export interface DisputeView {
  /** The version of the document that the lines refer to. */
  readonly version: number;
  readonly disputeCount: number;
  /** Of the dispute at the cursor, if any, without those that are far from the cursor. */
  readonly options: readonly OptionView[];
  /** The lines of text that the option at the cursor relates. */
  readonly nuclei: readonly Range[];
  readonly satellites: readonly Range[];
}
