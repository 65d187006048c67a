// An open .rs3 or .rs4 file as an `EditableTree`.
import { analyzeCorpusDocument } from '../../../discourse/document-analysis';
import { DEFAULT_SIGNAL_TYPES } from '../../../discourse/enhanced-rst';
import { type LabelScheme, listRstLabels } from '../../../discourse/scheme/scheme';
import type { RstLabel } from '../../../discourse/types';
import { InputError } from '../../../errors/input-error';
import { normalizeRelationName } from '../../../formats/label-spelling';
import { UNANNOTATED_RELATION } from '../../../formats/rst/nary-tree';
import {
  type DeclaredRelation,
  listDeclaredRelations,
  readSignalTypes,
} from '../../../formats/rst/rs3-header';
import { readRs3Source } from '../../../formats/rst/rs3-patcher';
import { getRelationType } from '../../../formats/rst/rs3-writer';
import { listSignalTokens } from '../../../formats/rst/rs4-reader';
import { quoteRanges, shiftRange } from '../../../text/range';
import type { TreeFile } from '../../documents/tree-file';
import { loadFileEngine } from '../../providers/gold-tree';
import type { Session } from '../../session';
import { type DetectedConnective, type EditableTree, listConnectives } from './editable-tree';

/** The model sees this many EDUs on each side of the one whose connectives it detects. */
const CONTEXT_EDU_COUNT = 6;

/** Returns the labels of `scheme` or, without one, those that the file declares or uses. */
function listLabels(
  { document }: TreeFile,
  declared: readonly DeclaredRelation[],
  scheme: LabelScheme | undefined,
): RstLabel[] {
  if (scheme?.relations) return listRstLabels(scheme.relations);
  const used = (document.relations ?? []).map(({ relation, nuclearity }) => ({
    name: relation,
    type: getRelationType(nuclearity),
  }));
  const byKey = new Map(
    [...used, ...declared].map((relation) => [
      `${relation.type} ${normalizeRelationName(relation.name)}`,
      relation,
    ]),
  );
  return listRstLabels(
    [...byKey.values()]
      .filter(({ name }) => name !== UNANNOTATED_RELATION)
      .sort((a, b) => a.name.localeCompare(b.name, 'en'))
      .map(({ name, type }) => ({ name, nuclearity: type === 'rst' ? ['NS', 'SN'] : ['NN'] })),
  );
}

async function detectConnectives(
  session: Session,
  file: TreeFile,
  eduIndex: number,
  signal: AbortSignal,
): Promise<DetectedConnective[]> {
  const { text, tokenised, units = [] } = file.document;
  const { start } = units[Math.max(0, eduIndex - CONTEXT_EDU_COUNT)];
  const { end } = units[Math.min(units.length - 1, eduIndex + CONTEXT_EDU_COUNT)];
  // Without a model for the language, signals can still be added by hand.
  const engine = await loadFileEngine(session, file).catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
  if (!engine) return [];
  const analysis = await analyzeCorpusDocument(engine, { text: text.slice(start, end), tokenised }, signal);
  const senses = analysis.senses.map((sense) => ({
    ...sense,
    connective: sense.connective.map((range) => shiftRange(range, start)),
  }));
  return listConnectives(senses, (index) => shiftRange(analysis.units[index], start));
}

export function createFileTree(session: Session, file: TreeFile, signal: AbortSignal): EditableTree {
  const { document } = file;
  const { text, units = [], relations = [] } = document;
  const { root } = readRs3Source(file.content);
  const scheme = session.schemes.loadScheme(file.uri);
  const signalTypes = readSignalTypes(root);
  const listWords = (eduIndex: number) => listSignalTokens({ text, units: [units[eduIndex]] });
  return {
    eduCount: units.length,
    layers: document,
    labels: listLabels(file, listDeclaredRelations(root), scheme),
    scheme,
    signalTypes: signalTypes.size > 0 ? signalTypes : DEFAULT_SIGNAL_TYPES,
    getEduRange: (eduIndex) => units[eduIndex],
    getRelation: (boundary) => relations.find((relation) => relation.boundary === boundary),
    quoteRanges: (ranges) => quoteRanges(text, ranges),
    listWords,
    detectConnectives: (eduIndex) => detectConnectives(session, file, eduIndex, signal),
  };
}
