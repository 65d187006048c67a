import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import { isHiddenLabel } from '../../discourse/blind-engine';
import { listAlternativeRelations, type LocatedRelationNode } from '../../discourse/rst-tree';
import { formatConfidence } from '../../formats/readable';
import { getConfidenceThreshold, type Snapshot, toLspRange } from '../documents/snapshot';

export const DIAGNOSTIC_SOURCE = 'Discourse Lens';
export const UNCERTAIN_RELATION = 'uncertain-relation';

export const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};
const UNDERLINED_WORD_COUNT = 3;
const DISJUNCTION_FORMAT = new Intl.ListFormat('en', { type: 'disjunction' });
/** Below this start probability, the message suggests that there is no boundary. */
const MIN_CONFIDENT_START_PROBABILITY = 0.75;

/** Returns the relations below the confidence threshold, least confident first. In blind mode, those without a label. */
export function findLowConfidenceRelations(snapshot: Snapshot): LocatedRelationNode[] {
  if (snapshot.settings.blind) {
    return snapshot.analysis.getRelationNodes().filter(({ node }) => isHiddenLabel(node.label));
  }
  const threshold = getConfidenceThreshold(snapshot);
  return snapshot.analysis
    .getRelationNodes()
    .filter(({ node }) => node.confidence < threshold)
    .sort((a, b) => a.node.confidence - b.node.confidence);
}

/** Returns diagnostics for the `maxPerFile` least confident relations, in text order. */
export function getDiagnostics(snapshot: Snapshot): Diagnostic[] {
  const { document, analysis, settings } = snapshot;
  const { severity, maxPerFile } = settings.diagnostics;
  if (severity === 'off' || settings.blind || settings.mode === 'writer') return [];
  return findLowConfidenceRelations(snapshot)
    .slice(0, maxPerFile)
    .sort((a, b) => a.boundary - b.boundary)
    .map((located) => ({
      range: toLspRange(document, analysis.getLeadingWordsRange(located.boundary, UNDERLINED_WORD_COUNT)),
      severity: SEVERITIES[severity],
      source: DIAGNOSTIC_SOURCE,
      code: UNCERTAIN_RELATION,
      message: formatMessage(snapshot, located),
    }));
}

function formatMessage({ analysis }: Snapshot, { node, boundary }: LocatedRelationNode): string {
  const alternatives = listAlternativeRelations(node).map(
    ({ label, probability }) => `${label} (${formatConfidence(probability)})`,
  );
  if (analysis.locateEdu(boundary).range.startProbability < MIN_CONFIDENT_START_PROBABILITY) {
    alternatives.push('no boundary at all');
  }
  const suggestion = alternatives.length > 0 ? ` It may be ${DISJUNCTION_FORMAT.format(alternatives)}.` : '';
  return `Uncertain relation: ${node.label.relation} (${formatConfidence(node.confidence)}).${suggestion}`;
}
