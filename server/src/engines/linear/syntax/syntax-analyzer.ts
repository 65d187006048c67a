import type { Language } from '../../../languages/language';
import { Cascade, type CascadeWeights, predictIfConfident } from '../../../ml/cascade';
import { POSITIVE_LABEL_INDEX } from '../../../ml/classifier';
import { createTerm } from '../../../ml/features/term';
import { LinearModel, type LinearWeights } from '../../../ml/linear-model';
import { FeedForwardNetwork, type NetworkWeights } from '../../../ml/network';
import { findOverlapping, type Range } from '../../../text/range';
import { tokenize } from '../../../text/tokenizer';
import { type DependencyScorer, parseDependencies } from './dependency-parser';
import { createLemmatiser } from './lemmatiser';
import { DEPREL_FEATURES, QUICK_TRANSITION_FEATURES, TRANSITION_FEATURES } from './parser-features';
import { SENTENCE_FEATURES, type SentenceBoundaryCandidate, splitSentences } from './sentence-splitter';
import { createShallowTagger, type FunctionWord } from './shallow-tagger';
import { TAG_FEATURES, tagSentence } from './tagger';
import { createTokens, parseTag, type Sentence } from './token';
import { Vocabulary, type WordClasses } from './vocabulary';

/** The keys of this type and its subtypes are stored in model files. */
export interface SentenceModel {
  readonly wordClasses: WordClasses;
  readonly lemmas?: LinearWeights;
  /** The sentence boundary classifier. */
  readonly sentences: LinearWeights;
}

export interface TreebankSyntaxModel extends SentenceModel {
  readonly tags: CascadeWeights;
  /** The dependency parser's transition classifiers. */
  readonly moves: { readonly quick: LinearWeights; readonly full: NetworkWeights };
  /** The deprel classifier. */
  readonly roles: CascadeWeights;
}

/** For a language without a treebank: tokens are tagged by surface form and are not parsed. */
export interface ShallowSyntaxModel extends SentenceModel {
  readonly functionWords: readonly FunctionWord[];
}

export type SyntaxModel = TreebankSyntaxModel | ShallowSyntaxModel;

/** Returns a function that tags a sentence in place. */
export function createTagger(weights: CascadeWeights): (sentence: Sentence) => void {
  const model = new Cascade(TAG_FEATURES, weights);
  const tags = weights.full.labels.map(parseTag);
  return (sentence) => tagSentence(sentence, (position) => tags[model.predict(position)]);
}

function createParser(model: TreebankSyntaxModel): (sentence: Sentence) => void {
  const tagTokens = createTagger(model.tags);
  const quickTransitionModel = new LinearModel(model.moves.quick);
  const transitionNetwork = new FeedForwardNetwork(model.moves.full);
  const deprelCascade = new Cascade(DEPREL_FEATURES, model.roles);
  const deprels = model.roles.full.labels.map(createTerm);
  const scorer: DependencyScorer = {
    predictTransition: (state, allowed) =>
      predictIfConfident(quickTransitionModel, QUICK_TRANSITION_FEATURES.extract(state), allowed) ??
      transitionNetwork.predict(TRANSITION_FEATURES.extract(state), allowed),
    predictDeprel: (arc) => deprels[deprelCascade.predict(arc)],
  };
  return (sentence) => {
    tagTokens(sentence);
    parseDependencies(sentence, scorer);
  };
}

/** The syntax pipeline: tokenisation, sentence splitting, tagging and dependency parsing. */
export class SyntaxAnalyzer {
  readonly vocabulary: Vocabulary;
  private readonly sentenceClassifier: LinearModel;
  private readonly annotateSentence: (sentence: Sentence) => void;

  constructor(language: Language, model: SyntaxModel) {
    this.vocabulary = new Vocabulary(
      language,
      model.wordClasses,
      model.lemmas && createLemmatiser(model.lemmas),
    );
    this.sentenceClassifier = new LinearModel(model.sentences);
    this.annotateSentence = 'tags' in model ? createParser(model) : createShallowTagger(model.functionWords);
  }

  /**
   * `tokenised` means corpus text, with spaces between all tokens and no line breaks. No sentence starts
   * inside `unsplittableRanges`, which are sorted and disjoint.
   */
  analyze(text: string, tokenised = false, unsplittableRanges: readonly Range[] = []): Sentence[] {
    const isSplittable = ({ start }: Range) =>
      findOverlapping(unsplittableRanges, { start, end: start + 1 }).length === 0;
    return this.parse(text, tokenised, (candidate) => this.startsSentence(candidate), isSplittable);
  }

  /**
   * Analyses tokenised text that is probably one sentence. With `allowSplit`, it may be split after . ? or !
   * only.
   */
  analyzeExcerpt(text: string, allowSplit: boolean): Sentence[] {
    const followsTerminator = ({ tokens, index }: SentenceBoundaryCandidate) =>
      /^[.?!]+$/.test(tokens[index - 1].lexeme.word.text);
    return this.parse(
      text,
      true,
      (candidate) => allowSplit && followsTerminator(candidate) && this.startsSentence(candidate),
    );
  }

  private startsSentence(candidate: SentenceBoundaryCandidate): boolean {
    return this.sentenceClassifier.predict(SENTENCE_FEATURES.extract(candidate)) === POSITIVE_LABEL_INDEX;
  }

  private parse(
    text: string,
    tokenised: boolean,
    startsSentence: (candidate: SentenceBoundaryCandidate) => boolean,
    isSplittable?: (token: Range) => boolean,
  ): Sentence[] {
    const tokens = createTokens(text, tokenize(text, this.vocabulary.language), this.vocabulary, tokenised);
    const sentences = splitSentences(tokens, tokenised, startsSentence, isSplittable);
    for (const sentence of sentences) this.annotateSentence(sentence);
    return sentences;
  }
}

/** Caches parses by text. Retraining analyses one corpus under many discourse models. */
export class CachingSyntaxAnalyzer extends SyntaxAnalyzer {
  private readonly cache = new Map<string, Sentence[]>();

  override analyze(text: string, tokenised = false, unsplittableRanges: readonly Range[] = []): Sentence[] {
    return this.getOrParse(`${JSON.stringify([tokenised, unsplittableRanges])}${text}`, () =>
      super.analyze(text, tokenised, unsplittableRanges),
    );
  }

  override analyzeExcerpt(text: string, allowSplit: boolean): Sentence[] {
    return this.getOrParse(`${String(allowSplit)} ${text}`, () => super.analyzeExcerpt(text, allowSplit));
  }

  private getOrParse(key: string, parse: () => Sentence[]): Sentence[] {
    const sentences = this.cache.get(key) ?? parse();
    this.cache.set(key, sentences);
    return sentences;
  }
}
