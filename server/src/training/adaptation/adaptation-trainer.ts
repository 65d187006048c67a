import { sum } from 'd3-array';
import type { AnalysisLayer } from '../../discourse/types';
import {
  type Adaptation,
  applyAdaptation,
  type ClassifierStage,
  createEmptyAdaptation,
  SENSE_STAGES,
  STRUCTURE_STAGES,
} from '../../engines/linear/adaptation';
import { LinearAnalyzer } from '../../engines/linear/analyzer';
import type { ConnectiveLexicon } from '../../engines/linear/connective-lexicon';
import type { LinearEngineModel } from '../../engines/linear/model';
import type { SyntaxAnalyzer } from '../../engines/linear/syntax/syntax-analyzer';
import { computeFingerprint, computePairFingerprint } from '../../evaluation/fingerprint';
import type { Language } from '../../languages/language';
import { createFolds } from '../../ml/folds';
import { selectImplicitConnectives } from '../implicit-connectives';
import { type ParsedDocument, parseDocument } from '../parsed-document';
import {
  deriveEdusFromArguments,
  extractSenseExampleSet,
  extractStructureExampleSet,
  findNewConnectives,
} from './corpus-examples';
import { extractCorrectionExamples } from './correction-examples';
import type { ExampleSet } from './example-set';
import type { RetrainingSettings } from './options';
import { extractPairExamples } from './pair-examples';
import { createShallowSyntaxTrainer } from './shallow-syntax';
import { type StageExample, StageTrainer } from './stage-trainer';
import {
  type DocumentFilter,
  filterTrainingData,
  listDocumentNames,
  type TrainingData,
} from './training-data';

/** The model to adapt. For a language without a bundled model, `bundled` and `syntax` are undefined. */
export interface BaseModelContext {
  readonly language: Language;
  readonly bundled: LinearEngineModel | undefined;
  readonly syntax?: SyntaxAnalyzer;
}

/** Examples to train on in addition to the gold ones, such as pseudo-labelled examples. */
type ExtraExamples = ReadonlyMap<ClassifierStage, readonly StageExample[]>;

const ALL_DOCUMENTS: DocumentFilter = () => true;
/** A bundled layer that was trained without gold data keeps its warning until it has this many gold labels. */
const MIN_GOLD_LABEL_COUNT = 200;
const JACKKNIFE_FOLD_COUNT = 3;
const LABEL_STAGES: Readonly<Record<AnalysisLayer, readonly ClassifierStage[]>> = {
  structure: ['relations'],
  senses: ['marked', 'unmarked'],
};

/** Extracts examples from the training data once, then trains adaptations on any subset of its documents. */
export class AdaptationTrainer {
  readonly stageTrainers = new Map<ClassifierStage, StageTrainer>();
  private readonly emptyAdaptation: Adaptation;
  private readonly trainSyntax: ReturnType<typeof createShallowSyntaxTrainer> | undefined;
  private readonly baseAnalyzer: LinearAnalyzer;
  private readonly corpusDocuments: readonly ParsedDocument[];
  private exampleSets: readonly ExampleSet[];

  constructor(
    private readonly context: BaseModelContext,
    private readonly data: TrainingData,
    private readonly settings: RetrainingSettings,
  ) {
    const { language, bundled } = context;
    const fromScratch = settings.fromScratch || !bundled;
    this.trainSyntax = bundled ? undefined : createShallowSyntaxTrainer(data, language);
    this.emptyAdaptation = createEmptyAdaptation(
      language.code,
      fromScratch,
      this.trainSyntax?.(ALL_DOCUMENTS),
    );
    this.baseAnalyzer = this.createAnalyzer(this.emptyAdaptation);
    this.corpusDocuments = data.documents.flatMap((gold) =>
      gold.confirmations ? [] : parseDocument(gold, this.baseAnalyzer.syntax),
    );
    const needsDerivedEdus = fromScratch && !data.documents.some(({ units }) => units);
    const { lexicon } = this.baseAnalyzer.model.discourse.structure;
    this.exampleSets = [
      ...this.corpusDocuments.map((document) =>
        extractStructureExampleSet(needsDerivedEdus ? deriveEdusFromArguments(document) : document, lexicon),
      ),
      ...data.documents.flatMap((gold) =>
        gold.confirmations ? extractCorrectionExamples(gold, this.baseAnalyzer) : [],
      ),
      ...data.pairSets.flatMap((pairSet) => extractPairExamples(pairSet, this.baseAnalyzer)),
    ];
    this.createStageTrainers(STRUCTURE_STAGES);
    this.exampleSets = [...this.exampleSets, ...this.extractSenseExampleSets()];
    this.createStageTrainers(SENSE_STAGES);
  }

  getStageTrainer(stage: ClassifierStage): StageTrainer {
    return this.stageTrainers.get(stage) as StageTrainer;
  }

  train(isIncluded = ALL_DOCUMENTS, extraExamples?: ExtraExamples): Adaptation {
    const { documents, pairSets } = filterTrainingData(this.data, isIncluded);
    const countGoldLabels = (layer: AnalysisLayer) =>
      sum(LABEL_STAGES[layer], (stage) => this.getStageTrainer(stage).examples.length);
    const minLabelCount = this.emptyAdaptation.fromScratch ? 1 : MIN_GOLD_LABEL_COUNT;
    return {
      ...this.emptyAdaptation,
      syntax: isIncluded === ALL_DOCUMENTS ? this.emptyAdaptation.syntax : this.trainSyntax?.(isIncluded),
      adjustments: this.trainResidualModels(isIncluded, extraExamples),
      newConnectives: this.collectNewConnectives(isIncluded),
      implicitConnectives: selectImplicitConnectives(
        this.selectExampleSets(isIncluded).flatMap(({ insertions }) => insertions),
      ),
      taught: (['structure', 'senses'] as const).filter((layer) => countGoldLabels(layer) >= minLabelCount),
      trainedOn: [
        ...documents.map(({ text }) => computeFingerprint(text)),
        ...pairSets.flatMap(({ rows }) => rows.map(({ pair }) => computePairFingerprint(pair))),
      ],
    };
  }

  createAnalyzer(adaptation: Adaptation): LinearAnalyzer {
    const { language, bundled, syntax } = this.context;
    return new LinearAnalyzer(language, applyAdaptation(bundled, adaptation), syntax);
  }

  private createStageTrainers(stages: readonly ClassifierStage[]): void {
    const baseModel = this.emptyAdaptation.fromScratch ? undefined : this.context.bundled?.discourse;
    for (const stage of stages) {
      this.stageTrainers.set(stage, new StageTrainer(stage, this.exampleSets, baseModel, this.data.scheme));
    }
  }

  private trainResidualModels(
    isIncluded: DocumentFilter,
    extraExamples?: ExtraExamples,
  ): Adaptation['adjustments'] {
    return Object.fromEntries(
      [...this.stageTrainers].map(([stage, trainer]) => [
        stage,
        trainer.train(isIncluded, this.settings, this.context.language, extraExamples?.get(stage)),
      ]),
    );
  }

  private selectExampleSets(isIncluded: DocumentFilter): ExampleSet[] {
    return this.exampleSets.filter(({ documentName }) => isIncluded(documentName));
  }

  private collectNewConnectives(isIncluded: DocumentFilter): ConnectiveLexicon {
    return findNewConnectives(
      this.corpusDocuments.filter(({ gold }) => isIncluded(gold.name)),
      this.selectExampleSets(isIncluded).flatMap(({ connectives }) => connectives),
      this.baseAnalyzer.model.discourse.senses.lexicon,
    );
  }

  /** Uses jackknifed EDUs and relations, so that the sense stages see the same structure errors as in inference. */
  private extractSenseExampleSets(): ExampleSet[] {
    const senseDocuments = this.corpusDocuments.filter(({ gold }) => gold.senses ?? gold.connectives);
    if (senseDocuments.length === 0) return [];
    const { lexicon } = this.createAnalyzer({
      ...this.emptyAdaptation,
      newConnectives: this.collectNewConnectives(ALL_DOCUMENTS),
    }).model.discourse.senses;
    return createFolds(listDocumentNames(this.data), JACKKNIFE_FOLD_COUNT).flatMap(
      ({ training, heldOut }) => {
        const trainingNames = new Set(training.length > 0 ? training : heldOut);
        const heldOutNames = new Set(heldOut);
        const heldOutDocuments = senseDocuments.filter(({ gold }) => heldOutNames.has(gold.name));
        if (heldOutDocuments.length === 0) return [];
        const { structure } = this.createAnalyzer({
          ...this.emptyAdaptation,
          adjustments: this.trainResidualModels((name) => trainingNames.has(name)),
        });
        return heldOutDocuments.map((document) => extractSenseExampleSet(document, lexicon, structure));
      },
    );
  }
}
