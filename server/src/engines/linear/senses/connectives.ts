import {
  bucketizeCount,
  defineContextSubject,
  defineSubject,
  FeatureSet,
} from '../../../ml/features/feature-set';
import { createTerm, type Term } from '../../../ml/features/term';
import { type ConnectiveLexicon, type LexiconEntry, LexiconIndex } from '../connective-lexicon';
import type { SentenceTree } from '../rst/paragraph-parser';
import { type Phrase, PHRASE_PROPERTIES } from '../syntax/phrase';
import { getTokenAt, type Token, TOKEN_PROPERTIES } from '../syntax/token';
import { isWord, TokenSpan } from '../token-span';

/** A lexicon match in a sentence. It may be a non-discourse usage, as in "blue and green". */
export interface ConnectiveCandidate extends LexiconEntry {
  readonly tree: SentenceTree;
  readonly tokens: readonly Token[];
  /** The phrase headed by the match's highest word in the dependency tree. */
  readonly headPhrase: Phrase;
}

export const NOT_A_CONNECTIVE = 'None';

export interface ConnectiveUsage {
  readonly type: 'Explicit' | 'AltLex';
  readonly probability: number;
}

export interface Connective extends ConnectiveUsage {
  readonly phrase: Term;
  readonly usualSense: Term;
  readonly tokens: readonly Token[];
  /** The part in Arg2. It differs from `tokens` only for a paired connective. */
  readonly anchor: ConnectiveCandidate;
}

const defineNeighbourSubject = (offset: number) =>
  defineSubject(({ tree, tokens }: ConnectiveCandidate) => {
    const edgeToken = offset < 0 ? tokens[0] : tokens[tokens.length - 1];
    return getTokenAt(tree.sentence.tokens, edgeToken.index + offset);
  }, TOKEN_PROPERTIES);

/** Whether `candidate` is the first word of its EDU, or the second after a coordinator. */
export function isEduInitial(candidate: ConnectiveCandidate): boolean {
  const edu = findContainingEdu(candidate);
  const first = edu?.getTokenFromFirstWord(0);
  const [token] = candidate.tokens;
  return token === first || (first?.deprel.text === 'cc' && token === edu?.getTokenFromFirstWord(1));
}

export const findContainingEdu = ({ tree, tokens }: ConnectiveCandidate) =>
  tree.edus.find((edu) => edu.has(tokens[0]));

export const CONNECTIVE_FEATURES = new FeatureSet<ConnectiveCandidate>(
  {
    back2: defineNeighbourSubject(-2),
    back1: defineNeighbourSubject(-1),
    next1: defineNeighbourSubject(1),
    next2: defineNeighbourSubject(2),
    top: defineSubject((candidate) => candidate.headPhrase, PHRASE_PROPERTIES),
    host: defineSubject((candidate) => candidate.headPhrase.parent, PHRASE_PROPERTIES),
    it: defineContextSubject<ConnectiveCandidate>({
      phrase: (candidate) => candidate.phrase,
      usualSense: (candidate) => candidate.usualSense,
      length: (candidate) => candidate.tokens.length,
      shape: (candidate) => candidate.tokens[0].lexeme.shape,
      startsSentence: (candidate) =>
        candidate.tree.sentence.fullSpan.getTokenFromFirstWord(0) === candidate.tokens[0],
      placeInUnit: (candidate) => {
        const firstWord = findContainingEdu(candidate)?.getTokenFromFirstWord(0);
        return firstWord && Math.min(3, candidate.tokens[0].index - firstWord.index);
      },
      endsUnit: (candidate) =>
        findContainingEdu(candidate)?.tokens.findLast(isWord) === candidate.tokens.at(-1),
      unitLength: (candidate) => bucketizeCount(findContainingEdu(candidate)?.tokens.length ?? 0),
      hostIsClause: (candidate) => candidate.headPhrase.parent?.isClause,
      hostLeadsUnit: (candidate) => candidate.headPhrase.parent === findContainingEdu(candidate)?.headPhrase,
    }),
  },
  `it.{phrase,usualSense,length} it.phrase+it.{shape,startsSentence,placeInUnit,unitLength,hostLeadsUnit}
   it.phrase+{back1,next1}.{word,tag,cluster} it.phrase+back1.pos+next1.pos it.phrase+next1.tag+next2.tag
   it.phrase+back2.pos+back1.pos it.phrase+top.{role,tag} it.phrase+host.{role,tag,stem,hasSubject,governorPos}
   it.phrase+top.role+host.role+it.hostIsClause it.phrase+it.placeInUnit+it.startsSentence+it.hostIsClause
   top.role+host.role+it.hostIsClause top.role+it.placeInUnit+it.startsSentence+it.hostLeadsUnit
   it.placeInUnit+next1.{word,tag} back1.tag+next1.tag top.role+host.tag+host.hasSubject
   it.phrase+host.{governor,subject} it.length+it.placeInUnit+next1.pos
   it.endsUnit+{it.phrase,top.role,back1.tag}`,
);

export class ConnectiveFinder {
  private readonly index: LexiconIndex;

  constructor(private readonly lexicon: ConnectiveLexicon) {
    this.index = new LexiconIndex(lexicon);
  }

  /**
   * Scans left to right, longest match first, and keeps the matches for which `classifyUsage` returns a
   * usage.
   */
  findConnectives(
    tree: SentenceTree,
    classifyUsage: (candidate: ConnectiveCandidate) => ConnectiveUsage | undefined,
  ): Connective[] {
    const { sentence } = tree;
    const connectives: Connective[] = [];
    for (let index = 0; index < sentence.tokens.length; index++) {
      for (const { phrase, words, usualSense } of this.index.findEntriesAt(sentence.tokens, index)) {
        const tokens = sentence.tokens.slice(index, index + words.length);
        const anchor = {
          phrase,
          words,
          usualSense,
          tree,
          tokens,
          headPhrase: new TokenSpan(sentence, tokens).headPhrase,
        };
        const usage = classifyUsage(anchor);
        if (!usage) continue;
        this.addOrMerge(connectives, {
          type: usage.type,
          probability: usage.probability,
          phrase,
          usualSense,
          tokens,
          anchor,
        });
        index += words.length - 1;
        break;
      }
    }
    return connectives;
  }

  /** Appends `connective`, or merges it into an earlier connective if it is the second part of a pair. */
  private addOrMerge(connectives: Connective[], connective: Connective): void {
    for (const { first, second, arg2IsFirst } of this.lexicon.pairs) {
      const index =
        second === connective.phrase.text
          ? connectives.findLastIndex(({ phrase }) => phrase.text === first)
          : -1;
      if (index < 0) continue;
      connectives[index] = {
        ...(arg2IsFirst ? connectives[index] : connective),
        phrase: createTerm(`${first} … ${second}`),
        tokens: [...connectives[index].tokens, ...connective.tokens],
      };
      return;
    }
    connectives.push(connective);
  }
}
