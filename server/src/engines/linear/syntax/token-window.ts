import { defineSubject, type FeatureSubject } from '../../../ml/features/feature-set';
import { getTokenAt, type Token, TOKEN_PROPERTIES } from './token';

/** The context of a decision about `tokens[index]`. */
export interface TokenPosition {
  readonly tokens: readonly Token[];
  readonly index: number;
}

const defineOffsetSubject = (offset: number) =>
  defineSubject(({ tokens, index }: TokenPosition) => getTokenAt(tokens, index + offset), TOKEN_PROPERTIES);

/** The feature subjects for the current token and three neighbours on each side. */
export const WINDOW_SUBJECTS: Readonly<Record<string, FeatureSubject<TokenPosition>>> = {
  back3: defineOffsetSubject(-3),
  back2: defineOffsetSubject(-2),
  back1: defineOffsetSubject(-1),
  here: defineOffsetSubject(0),
  next1: defineOffsetSubject(1),
  next2: defineOffsetSubject(2),
  next3: defineOffsetSubject(3),
};
