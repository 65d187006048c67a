import type { Range } from '../../text/range';

/** The names are diagnostic codes, and values of `check --checks` and of the settings. */
export const CHECK_NAMES = ['connective-mismatch', 'repeated-connective', 'unlinked-sentence'] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

/** Replaces its range of the source text. */
export interface TextFix extends Range {
  readonly title: string;
  readonly newText: string;
}

/** A possible fault in a text. Its range is in the source text. */
export interface WritingFinding extends Range {
  readonly check: CheckName;
  readonly message: string;
  /** Alternatives, best first. */
  readonly fixes: readonly TextFix[];
}
