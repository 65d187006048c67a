import { findSchemeLabel, type LabelScheme, listRstLabels } from '../../discourse/scheme/scheme';
import type { AnnotatedDocument, Nuclearity } from '../../discourse/types';
import { joinLines } from '../lines';
import { escapeXml, formatXmlAttributes, XML_DECLARATION } from '../xml';
import { buildForest } from './constituents';
import { SPAN_RELATION, traversePreOrder } from './nary-tree';
import { type PlannedNode, planRs3Nodes } from './rs3-plan';
import { getEduSegments, startsWithPunctuation } from './segments';

/** rstWeb requires at least one declared relation of each type. */
const DEFAULT_RELATIONS = { rst: 'elaboration', multinuc: 'joint' };

export type RelationType = keyof typeof DEFAULT_RELATIONS;

export const getRelationType = (nuclearity: Nuclearity): RelationType =>
  nuclearity === 'NN' ? 'multinuc' : 'rst';

/** The header declares all relations of `scheme`, and any other relation in use. */
export function writeRs3(document: AnnotatedDocument, scheme?: LabelScheme): string {
  const segments = getEduSegments(document);
  // Trailing spaces, which RSTTool preserves, are the only record of whether a space precedes a comma.
  const preservesSpaces =
    segments.some(({ words }) => startsWithPunctuation(words)) &&
    segments.slice(0, -1).some(({ separator }) => separator !== ' ');
  const { roots } = buildForest(document);
  const spell = (relation: string) => findSchemeLabel(scheme?.relations, relation)?.name ?? relation;
  const inventory = { rst: new Set<string>(), multinuc: new Set<string>() };
  for (const { nuclearity, relation } of listRstLabels(scheme?.relations ?? [])) {
    inventory[getRelationType(nuclearity)].add(relation);
  }
  for (const { isNucleus, relation } of traversePreOrder(roots)) {
    if (relation !== SPAN_RELATION) inventory[isNucleus ? 'multinuc' : 'rst'].add(spell(relation));
  }

  const isDeclaredMultinuclear = (relation: string) => inventory.multinuc.has(spell(relation));
  const segmentLines: string[] = [];
  const groupLines: string[] = [];
  const ids = new Map<PlannedNode | undefined, number>();
  for (const node of roots.flatMap((root) => planRs3Nodes(root, { isDeclaredMultinuclear }))) {
    const { type, constituent, link } = node;
    const id = 1 + (type === 'segment' ? constituent.head : segments.length + groupLines.length);
    ids.set(node, id);
    const linkAttributes = { parent: ids.get(link?.parent), relname: link && spell(link.relname) };
    if (type === 'segment') {
      const { words, separator } = segments[constituent.head];
      const trailingSpace = separator === ' ' && !preservesSpaces ? '' : separator;
      segmentLines[constituent.head] =
        `\t\t<segment${formatXmlAttributes({ id, ...linkAttributes })}>${escapeXml(words + trailingSpace)}</segment>`;
    } else groupLines.push(`\t\t<group${formatXmlAttributes({ id, type, ...linkAttributes })}/>`);
  }

  const relationLines = (['rst', 'multinuc'] as const).flatMap((type) =>
    (inventory[type].size > 0 ? [...inventory[type]].sort() : [DEFAULT_RELATIONS[type]]).map(
      (name) => `\t\t\t<rel${formatXmlAttributes({ name, type })}/>`,
    ),
  );
  return joinLines([
    XML_DECLARATION,
    '<rst>\n\t<header>\n\t\t<relations>',
    ...relationLines,
    '\t\t</relations>\n\t</header>\n\t<body>',
    ...segmentLines,
    ...groupLines,
    '\t</body>\n</rst>',
  ]);
}
