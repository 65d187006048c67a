import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Diagnostic,
  TextEdit,
} from 'vscode-languageserver';
import { runWritingChecks } from '../../api/writing-checks';
import { CHECK_NAMES, type WritingFinding } from '../../queries/writing/finding';
import type { ModelRegistry } from '../../storage/models/model-registry';
import type { Range } from '../../text/range';
import { fromLspRange, type Snapshot, toLspRange } from '../documents/snapshot';
import { DIAGNOSTIC_SOURCE, SEVERITIES } from './diagnostics';

/** Returns undefined if the snapshot became stale meanwhile. */
async function loadFindings(
  snapshot: Snapshot,
  bundled: ModelRegistry,
): Promise<WritingFinding[] | undefined> {
  const { analysis, engine, isPreview, settings, signal } = snapshot;
  const { show, disabled } = settings.checks;
  const isShown = show === 'always' || (show === 'writer' && settings.mode === 'writer');
  if (!isShown || settings.blind) return [];
  // A preview lacks most of a sentence's context.
  const checks = CHECK_NAMES.filter(
    (name) => !disabled.includes(name) && !(isPreview && name === 'unlinked-sentence'),
  );
  const text = { text: analysis.text, prose: analysis.data, languageCode: engine.modelInfo.language.code };
  try {
    const findings = await runWritingChecks(text, checks, bundled, signal);
    return signal.aborted ? undefined : findings;
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  }
}

/** Returns the `maxPerFile` findings nearest to `viewport`, or undefined if the snapshot became stale meanwhile. */
export async function getWritingDiagnostics(
  snapshot: Snapshot,
  bundled: ModelRegistry,
  viewport: Range,
): Promise<Diagnostic[] | undefined> {
  const { severity, maxPerFile } = snapshot.settings.diagnostics;
  if (severity === 'off') return [];
  const getDistance = ({ start }: Range) => Math.max(0, viewport.start - start, start - viewport.end);
  return (await loadFindings(snapshot, bundled))
    ?.sort((a, b) => getDistance(a) - getDistance(b))
    .slice(0, maxPerFile)
    .sort((a, b) => a.start - b.start)
    .map((finding) => ({
      range: toLspRange(snapshot.document, finding),
      severity: SEVERITIES[severity],
      source: DIAGNOSTIC_SOURCE,
      code: finding.check,
      message: finding.message,
    }));
}

/** The edits come from the current text, since the client's diagnostics may be from an earlier version. */
export async function getWritingCodeActions(
  snapshot: Snapshot,
  bundled: ModelRegistry,
  { textDocument: { uri }, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const { document } = snapshot;
  const diagnostics = context.diagnostics.filter(({ code }) => CHECK_NAMES.some((name) => name === code));
  const findings = (diagnostics.length > 0 && (await loadFindings(snapshot, bundled))) || [];
  return diagnostics.flatMap((diagnostic) => {
    const { start } = fromLspRange(document, diagnostic.range);
    const finding = findings.find((other) => other.check === diagnostic.code && other.start === start);
    return (finding?.fixes ?? []).map((fix) => ({
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnostic],
      edit: { changes: { [uri]: [TextEdit.replace(toLspRange(document, fix), fix.newText)] } },
    }));
  });
}
