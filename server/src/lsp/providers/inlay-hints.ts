import type { InlayHint } from 'vscode-languageserver';
import type { Range } from '../../text/range';
import type { Snapshot } from '../documents/snapshot';
import { formatBoundaryLabel, getBoundaryLabels, getEduSpanInRange } from './boundary-labels';

/** Returns the labels for clients that do not draw them as decorations. */
export function getInlayHints(snapshot: Snapshot, range: Range): InlayHint[] {
  return getBoundaryLabels(snapshot, ...getEduSpanInRange(snapshot, range))
    .filter((label) => label.eduRange.start >= range.start && formatBoundaryLabel(label))
    .map((label) => ({
      position: snapshot.document.positionAt(label.eduRange.start),
      label: formatBoundaryLabel(label),
      paddingRight: true,
    }));
}
