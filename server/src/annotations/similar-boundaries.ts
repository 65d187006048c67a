// Finds the boundaries that probably need the correction that the user keeps making. It reads only the `Analysis`.
import type { DocumentAnalysis } from '../discourse/document-analysis';
import { formatRstLabel } from '../discourse/labels';
import { IN_SENTENCE, isConfirmedRelation, type LocatedRelationNode } from '../discourse/rst-tree';
import type { RstLabel } from '../discourse/types';

/** Boundaries with equal patterns are similar. */
export interface BoundaryPattern {
  /** The model's label. */
  readonly label: RstLabel;
  readonly isInSentence: boolean;
  /** Of the EDU that starts at the boundary, in lower case. It may be a punctuation mark. */
  readonly firstToken: string;
}

/** The label that the user confirmed at a boundary, or its removal. */
export type BoundaryDecision = RstLabel | 'merge';

export interface CorrectionRule {
  readonly pattern: BoundaryPattern;
  readonly decision: BoundaryDecision;
}

/** After a single correction, most similar boundaries need another label. */
const MIN_AGREEING_COUNT = 2;
const MIN_AGREEING_FRACTION = 0.6;
const FIRST_TOKEN = /[\p{L}\p{M}\p{N}]+|\S/u;

export const formatDecision = (decision: BoundaryDecision) =>
  decision === 'merge' ? decision : formatRstLabel(decision);
const formatPattern = ({ label, isInSentence, firstToken }: BoundaryPattern) =>
  `${formatRstLabel(label)}\t${isInSentence}\t${firstToken}`;

function getPattern(analysis: DocumentAnalysis, { node, boundary }: LocatedRelationNode): BoundaryPattern {
  const firstWord = analysis.quoteRanges([analysis.getLeadingWordsRange(boundary, 1)]);
  return {
    label: node.label,
    isInSentence: node.level === IN_SENTENCE,
    firstToken: FIRST_TOKEN.exec(firstWord.toLowerCase())?.[0] ?? '',
  };
}

/** The user's decisions in all documents, by the pattern that each boundary had before its first correction. */
export class CorrectionHistory {
  private readonly rulesByBoundary = new Map<string, CorrectionRule>();

  /**
   * `analysis` is from before the correction. Returns a rule if `decision` changes the model's label,
   * and is the usual decision for the boundary's pattern.
   */
  recordDecision(
    documentId: string,
    analysis: DocumentAnalysis,
    boundary: number,
    decision: BoundaryDecision,
  ): CorrectionRule | undefined {
    const located = analysis.getRelationNodes(boundary, boundary).at(0);
    if (!located) return undefined;
    // The text identifies a boundary through edits, so correcting it again replaces its decision.
    const key = `${documentId}\n${analysis.quoteRanges([analysis.getSpanRange([boundary - 1, boundary])])}`;
    const pattern = isConfirmedRelation(located.node)
      ? this.rulesByBoundary.get(key)?.pattern
      : getPattern(analysis, located);
    if (!pattern) return undefined;
    const rule = { pattern, decision };
    this.rulesByBoundary.set(key, rule);
    const isChange = formatDecision(decision) !== formatRstLabel(pattern.label);
    return isChange && this.isSupported(rule) ? rule : undefined;
  }

  private isSupported({ pattern, decision }: CorrectionRule): boolean {
    const decisions = [...this.rulesByBoundary.values()]
      .filter((rule) => formatPattern(rule.pattern) === formatPattern(pattern))
      .map((rule) => formatDecision(rule.decision));
    const agreeingCount = decisions.filter((other) => other === formatDecision(decision)).length;
    return agreeingCount >= Math.max(MIN_AGREEING_COUNT, MIN_AGREEING_FRACTION * decisions.length);
  }
}

export function formatRuleKey({ pattern, decision }: CorrectionRule): string {
  return `${formatPattern(pattern)}\t${formatDecision(decision)}`;
}

/** Returns the boundaries that have the rule's pattern, in text order, except where it would undo a correction. */
export function findSimilarBoundaries(
  analysis: DocumentAnalysis,
  { pattern, decision }: CorrectionRule,
): number[] {
  const isApplicable = ({ node, boundary }: LocatedRelationNode) =>
    decision === 'merge'
      ? !node.constraint && analysis.getParagraphSpan(boundary)[0] < boundary
      : !isConfirmedRelation(node);
  return analysis
    .getRelationNodes()
    .filter(
      (located) =>
        located.node.label.relation === pattern.label.relation &&
        isApplicable(located) &&
        formatPattern(getPattern(analysis, located)) === formatPattern(pattern),
    )
    .map(({ boundary }) => boundary);
}
