import type { AnalyzedSense, ParagraphAnalysis } from '../analysis';
import { isSenseLabel, truncateSense, UNRELATED_LABEL } from '../labels';
import type { LabelDistribution } from '../ranking';
import type { SenseType } from '../types';
import { mapSense } from './label-mapping';
import { type ProjectionSide, SchemeProjection } from './projection';
import type { LabelScheme } from './scheme';

/** Expresses a model's PDTB relations in a scheme's senses and types. */
export class SenseMapper {
  /** By the labels of a distribution, since each sense classifier has its own. */
  private readonly projections = new WeakMap<readonly string[], SchemeProjection<string>>();
  private readonly mappedParagraphs = new WeakMap<ParagraphAnalysis, ParagraphAnalysis>();

  constructor(private readonly scheme: LabelScheme) {}

  mapParagraph(paragraph: ParagraphAnalysis): ParagraphAnalysis {
    let mapped = this.mappedParagraphs.get(paragraph);
    if (!mapped) {
      mapped = {
        ...paragraph,
        senses: paragraph.senses
          .filter((sense) => this.isKept(sense))
          .map((sense) => this.mapDecision(sense)),
        senseCandidates: paragraph.senseCandidates.map((candidate) => ({
          ...candidate,
          distribution: this.mapDistribution(candidate.distribution),
        })),
      };
      this.mappedParagraphs.set(paragraph, mapped);
    }
    return mapped;
  }

  /** A prediction is dropped if the scheme has no such type or sense, since the project would not annotate it. */
  isKept({ isConfirmed, type, sense, distribution: { labels } }: AnalyzedSense): boolean {
    if (isConfirmed) return true;
    if (!this.allowsType(type)) return false;
    return sense === null || this.getProjection(labels).targetIndices[labels.indexOf(sense)].length > 0;
  }

  private mapDecision(original: AnalyzedSense): AnalyzedSense {
    const { sense, confidence, isConfirmed, implicitConnective } = original;
    const { labels, probabilities } = original.distribution;
    const distribution = this.mapDistribution(original.distribution);
    if (isConfirmed || sense === null) return { ...original, distribution };
    const projection = this.getProjection(labels);
    const labelIndex = labels.indexOf(sense);
    // The engine has decided that there is a sense, so the senseless types do not compete.
    const masks = { preferred: labels.map(isSenseLabel), possible: labels.map(() => true) };
    const decision = projection.projectDecision({ probabilities, labelIndex, confidence, masks });
    const isSameSense = projection.targetIndices[labelIndex].includes(decision.labelIndex);
    return {
      ...original,
      sense: distribution.labels[decision.labelIndex],
      implicitConnective: isSameSense ? implicitConnective : undefined,
      confidence: decision.confidence,
      distribution,
    };
  }

  private mapDistribution({ labels, probabilities }: LabelDistribution): LabelDistribution {
    return this.getProjection(labels).projectDistribution(probabilities);
  }

  private allowsType(type: SenseType): boolean {
    return this.scheme.senseTypes?.includes(type) ?? true;
  }

  private getProjection(sourceLabels: readonly string[]): SchemeProjection<string> {
    let projection = this.projections.get(sourceLabels);
    if (!projection) this.projections.set(sourceLabels, (projection = this.createProjection(sourceLabels)));
    return projection;
  }

  private createProjection(sourceLabels: readonly string[]): SchemeProjection<string> {
    const { senses } = this.scheme;
    const labels = [
      ...(senses?.map(({ name }) => name) ?? sourceLabels.filter(isSenseLabel)),
      ...sourceLabels.filter(
        (label) => !isSenseLabel(label) && (label === UNRELATED_LABEL || this.allowsType(label as SenseType)),
      ),
    ];
    const targetIndices = sourceLabels.map((label) =>
      (senses && isSenseLabel(label) ? mapSense(senses, label).targets : [label])
        .map((target) => labels.indexOf(target))
        .filter((index) => index >= 0),
    );
    return new SchemeProjection(groupBySecondLevel(sourceLabels), groupBySecondLevel(labels), targetIndices);
  }
}

function groupBySecondLevel(labels: readonly string[]): ProjectionSide<string> {
  return { labels, groupNames: labels.map((label) => truncateSense(label, 2)) };
}
