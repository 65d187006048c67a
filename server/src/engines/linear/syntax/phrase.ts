import type { FeatureProperties } from '../../../ml/features/feature-set';
import { mapPacked } from '../../../text/packed-array';
import { type Sentence, type Token, TOKEN_PROPERTIES } from './token';

/** A token's dependency subtree. Its extent excludes punctuation, which parsers attach unreliably. */
export class Phrase {
  parent: Phrase | undefined = undefined;
  depth = 0;
  /** The token indices of the first and last word. */
  first: number;
  last: number;
  subject: Token | undefined = undefined;
  /** The first auxiliary or copula. */
  auxiliary: Token | undefined = undefined;
  /** The subordinator or adposition that introduces the phrase. */
  marker: Token | undefined = undefined;
  coordinator: Token | undefined = undefined;
  hasObject = false;
  isNegated: boolean;

  constructor(readonly head: Token) {
    this.first = this.last = head.index;
    this.isNegated = head.tag.isNegative;
  }

  get isClause(): boolean {
    const { tag, deprel } = this.head;
    return (
      !this.parent ||
      !!this.auxiliary ||
      !!this.subject ||
      (tag.pos.text === 'VERB' && deprel.text !== 'amod')
    );
  }

  /** The smallest clause that contains this phrase, possibly the phrase itself. */
  get clause(): Phrase {
    return this.isClause || !this.parent ? this : this.parent.clause;
  }

  addDependent(dependent: Token): void {
    const deprel = dependent.deprel.text;
    if (dependent.lexeme.isNegator || (deprel === 'aux' && dependent.tag.isNegative)) this.isNegated = true;
    if (deprel.startsWith('nsubj') || deprel === 'csubj' || deprel === 'expl') this.subject ??= dependent;
    else if (deprel.startsWith('aux') || deprel === 'cop') this.auxiliary ??= dependent;
    else if (deprel === 'mark' || deprel === 'case') this.marker ??= dependent;
    else if (deprel === 'cc') this.coordinator ??= dependent;
    else if (deprel === 'obj' || deprel === 'ccomp') this.hasObject = true;
  }
}

/** Returns the phrase headed by each token of a parsed `sentence`, in token order. */
export function buildPhrases(sentence: Sentence): Phrase[] {
  const phrases = mapPacked(sentence, (token) => new Phrase(token));
  for (const phrase of phrases) {
    phrase.parent = phrase.head.head && phrases[phrase.head.head.index];
    phrase.parent?.addDependent(phrase.head);
  }
  for (const phrase of phrases) {
    const { index, lexeme } = phrase.head;
    for (let ancestor = phrase.parent; ancestor; ancestor = ancestor.parent) {
      phrase.depth++;
      if (lexeme.isPunctuation) continue;
      ancestor.first = Math.min(ancestor.first, index);
      ancestor.last = Math.max(ancestor.last, index);
    }
  }
  return phrases;
}

export const PHRASE_PROPERTIES: FeatureProperties<Phrase> = {
  word: ({ head }) => head.lexeme.word,
  stem: ({ head }) => head.lexeme.stem,
  cluster: ({ head }) => head.lexeme.cluster,
  tag: ({ head }) => head.tag,
  pos: ({ head }) => head.tag.pos,
  role: ({ head }) => head.deprel,
  headIsLeft: ({ head }) => TOKEN_PROPERTIES.headIsLeft(head),
  isClause: (phrase) => phrase.isClause,
  hasSubject: (phrase) => !!phrase.subject,
  hasObject: (phrase) => phrase.hasObject,
  subject: ({ subject }) => (subject?.tag.pos.text === 'PRON' ? subject.lexeme.word : subject?.tag.pos),
  auxiliary: (phrase) => phrase.auxiliary?.lexeme.word,
  tense: (phrase) => (phrase.auxiliary ?? phrase.head).tag,
  negated: (phrase) => phrase.isNegated,
  marker: (phrase) => phrase.marker?.lexeme.word,
  coordinator: (phrase) => phrase.coordinator?.lexeme.word,
  governor: ({ parent }) => parent?.head.lexeme.stem,
  governorCluster: ({ parent }) => parent?.head.lexeme.cluster,
  governorPos: ({ parent }) => parent?.head.tag.pos,
  governorRole: ({ parent }) => parent?.head.deprel,
};
