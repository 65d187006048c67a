import { classifyAttachment, type TokenSpanPair } from '../../engines/linear/pair-features';
import type { Token } from '../../engines/linear/syntax/token';
import { isWord, type TokenSpan } from '../../engines/linear/token-span';
import type { LexicalPattern } from '../../formats/patterns';
import type { Language } from '../../languages/language';

type TokenPredicate = (token: Token) => boolean;

export interface PatternMatch {
  readonly pattern: LexicalPattern;
  /** The tokens that matched the marker. */
  readonly tokens: readonly Token[];
}

export class PatternMatcher {
  private readonly compiledPatterns: readonly {
    pattern: LexicalPattern;
    predicates: readonly TokenPredicate[];
  }[];

  constructor(patterns: readonly LexicalPattern[], language: Language) {
    this.compiledPatterns = patterns.map((pattern) => ({
      pattern,
      predicates: pattern.marker.map((conjuncts) => {
        const clauses = conjuncts.map((forms) => forms.map((form) => compileTokenPredicate(form, language)));
        return (token) => clauses.every((alternatives) => alternatives.some((predicate) => predicate(token)));
      }),
    }));
  }

  /** Returns the match of the first pattern that applies to `pair`. */
  findMatch(pair: TokenSpanPair): PatternMatch | undefined {
    const { left, right } = pair;
    const isLeftGovernor = classifyAttachment(pair).text === 'left governs';
    const isInterSentential = left.sentence !== right.sentence;
    for (const { pattern, predicates } of this.compiledPatterns) {
      if (isInterSentential !== (pattern.unit === 'next')) continue;
      // A clause-initial marker does not signal the relation between the clause and its dependents.
      if (isLeftGovernor && pattern.unit === 'left' && pattern.position === 'start') continue;
      const span = pattern.unit === 'left' ? left : right;
      const { tokens } = span;
      for (const start of listStartIndices(span, pattern)) {
        const end = start + predicates.length;
        if (start < 0 || end > tokens.length) continue;
        if (predicates.every((predicate, offset) => predicate(tokens[start + offset]))) {
          return { pattern, tokens: tokens.slice(start, end) };
        }
      }
    }
    return undefined;
  }
}

/** A marker at the start or end of a span may include or exclude the punctuation there. */
function listStartIndices(
  { tokens, headPhrase }: TokenSpan,
  { position, marker }: LexicalPattern,
): Iterable<number> {
  switch (position) {
    case 'start':
      return [0, tokens.findIndex(isWord)];
    case 'end':
      return [tokens.length, tokens.findLastIndex(isWord) + 1].map((end) => end - marker.length);
    case 'head':
      return [tokens.indexOf(headPhrase.head)];
    case 'anywhere':
      return tokens.keys();
  }
}

/** `<VERB>` matches a tag component, `-ArAk` a linking suffix, and `*` any prefix or suffix of a word. */
function compileTokenPredicate(form: string, language: Language): TokenPredicate {
  const tagComponent = /^<(.+)>$/.exec(form)?.[1];
  if (tagComponent) return ({ tag }) => ` ${tag.text} `.includes(` ${tagComponent} `);
  const word = language.toLowerCase(form).replaceAll('’', "'");
  if (word.endsWith('*')) return ({ lexeme }) => lexeme.word.text.startsWith(word.slice(0, -1));
  if (word.startsWith('*')) return ({ lexeme }) => lexeme.word.text.endsWith(word.slice(1));
  return ({ lexeme, tag }) => lexeme.word.text === word || tag.linkingSuffix?.text === form;
}
