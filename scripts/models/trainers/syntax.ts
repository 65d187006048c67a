import { groups } from 'd3-array';
import { createLemmatiser } from '../../../server/src/engines/linear/syntax/lemmatiser';
import {
  createTagger,
  type SentenceModel,
  type SyntaxModel,
} from '../../../server/src/engines/linear/syntax/syntax-analyzer';
import { TAG_FEATURES, tagSentence } from '../../../server/src/engines/linear/syntax/tagger';
import { parseTag } from '../../../server/src/engines/linear/syntax/token';
import { Vocabulary, type WordClasses } from '../../../server/src/engines/linear/syntax/vocabulary';
import { findMostFrequent } from '../../../server/src/evaluation/frequencies';
import type { TreebankDocument } from '../../../server/src/formats/conllu';
import type { Language } from '../../../server/src/languages/language';
import { CascadeTrainer, type CascadeWeights } from '../../../server/src/ml/cascade';
import { argmax, createLabelSet } from '../../../server/src/ml/classifier';
import { createFolds } from '../../../server/src/ml/folds';
import type { LinearWeights } from '../../../server/src/ml/linear-model';
import { createSeededRandom, iterateEpochs } from '../../../server/src/ml/random';
import type { MaxEntSettings } from '../../../server/src/ml/trainers/maxent';
import {
  extractSentenceExamples,
  trainSentenceSplitter,
} from '../../../server/src/training/sentence-splitter-trainer';
import { trainParser } from './dependency-parser';
import {
  combineWithGold,
  extractGoldSentences,
  type GoldSentence,
  type ModelParsedSentence,
} from './gold-sentences';
import { trainLemmatiser } from './lemmatiser';

const TAG_SETTINGS: MaxEntSettings = { epochs: 2, learningRate: 0.2, damping: 0.5, dropout: 0.1, bits: 20 };
/** Rarer tags (part of speech and inflection) are annotation errors, or have too few examples to learn. */
const MIN_TAG_FRACTION = 1 / 10_000;
const TAGGER_FOLD_COUNT = 4;

type SentencesByDocument = ReadonlyMap<TreebankDocument, GoldSentence[]>;

/** Trains syntax models on all treebank documents, or on subsets for jackknifing. */
export class SyntaxTrainer {
  readonly gold: SentencesByDocument;
  private readonly lemmaWeights: LinearWeights | undefined;
  private readonly vocabulary: Vocabulary;
  private autoTagged: SentencesByDocument | undefined;

  constructor(
    private readonly documents: readonly TreebankDocument[],
    readonly language: Language,
    private readonly wordClasses: WordClasses,
  ) {
    this.lemmaWeights = language.isAgglutinative ? trainLemmatiser(documents, language) : undefined;
    this.vocabulary = new Vocabulary(
      language,
      wordClasses,
      this.lemmaWeights && createLemmatiser(this.lemmaWeights),
    );
    this.gold = this.extractSentences();
  }

  train(
    modelParsed: readonly ModelParsedSentence[] = [],
    isExcluded: (document: TreebankDocument) => boolean = () => false,
  ): SyntaxModel {
    const documents = this.documents.filter((document) => !isExcluded(document));
    // Side effect: assigns predicted tags to the tokens of `modelParsed`, which the parser is then trained on.
    const tags = trainTagger(selectSentences(this.gold, documents), modelParsed);
    this.autoTagged ??= this.tagByJackknifing();
    const parser = trainParser(selectSentences(this.autoTagged, documents), modelParsed);
    return { ...this.trainSentenceModel(documents), tags, ...parser };
  }

  /** Trains only the part of the syntax model that sentence splitting needs. */
  trainSentenceModel(documents = this.documents): SentenceModel {
    const examples = documents.flatMap(({ text, sentences }) => {
      const sentenceStarts = new Set(sentences.map(([firstWord]) => firstWord.start));
      return extractSentenceExamples(text, this.vocabulary, (_, offset) => sentenceStarts.has(offset));
    });
    return {
      wordClasses: this.wordClasses,
      lemmas: this.lemmaWeights,
      sentences: trainSentenceSplitter(examples),
    };
  }

  private extractSentences(): SentencesByDocument {
    return replaceRareTags(
      new Map(this.documents.map((document) => [document, extractGoldSentences(document, this.vocabulary)])),
    );
  }

  /** Tags each sentence with a tagger that was not trained on it, so that the parser sees realistic errors. */
  private tagByJackknifing(): SentencesByDocument {
    const sentences = this.extractSentences();
    for (const { training, heldOut } of createFolds(this.documents, TAGGER_FOLD_COUNT)) {
      const assignTags = createTagger(trainTagger(selectSentences(this.gold, training), []));
      for (const { tokens } of selectSentences(sentences, heldOut)) assignTags(tokens);
    }
    return sentences;
  }
}

function selectSentences(
  sentences: SentencesByDocument,
  documents: readonly TreebankDocument[],
): GoldSentence[] {
  return documents.flatMap((document) => sentences.get(document) ?? []);
}

/** Replaces each rare tag with the most frequent tag that has the same part of speech. */
function replaceRareTags(documents: SentencesByDocument): SentencesByDocument {
  const allTags = [...documents.values()].flat().flatMap(({ tags }) => tags);
  const replacements = new Map<string, string>();
  for (const [, tags] of groups(allTags, (tag) => tag.split(' ')[0])) {
    const mostFrequentTag = findMostFrequent(tags);
    for (const [tag, occurrences] of groups(tags, String)) {
      if (occurrences.length < allTags.length * MIN_TAG_FRACTION) replacements.set(tag, mostFrequentTag);
    }
  }
  const replaceTags = (sentence: GoldSentence) => ({
    ...sentence,
    tags: sentence.tags.map((tag) => replacements.get(tag) ?? tag),
  });
  return new Map([...documents].map(([document, sentences]) => [document, sentences.map(replaceTags)]));
}

export function trainTagger(
  gold: readonly GoldSentence[],
  modelParsed: readonly ModelParsedSentence[],
): CascadeWeights {
  const sentences = combineWithGold(gold, modelParsed);
  const random = createSeededRandom(1);
  const tagSet = createLabelSet(sentences.flatMap(({ tags }) => tags));
  const tags = tagSet.labels.map(parseTag);
  const trainer = new CascadeTrainer(TAG_FEATURES, tagSet, TAG_SETTINGS, random);
  for (const [sentence] of iterateEpochs(sentences, TAG_SETTINGS.epochs, random)) {
    tagSentence(sentence.tokens, (position) => {
      const goldTagIndex = tagSet.labels.indexOf(sentence.tags[position.index]);
      return tags[argmax(trainer.trainStep(TAG_FEATURES.full.extract(position), [goldTagIndex]))];
    });
  }
  return trainer.exportWeights();
}
