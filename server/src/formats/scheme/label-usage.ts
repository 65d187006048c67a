// The labels that a corpus uses or declares, from which a scheme is imported.
import type { LabelUsage } from '../../discourse/scheme/scheme-building';
import type { RstLabel } from '../../discourse/types';
import type { CorpusContent } from '../format';

import { collapseWhitespace } from '../lines';
import { SPAN_RELATION } from '../rst/nary-tree';
import { readDeclarations } from '../rst/rs3-nuclei';
import { readXml } from '../xml';

/** Of a partly annotated document, only the confirmed labels count. */
export function listLabelUsage({ documents, pairSets }: CorpusContent): LabelUsage {
  const goldDocuments = documents.filter(({ confirmations, predicted }) => !confirmations && !predicted);
  const confirmations = documents.flatMap((document) => document.confirmations ?? []);
  const listRows = (task: string) =>
    pairSets.flatMap((pairSet) => (pairSet.task === task ? pairSet.rows : []));
  const relations = [
    ...goldDocuments.flatMap((document) => document.relations ?? []),
    ...confirmations.flatMap(({ label }) => label ?? []),
    ...listRows('relations').map(({ label, ownLabel = label, nuclearity }) => ({
      relation: ownLabel,
      nuclearity,
    })),
  ];
  const senses = [
    ...[...goldDocuments, ...confirmations].flatMap(
      (item) => item.senses?.flatMap(({ sense }) => sense ?? []) ?? [],
    ),
    ...listRows('senses').flatMap(({ label, ownLabel = label }) => ownLabel.split(';')),
  ];
  return { relations: selectDeclarable(relations), senses: senses.map(toSchemeName).filter(Boolean) };
}

/** Returns the relations in the header of an `.rs3` file. One that has a satellite is returned as `NS`. */
export function readHeaderRelations(content: string): LabelUsage['relations'] {
  // RSTTool does not escape the body's ampersands, so the header is parsed alone, on its original lines.
  const header = /<relations\s*>[^]*?<\/relations\s*>/i.exec(content);
  if (!header) return [];
  const lineBreaks = content.slice(0, header.index).replace(/[^\n]/g, '');
  const { mononuclear, multinuclear } = readDeclarations(readXml(lineBreaks + header[0]));
  return selectDeclarable([
    ...[...mononuclear].map((relation): RstLabel => ({ nuclearity: 'NS', relation })),
    ...[...multinuclear].map((relation): RstLabel => ({ nuclearity: 'NN', relation })),
  ]);
}

function selectDeclarable(relations: LabelUsage['relations']): LabelUsage['relations'] {
  return relations
    .map(({ relation, nuclearity }) => ({ relation: toSchemeName(relation), nuclearity }))
    .filter(({ relation }) => relation !== '' && relation.toLowerCase() !== SPAN_RELATION);
}

/** Removes the characters that a scheme file does not allow in a name. */
function toSchemeName(label: string): string {
  return collapseWhitespace(label.replace(/[;|"“”?]/g, ' '));
}
