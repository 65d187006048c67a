import type { LexicalPattern } from '../../formats/patterns';
import type { Classifier } from '../../ml/classifier';
import type { ErrorSample } from '../../ml/drift-detection';
import { hashText } from '../../ml/features/term';
import type { SelfTrainingConfig } from './config';
import type { PseudoLabelledExample } from './example-buffer';
import { resolvePatternLabels } from './pattern-labels';
import type { PatternMatch, PatternMatcher } from './pattern-matcher';
import type { PseudoLabel } from './pseudo-label';
import type { SelfTrainable } from './self-trainable';
import type { UnlabelledInstance } from './unlabelled-instances';

type ResolvedPattern = Pick<PseudoLabel, 'labels' | 'kind'>;

/** Labels an instance by the first matching pattern, or otherwise by a confident prediction. */
export class PseudoLabeller {
  private readonly resolvedPatterns = new Map<LexicalPattern, ResolvedPattern>();

  constructor(
    private readonly trainable: SelfTrainable,
    private readonly matcher: PatternMatcher,
    private readonly config: SelfTrainingConfig,
  ) {}

  /** `errorSample` counts predictions that contradict a pattern, the only errors observable without gold labels. */
  labelInstances(
    instances: readonly UnlabelledInstance[],
    classifier: Classifier,
  ): { examples: PseudoLabelledExample[]; errorSample: ErrorSample } {
    const { trainable, config } = this;
    const { evaluator, labels: inventory } = trainable;
    const examples: PseudoLabelledExample[] = [];
    const errorSample = { errors: 0, count: 0 };
    for (const instance of instances) {
      const { stage, text, at, views } = instance;
      const addExample = (label: PseudoLabel) =>
        examples.push({ label, views: trainable.getTrainingViews?.(instance) ?? views });
      const prediction = evaluator.predict(classifier, views[0]);
      const match = this.findMatch(instance);
      const resolved = match && this.resolvePattern(match.pattern);
      if (match && resolved?.labels.length) {
        const classNames = resolved.labels.map((label) => evaluator.classNames[inventory.indexOf(label)]);
        errorSample.count++;
        if (!classNames.includes(prediction.name)) errorSample.errors++;
        const label: PseudoLabel = { stage, text, at, ...resolved, source: 'pattern' };
        addExample(label);
        if (config.augmentImplicitSenses) examples.push(...this.createImplicitExamples(label, match));
      } else if (prediction.probability >= config.confidence) {
        const secondary = config.requireAgreement ? trainable.getSecondaryClassifier?.() : undefined;
        if (secondary && evaluator.predict(secondary, views[0]).name !== prediction.name) continue;
        const labels = [inventory[prediction.bestIndex]];
        addExample({ stage, text, at, labels, source: 'classifier', kind: prediction.name });
      }
    }
    return { examples, errorSample };
  }

  /** A pattern applies to an explicit instance only if its marker contains the connective. */
  private findMatch({ pair, connective }: UnlabelledInstance): PatternMatch | undefined {
    const match = this.matcher.findMatch(pair);
    return !connective || match?.tokens.includes(connective[0]) ? match : undefined;
  }

  private resolvePattern(pattern: LexicalPattern): ResolvedPattern {
    const resolved = this.resolvedPatterns.get(pattern) ?? {
      labels: resolvePatternLabels(pattern, this.trainable.stage, this.trainable.knownLabels),
      // The hash is stored, so it ties saved states to the keys of `LexicalPattern`.
      kind: hashText(JSON.stringify(pattern)).toString(36),
    };
    this.resolvedPatterns.set(pattern, resolved);
    return resolved;
  }

  /** Removes the marker, if it is sentence-initial and followed by a comma: only then is the rest grammatical. */
  private createImplicitExamples(
    label: PseudoLabel,
    { pattern, tokens }: PatternMatch,
  ): PseudoLabelledExample[] {
    const { text, at: markerStart, stage } = label;
    if (stage !== 'unmarked' || pattern.unit !== 'next' || tokens[0].index > 0) return [];
    const markerEnd = markerStart + tokens[tokens.length - 1].end - tokens[0].start;
    const remainder = /^, *(\p{L})(.*)/su.exec(
      text.slice(text[markerEnd - 1] === ',' ? markerEnd - 1 : markerEnd),
    );
    if (!remainder) return [];
    const implicitText = text.slice(0, markerStart) + remainder[1].toUpperCase() + remainder[2];
    return this.trainable.restoreExamples?.([{ ...label, text: implicitText, source: 'connective' }]) ?? [];
  }
}
