import { buildDiagramModel, type DiagramDecoration, type DiagramModel } from '../../diagram/model';
import { analyzeCorpusDocument } from '../../discourse/document-analysis';
import type { Engine } from '../../discourse/engine';
import { listAllSignals } from '../../discourse/enhanced-rst';
import { getShortRelationName, NUCLEARITY_ARROWS } from '../../discourse/glossary';
import { getCoarseRelation } from '../../discourse/labels';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import type { AnnotatedDocument, FlatAnalysis, RstRelation } from '../../discourse/types';
import { computeFingerprint } from '../../evaluation/fingerprint';
import { getParsevalKeys } from '../../evaluation/gold-matching';
import { applySchemeSpelling } from '../../evaluation/relation-mapping';
import type { TreeContent, TreeParams } from '../../protocol/structure-messages';
import { withScheme } from '../../storage/models/scheme-registry';
import { extractCorpusBlocks } from '../../text/plain-text';
import { findIndexAtOffset } from '../../text/range';
import { MISDECODED_MESSAGE, type TreeFile } from '../documents/tree-file';
import type { Session } from '../session';

/** Returns the engine for the file's language, or undefined in blind mode. */
export async function loadFileEngine(
  { documents, storages, models, schemes }: Session,
  { uri, document }: TreeFile,
): Promise<Engine | undefined> {
  const { language, blind, engine } = await documents.getSettings(uri);
  if (blind) return undefined;
  const blocks = extractCorpusBlocks(document.text, document.tokenised);
  return withScheme(models.loadRegistry(storages.getStorage(uri)), schemes.loadScheme(uri))
    .withEngine(engine)
    .getEngine(language, blocks);
}

/** The tree of an annotated file. */
export async function getGoldTree(
  session: Session,
  file: TreeFile,
  { compare }: TreeParams,
  signal: AbortSignal,
): Promise<TreeContent> {
  const { document: gold, sourceRanges: ranges, version: fileVersion } = file;
  const { name, text, secondaryEdges = [] } = gold;
  const figure = buildDiagramModel(gold);
  const content = { figure, ranges, fileVersion };
  if (!compare) {
    const signalCount = listAllSignals(gold).length;
    const enhanced = figure.edges
      ? `, ${signalCount} signal(s) and ${secondaryEdges.length} secondary edge(s)`
      : '';
    const summary = `${figure.units.length} units${enhanced}, as annotated.`;
    return { ...content, summary: file.isMisdecoded ? `${summary} ${MISDECODED_MESSAGE}` : summary };
  }
  const engine = await loadFileEngine(session, file);
  if (!engine) return { ...content, summary: 'Blind mode hides the comparison with the model.' };
  const comparedModel = markDisagreements(
    figure,
    applySchemeSpelling(gold, engine.modelInfo.scheme),
    await analyzeCorpusDocument(engine, gold, signal),
    engine.modelInfo.scheme,
  );
  const countRelations = (kind: DiagramDecoration['mark']) =>
    comparedModel.relations.filter(({ mark }) => mark === kind).length;
  const isTrainingDocument = [name, text].some((candidate) =>
    engine.modelInfo.trainingFingerprints.includes(computeFingerprint(candidate)),
  );
  const summary = `The model agrees with ${countRelations(undefined)} of ${comparedModel.relations.length} relations, differs only in the spans at ${countRelations('displaced')}, and in label or boundary at ${countRelations('disputed')}.`;
  return {
    ...content,
    figure: comparedModel,
    summary: isTrainingDocument ? `${summary} It was trained on this text.` : summary,
  };
}

/** Relations are compared by their coarse name, as in `evaluate`. */
function markDisagreements(
  figure: DiagramModel,
  gold: AnnotatedDocument,
  prediction: FlatAnalysis,
  scheme: LabelScheme | undefined,
): DiagramModel {
  const { units = [], relations = [] } = gold;
  const namesByBoundary = new Map(relations.map(({ boundary, relation }) => [boundary, relation]));
  const predictedByOffset = new Map(
    prediction.relations.map((relation) => [prediction.units[relation.boundary].start, relation]),
  );
  const getDecoration = (relation: RstRelation): DiagramDecoration => {
    const predicted = predictedByOffset.get(units[relation.boundary].start);
    if (!predicted) {
      return {
        mark: 'disputed',
        secondaryLabel: '≠ no boundary',
        tooltip: 'The model has no boundary here.',
      };
    }
    const arrow = NUCLEARITY_ARROWS[predicted.nuclearity];
    const isSameSpan =
      getParsevalKeys(units, [relation])[0].span === getParsevalKeys(prediction.units, [predicted])[0].span;
    const isSameLabel =
      predicted.nuclearity === relation.nuclearity &&
      getCoarseRelation(predicted.relation) ===
        getCoarseRelation(namesByBoundary.get(relation.boundary) ?? relation.relation);
    if (isSameSpan && isSameLabel) return { tooltip: 'The model agrees.' };
    return {
      mark: isSameLabel ? 'displaced' : 'disputed',
      secondaryLabel: isSameLabel
        ? '≠ spans'
        : `≠ ${arrow} ${getShortRelationName(predicted.relation, scheme)}`,
      tooltip: `The model has ${arrow} ${predicted.relation}${isSameSpan ? '' : ', between other spans'}.`,
    };
  };
  const splitEduIndexes = new Set(
    prediction.units.flatMap(({ start }) => {
      const unit = findIndexAtOffset(units, start);
      return unit >= 0 && units[unit].start < start ? unit : [];
    }),
  );
  return {
    ...figure,
    units: figure.units.map((unit, index) =>
      splitEduIndexes.has(index)
        ? { ...unit, mark: 'disputed', tooltip: 'The model splits this unit.' }
        : unit,
    ),
    relations: figure.relations.map((relation) => ({ ...relation, ...getDecoration(relation) })),
  };
}
