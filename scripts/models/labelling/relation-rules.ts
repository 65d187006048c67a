import { greatest } from 'd3-array';
import { listRelationNodes } from '../../../server/src/discourse/rst-tree';
import type { AnnotatedDocument, PdtbRelation, RstRelation } from '../../../server/src/discourse/types';
import type { RstNode } from '../../../server/src/engines/linear/rst/rst-node';
import { shiftRange } from '../../../server/src/text/range';
import type { StructuredDocument } from '../../../server/src/training/parsed-document';
import type { DerivedSense } from './sense-deriver';

export type RuleLabel = Pick<RstRelation, 'nuclearity' | 'relation'>;

/** Rules that assign RST relations in a language without gold relations. */
export interface RelationRules {
  /** The RST label that corresponds to `sense`. */
  labelFromSense(sense: PdtbRelation): RuleLabel | undefined;
  /** Chooses between the tree's label and the sense-derived label for a relation within a sentence. */
  labelIntraSentential(treeLabel: RuleLabel, senseLabel: RuleLabel | undefined): RuleLabel;
  /** Labels two adjacent sentences without a sense-derived label. `paragraphIndex` is that of `right`. */
  labelInterSentential(left: RstNode, right: RstNode, paragraphIndex: number): RuleLabel | undefined;
}

/** Arg2 is the satellite, except for Arg2-as-denier ("but"), where it is the nucleus. */
export function inferNuclearity({ sense, arg1, arg2 }: PdtbRelation): 'NS' | 'SN' {
  const arg2IsFirst = arg2[0].start < arg1[0].start;
  return arg2IsFirst === !!sense?.endsWith('Arg2-as-denier') ? 'NS' : 'SN';
}

/** Creates training labels: EDUs, senses, and relations within and between adjacent sentences. */
export function labelByRule(
  document: StructuredDocument,
  derivedSenses: readonly DerivedSense[],
  rules: RelationRules,
): AnnotatedDocument {
  const getLabelFromSense = (right: RstNode): RuleLabel | undefined => {
    const boundarySenses = derivedSenses.filter(
      ({ argumentPair }) => argumentPair.relation && argumentPair.right.firstToken === right.first.firstToken,
    );
    // Prefers a sense other than Conjunction: in "and so", "so" determines the relation.
    const mostSpecific = greatest(boundarySenses, ({ sense }) => +!sense.sense?.endsWith('Conjunction'));
    return mostSpecific && rules.labelFromSense(mostSpecific.sense);
  };

  const units = [];
  const relations: RstRelation[] = [];
  const addRelation = (label: RuleLabel, boundary: number, left: RstNode, right: RstNode) =>
    relations.push({
      boundary,
      left: [boundary - left.eduCount, boundary - 1],
      right: [boundary, boundary + right.eduCount - 1],
      nuclearity: label.nuclearity,
      relation: label.relation,
    });
  let previousTree: RstNode | undefined;
  for (const [paragraphIndex, { start, parse }] of document.paragraphs.entries()) {
    for (const { tree, edus } of parse.sentences) {
      const interSententialLabel =
        previousTree &&
        (getLabelFromSense(tree) ?? rules.labelInterSentential(previousTree, tree, paragraphIndex));
      if (previousTree && interSententialLabel) {
        addRelation(interSententialLabel, units.length, previousTree, tree);
      }
      for (const { node, boundary } of listRelationNodes(tree)) {
        addRelation(
          rules.labelIntraSentential(node.label, getLabelFromSense(node.right)),
          units.length + boundary,
          node.left,
          node.right,
        );
      }
      units.push(
        ...edus.map(({ firstToken, lastToken }) =>
          shiftRange({ start: firstToken.start, end: lastToken.end }, start),
        ),
      );
      previousTree = tree;
    }
  }
  return { ...document.gold, units, relations, senses: derivedSenses.map(({ sense }) => sense) };
}
