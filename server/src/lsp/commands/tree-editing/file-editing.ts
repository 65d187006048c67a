// Edits of an open .rs3 or .rs4 file. They go to the editor's buffer, so that it can undo and save them.
import { diffLines } from 'diff';
import { TextDocument, type TextEdit } from 'vscode-languageserver-textdocument';
import { formatEduSpan } from '../../../diagram/model';
import { listAllSignals } from '../../../discourse/enhanced-rst';
import {
  type AnnotatedDocument,
  NUCLEARITIES,
  type Nuclearity,
  type RstLabel,
} from '../../../discourse/types';
import { InputError } from '../../../errors/input-error';
import { normalizeRelationName } from '../../../formats/label-spelling';
import { SPAN_RELATION, UNANNOTATED_RELATION } from '../../../formats/rst/nary-tree';
import { patchRs3 } from '../../../formats/rst/rs3-patcher';
import type { TreeAction } from '../../../protocol/structure-messages';
import { findIndexAtOffset } from '../../../text/range';
import { toLspRange } from '../../documents/snapshot';
import { MISDECODED_MESSAGE, type TreeFile } from '../../documents/tree-file';
import type { Session } from '../../session';
import { buildNuclearityPicker, buildRelationPicker, quoteBoundary } from '../corrections/label-pickers';
import { requireValidCorrection } from '../corrections/correction';
import { type EditableTree, requireActionInRange } from './editable-tree';
import { pickEdgeCorrection, pickSignalsCorrection } from './enhanced-pickers';
import { createFileTree } from './file-tree';
import {
  applyEnhancedCorrection,
  isAttached,
  mergeEdus,
  planAttachment,
  setLabel,
  splitEdu,
} from './tree-edits';
import { pickSplitOffset } from './word-picker';

export const STALE_FILE_MESSAGE = 'the file has changed in the meantime, so the edit was not made';
const CURRENT_NOTE = 'shown now';

/** A split at an offset in the text of the document needs no question for the word. */
export type FileAction = TreeAction | { readonly kind: 'splitAt'; readonly offset: number };

const isSameLabel = (a: RstLabel, b: RstLabel | undefined) =>
  a.nuclearity === b?.nuclearity && normalizeRelationName(a.relation) === normalizeRelationName(b.relation);

/** Asks what an action leaves open, and returns the edited document, or undefined if the user cancels. */
class FileEditor {
  constructor(
    private readonly session: Session,
    private readonly tree: EditableTree,
    private readonly document: AnnotatedDocument,
  ) {}

  async run(action: FileAction): Promise<AnnotatedDocument | undefined> {
    const { session, tree, document } = this;
    if (action.kind === 'splitAt') return this.split(action.offset);
    requireActionInRange(action, tree.eduCount);
    switch (action.kind) {
      case 'relation':
      case 'nuclearity': {
        const { boundary } = action;
        const label = await (action.kind === 'relation'
          ? this.pickRelationAt(boundary)
          : this.pickNuclearityAt(boundary));
        return label && !isSameLabel(label, tree.getRelation(boundary))
          ? setLabel(document, boundary, label)
          : undefined;
      }
      case 'attach': {
        const { nuclearity, label: keptLabel, apply } = planAttachment(document, action.span, action.to);
        const title = `Relation of ${formatEduSpan(action.span)} to ${formatEduSpan(action.to)}`;
        const label = keptLabel ?? (await this.pickLabel(title, [nuclearity, 'NN']));
        return label && apply(label);
      }
      case 'merge':
        return mergeEdus(document, action.boundary);
      case 'split': {
        const offset = await pickSplitOffset(session.connection, tree, action.eduIndex);
        return offset === undefined ? undefined : this.split(offset);
      }
      case 'signals':
      case 'edge': {
        const correction = await ('boundary' in action
          ? pickSignalsCorrection(session, tree, action.boundary)
          : pickEdgeCorrection(session, tree, action.span, action.to));
        return correction && applyEnhancedCorrection(document, requireValidCorrection(correction));
      }
    }
  }

  /** The parts of an EDU that is in a tree need a relation, since the file could not hold them otherwise. */
  private async split(offset: number): Promise<AnnotatedDocument | undefined> {
    const { tree, document } = this;
    const eduIndex = findIndexAtOffset(document.units ?? [], offset);
    if (!isAttached(document, eduIndex)) return splitEdu(document, offset);
    const { start, end } = tree.getEduRange(eduIndex);
    const quote = quoteBoundary(
      tree.quoteRanges([{ start, end: offset }]).trimEnd(),
      tree.quoteRanges([{ start: offset, end }]),
    );
    const label = await this.pickLabel(`Relation at ${quote}`, NUCLEARITIES);
    return label && splitEdu(document, offset, label);
  }

  private quoteBoundaryAt(boundary: number): string {
    const [left, right] = [boundary - 1, boundary].map((index) =>
      this.tree.quoteRanges([this.tree.getEduRange(index)]),
    );
    return quoteBoundary(left, right);
  }

  private pickRelationAt(boundary: number): Promise<RstLabel | undefined> {
    const current = this.tree.getRelation(boundary);
    const isMononuclear = current && current.nuclearity !== 'NN';
    const isOffered = ({ nuclearity, relation }: RstLabel) =>
      !isMononuclear ||
      nuclearity === 'NN' ||
      nuclearity === current.nuclearity ||
      // A scheme may allow a relation only in the other direction.
      !this.tree.labels.some(
        (other) => other.relation === relation && other.nuclearity === current.nuclearity,
      );
    const title = `Relation at ${this.quoteBoundaryAt(boundary)}`;
    return this.pickAmong(title, this.tree.labels.filter(isOffered), current?.nuclearity ?? 'NS', current);
  }

  /** If the relation does not allow the selected nuclearity, this also asks for another relation. */
  private async pickNuclearityAt(boundary: number): Promise<RstLabel | undefined> {
    const current = this.tree.getRelation(boundary);
    if (!current) return this.pickRelationAt(boundary);
    const isAllowed = (label: RstLabel) => this.tree.labels.some((other) => isSameLabel(other, label));
    const options = NUCLEARITIES.map((nuclearity) => {
      const label = { nuclearity, relation: current.relation };
      if (isSameLabel(label, current)) return { ...label, note: CURRENT_NOTE, value: label };
      return { ...label, ...(!isAllowed(label) && { relation: 'another relation…' }), value: label };
    });
    const quote = this.quoteBoundaryAt(boundary);
    const label = await this.session.ui.showPicker(buildNuclearityPicker(`Nuclearity at ${quote}`, options));
    const isComplete = !label || isAllowed(label) || isSameLabel(label, current);
    return isComplete ? label : this.pickLabel(`Relation at ${quote}`, [label.nuclearity]);
  }

  /** A typed relation gets the first of `nuclearities`. */
  private pickLabel(title: string, nuclearities: readonly Nuclearity[]): Promise<RstLabel | undefined> {
    return this.pickAmong(
      title,
      this.tree.labels.filter(({ nuclearity }) => nuclearities.includes(nuclearity)),
      nuclearities[0],
    );
  }

  private async pickAmong(
    title: string,
    labels: readonly RstLabel[],
    nuclearity: Nuclearity,
    current?: RstLabel,
  ) {
    const options = labels.map((label) => ({
      ...label,
      note: isSameLabel(label, current) ? CURRENT_NOTE : undefined,
      value: label,
    }));
    const readCustomRelation = (relation: string) => ({ nuclearity, relation });
    const label = await this.session.ui.showPicker(
      buildRelationPicker(title, options, this.tree.scheme, readCustomRelation),
    );
    if (!label) return undefined;
    if ([SPAN_RELATION, UNANNOTATED_RELATION].includes(normalizeRelationName(label.relation))) {
      throw new InputError(`the name "${label.relation}" is reserved in an .rs3 file`);
    }
    requireValidCorrection({ kind: 'relation', boundary: 0, ...label });
    return label;
  }
}

/** Returns one edit for each run of changed lines, so that the cursor and folds stay where they are. */
function createTextEdits(before: string, after: string): TextEdit[] {
  const document = TextDocument.create('', '', 0, before);
  let offset = 0;
  return diffLines(before, after).flatMap(({ added, removed, value }) => {
    const start = offset;
    if (!added) offset += value.length;
    return added || removed
      ? { range: toLspRange(document, { start, end: offset }), newText: added ? value : '' }
      : [];
  });
}

export async function editTreeFile(
  session: Session,
  file: TreeFile,
  action: FileAction,
  signal: AbortSignal,
): Promise<void> {
  const { uri, version, content, document } = file;
  if (file.isMisdecoded) throw new InputError(MISDECODED_MESSAGE);
  if (version === undefined) {
    throw new InputError('only an open .rs3 or .rs4 file can be edited: export this one as RS3 first');
  }
  if (!session.ui.capabilities.workspace?.applyEdit) {
    throw new InputError('this editor lacks workspace/applyEdit, so the file cannot be edited');
  }
  const edited = await new FileEditor(session, createFileTree(session, file, signal), document).run(action);
  if (!edited) return;
  const edits = createTextEdits(content, patchRs3(content, document, edited));
  if (session.documents.textDocuments.get(uri)?.version !== version) throw new InputError(STALE_FILE_MESSAGE);
  const supportsVersions = session.ui.capabilities.workspace.workspaceEdit?.documentChanges;
  const { applied } = await session.connection.workspace.applyEdit(
    supportsVersions
      ? { documentChanges: [{ textDocument: { uri, version }, edits }] }
      : { changes: { [uri]: edits } },
  );
  if (!applied) throw new InputError('the editor did not apply the edit');
  const [signalCount, edgeCount] = [
    listAllSignals,
    ({ secondaryEdges = [] }: AnnotatedDocument) => secondaryEdges,
  ].map((list) => list(document).length - list(edited).length);
  if (action.kind !== 'signals' && action.kind !== 'edge' && signalCount + edgeCount > 0) {
    session.ui.showMessage(
      `The edit removed ${signalCount} signal(s) and ${edgeCount} secondary edge(s) with their nodes. Undo restores them.`,
    );
  }
}
