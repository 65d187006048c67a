import { sum } from 'd3-array';
import type { AnalysisLayer } from '../../../server/src/discourse/types';
import type { ConnectiveLexicon } from '../../../server/src/engines/linear/connective-lexicon';
import {
  createDocumentParse,
  LinearDocumentAnalysis,
} from '../../../server/src/engines/linear/document-parse';
import type { DiscourseModel } from '../../../server/src/engines/linear/model';
import { ParsedParagraph } from '../../../server/src/engines/linear/paragraph';
import { DocumentTreeBuilder } from '../../../server/src/engines/linear/rst/document-tree';
import { LinearStructureScorer } from '../../../server/src/engines/linear/rst/paragraph-parser';
import { type SenseModel, SenseParser } from '../../../server/src/engines/linear/senses/sense-parser';
import { computeFingerprint } from '../../../server/src/evaluation/fingerprint';
import type { Language } from '../../../server/src/languages/language';
import { fitCalibration } from '../../../server/src/ml/calibration';
import { createFolds } from '../../../server/src/ml/folds';
import {
  calibrateRelations,
  getRelationCalibrationExamples,
  getRelationCalibrationExamplesFromSenses,
  getSenseCalibrationExamples,
  type HeldOutAnalysis,
} from '../../../server/src/training/calibration-examples';
import { buildLexicon } from '../../../server/src/training/lexicon-builder';
import {
  isAnnotated,
  type ParsedDocument,
  parseDocumentStructure,
  type StructuredDocument,
} from '../../../server/src/training/parsed-document';
import { extractSenseExamples } from '../../../server/src/training/sense-examples';
import {
  extractStructureExamples,
  type StructureExamples,
} from '../../../server/src/training/structure-examples';
import type { TrainingInitialization } from './initialization';
import { type SenseWeights, trainSenses } from './senses';
import { type StructureWeights, trainStructure } from './structure';

const FOLD_COUNT = 5;
const LAYERS: readonly AnalysisLayer[] = ['structure', 'senses'];

export interface DocumentExamples {
  readonly document: ParsedDocument;
  readonly examples: StructureExamples;
}

export interface DiscourseTrainingInput extends TrainingInitialization<StructureWeights & SenseWeights> {
  readonly language: Language;
  readonly documents: readonly ParsedDocument[];
  /** The base lexicon, which is extended with the connectives in `documents`. */
  readonly lexicon: ConnectiveLexicon;
  /** The calibration documents, which must not have influenced `initialWeights`. The default is `documents`. */
  readonly reserved?: readonly ParsedDocument[];
}

/**
 * Trains the structure and sense classifiers by jackknifing: senses are trained on held-out structure
 * predictions, and confidence is calibrated on end-to-end analyses of held-out documents.
 */
export function trainDiscourse(
  input: DiscourseTrainingInput,
  reportProgress: (step: string) => void,
): DiscourseModel {
  const { language, documents, reserved = documents } = input;
  const lexicon = buildLexicon(documents, input.lexicon);
  const structureExamples = documents.map((document) => ({
    document,
    examples: extractStructureExamples(document, lexicon),
  }));
  const trainStructureOn = (items: readonly DocumentExamples[]) =>
    trainStructure(
      input.initialWeights ? selectFineTuningExamples(items) : repeatByWeight(items),
      lexicon,
      input,
    );

  const senseFolds = createFolds(
    structureExamples,
    FOLD_COUNT,
    ({ document }) => document.story ?? document,
  ).map(({ training, heldOut }, foldIndex) => {
    reportProgress(`training structure, fold ${foldIndex + 1} of ${FOLD_COUNT}`);
    const scorer = new LinearStructureScorer(trainStructureOn(training));
    return heldOut.map((item) => {
      const document = parseDocumentStructure(item.document, scorer);
      return { document, examples: extractSenseExamples(document, lexicon, scorer.relations), scorer };
    });
  });

  const isCalibrationDocument = (document: ParsedDocument) =>
    reserved.some(({ gold }) => gold === document.gold) &&
    LAYERS.some((layer) => isAnnotated(document, layer));
  const heldOutAnalyses = senseFolds.flatMap((fold, foldIndex) => {
    reportProgress(`training senses, fold ${foldIndex + 1} of ${FOLD_COUNT}`);
    const otherFolds = senseFolds.filter((other) => other !== fold).flat();
    const senseModel = trainSenses(repeatByWeight(otherFolds), lexicon, input);
    return fold
      .filter(({ document }) => isCalibrationDocument(document))
      .map(({ document, scorer }) => ({
        document,
        ...analyzeHeldOut(document, scorer, senseModel, language),
      }));
  });

  reportProgress('training structure and senses on all documents');
  const [treeAnalyses, senseAnalyses] = LAYERS.map((layer) =>
    heldOutAnalyses.filter(({ document }) => isAnnotated(document, layer)),
  );
  const { calibration, doubtThreshold } = calibrateRelations(
    treeAnalyses.length > 0
      ? treeAnalyses.flatMap(getRelationCalibrationExamples)
      : senseAnalyses.flatMap(getRelationCalibrationExamplesFromSenses),
  );
  const mostlyDerived =
    countCharacters(documents.filter(({ derived }) => derived?.includes('senses'))) >
    countCharacters(documents.filter((document) => isAnnotated(document, 'senses')));
  return {
    structure: { ...trainStructureOn(structureExamples), calibration },
    senses: {
      ...trainSenses(repeatByWeight(senseFolds.flat()), lexicon, input),
      calibration: fitCalibration(senseAnalyses.flatMap(getSenseCalibrationExamples)),
      ...(mostlyDerived && { mostlyDerived }),
    },
    doubtThreshold,
    withoutGold: LAYERS.filter((layer) => !documents.some((document) => isAnnotated(document, layer))),
    trainedOn: documents.flatMap(({ gold }) => [gold.text, gold.name].map(computeFingerprint)),
  };
}

/** Repeats each item's `examples` `document.weight` times. */
export function repeatByWeight<E>(items: readonly { document: ParsedDocument; examples: E }[]): E[] {
  return items.flatMap(({ document, examples }) => new Array<E>(document.weight ?? 1).fill(examples));
}

function countCharacters(documents: readonly ParsedDocument[]): number {
  return sum(documents, ({ gold }) => gold.text.length);
}

/** If there are gold trees, drops the other tree and relation examples: pretraining has already used them. */
function selectFineTuningExamples(items: readonly DocumentExamples[]): StructureExamples[] {
  const hasGoldTree = ({ document }: DocumentExamples) => isAnnotated(document, 'structure');
  if (!items.some(hasGoldTree)) return repeatByWeight(items);
  return items.map((item) =>
    hasGoldTree(item) ? item.examples : { ...item.examples, tree: [], relations: [] },
  );
}

function analyzeHeldOut(
  { gold, paragraphs }: StructuredDocument,
  scorer: LinearStructureScorer,
  senseModel: SenseModel,
  language: Language,
): HeldOutAnalysis {
  const senseParser = new SenseParser(senseModel, scorer.relations, language.altLexes);
  const tree = new DocumentTreeBuilder().build(
    paragraphs.map(({ parse }) => parse.tree),
    scorer,
  );
  const parsedParagraphs = paragraphs.map(({ parse }) => new ParsedParagraph(parse, senseParser));
  const results = parsedParagraphs.map((paragraph, index) =>
    paragraph.analyzeAfter(parsedParagraphs[index - 1]),
  );
  const blocks = paragraphs.map(({ start }, index) => ({
    start,
    text: gold.text.slice(start, paragraphs.at(index + 1)?.start),
  }));
  return {
    gold,
    analysis: new LinearDocumentAnalysis(gold.text, createDocumentParse(blocks, results, tree)),
  };
}
