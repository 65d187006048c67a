import { argmax, type Classifier, softmax } from '../../../server/src/ml/classifier';
import type { FeatureSet } from '../../../server/src/ml/features/feature-set';
import type { LabelledExample, SoftLabelExample } from '../../../server/src/ml/trainers/examples';
import { QUANTIZATION_SCALE, type TokenEmbeddings } from './embedding-store';
import { createProbeScorer, poolSlotEmbeddings, type ProbeSlots, type ProbeWeights } from './probe';
import { type ProbeSettings, trainProbe } from './train-probe';
import { EMBEDDING_SIZE } from './xlmr-encoder';

/** The features and probe configuration of one classification task. */
export interface TeacherTask<C> {
  readonly features: FeatureSet<C>;
  readonly getSlots: (context: C) => ProbeSlots;
  readonly probeSettings: ProbeSettings;
}

/**
 * One document's examples. `isOutOfDomain` marks a source-language corpus with different annotation
 * guidelines.
 */
export interface EmbeddedExamples<C> {
  readonly examples: readonly Omit<LabelledExample<C>, 'features'>[];
  readonly embeddings: TokenEmbeddings;
  readonly isOutOfDomain?: boolean;
}

/** The probe's weight in the ensemble with the linear model, whose errors are complementary. */
const PROBE_WEIGHT = 0.6;
/** An extra input slot that lets the probe learn what is specific to the out-of-domain corpus. */
const DOMAIN_INDICATOR = new Int8Array(EMBEDDING_SIZE).fill(QUANTIZATION_SCALE / 2);

/**
 * An ensemble of a probe and a linear model, which records its predictions as soft labels for the student.
 */
export class TeacherClassifier<C> {
  readonly softLabelExamples: SoftLabelExample[] = [];
  private scoreSlots?: (slots: ProbeSlots) => Float64Array;

  private constructor(
    private readonly task: TeacherTask<C>,
    readonly linear: Classifier,
    private readonly probe: ProbeWeights,
    /** The indices of the labels that occur in the probe's training data. */
    private readonly trainedLabelIndices: ReadonlySet<number>,
  ) {}

  static async train<C>(
    task: TeacherTask<C>,
    linear: Classifier,
    documents: readonly EmbeddedExamples<C>[],
  ): Promise<TeacherClassifier<C>> {
    const { labels } = linear.labelSet;
    const hasOutOfDomainExamples = documents.some(
      ({ isOutOfDomain, examples }) => isOutOfDomain && examples.length > 0,
    );
    const examples = documents.flatMap(({ examples, embeddings, isOutOfDomain }) =>
      examples.flatMap(({ context, label, allowed }) => {
        if (!context || !labels.includes(label)) return [];
        const inputs = poolSlotEmbeddings(task.getSlots(context), embeddings);
        if (hasOutOfDomainExamples) inputs.push(isOutOfDomain ? DOMAIN_INDICATOR : undefined);
        return { inputs, label: labels.indexOf(label), allowed };
      }),
    );
    const probe = await trainProbe(examples, labels.length, task.probeSettings);
    return new TeacherClassifier(task, linear, probe, new Set(examples.map(({ label }) => label)));
  }

  /** Sets the embeddings of the text that subsequent predictions refer to. */
  async setEmbeddings(embeddings: TokenEmbeddings): Promise<void> {
    this.scoreSlots = await createProbeScorer(this.probe, embeddings);
  }

  /** Returns the label probabilities, and appends them to `softLabelExamples`. */
  predictAndRecord(context: C, allowed?: readonly boolean[]): Float32Array {
    const example = this.predictSoftLabel(context, allowed);
    this.softLabelExamples.push(example);
    return example.probabilities;
  }

  predictSoftLabel(context: C, allowed?: readonly boolean[]): SoftLabelExample {
    if (!this.scoreSlots) throw new Error('setEmbeddings must be called before predictSoftLabel.');
    const features = this.task.features.extract(context).slice();
    const linearScores = this.linear.computeScores(features);
    // The probe would suppress a label that occurs only in rule-derived data, such as TDB's Correction.
    const probeWeight = this.trainedLabelIndices.has(argmax(linearScores, allowed)) ? PROBE_WEIGHT : 0;
    const ensembleScores = this.scoreSlots(this.task.getSlots(context)).map(
      (score, label) => probeWeight * score + (1 - probeWeight) * linearScores[label],
    );
    return { features, probabilities: Float32Array.from(softmax(ensembleScores, allowed)), allowed };
  }
}
