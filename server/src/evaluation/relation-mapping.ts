// A corpus and a model with different relation inventories are compared by DISRPT class.
import { getDisrptClass } from '../discourse/labels';
import { findSchemeLabel, getSchemeLabelClass, type LabelScheme } from '../discourse/scheme/scheme';
import type { AnnotatedDocument, RstRelation } from '../discourse/types';

/** A corpus in the model's own inventory may have a few relations that were too rare to be learnt. */
const MAX_UNKNOWN_FRACTION = 0.1;

/** Whether more than `MAX_UNKNOWN_FRACTION` of `goldRelations` have a DISRPT class but are not `modelRelations`. */
export function needsClassMapping(
  goldRelations: readonly string[],
  modelRelations: readonly string[],
): boolean {
  const knownRelations = new Set(modelRelations.map((relation) => relation.toLowerCase()));
  const mappable = goldRelations.filter(
    (relation) => !knownRelations.has(relation.toLowerCase()) && getDisrptClass(relation),
  );
  return mappable.length > MAX_UNKNOWN_FRACTION * goldRelations.length;
}

/** A label without a class is its own class. */
export function mapLabelToClass(label: string): string {
  return getDisrptClass(label) ?? label;
}

/** Corpus formats differ in case, and `.rs3` relations are read in lower case. */
export function applySchemeSpelling(
  document: AnnotatedDocument,
  scheme: LabelScheme | undefined,
): AnnotatedDocument {
  if (!scheme) return document;
  const { relations, senses } = scheme;
  return {
    ...document,
    relations: document.relations?.map((node) => ({
      ...node,
      relation: findSchemeLabel(relations, node.relation)?.name ?? node.relation,
    })),
    senses: document.senses?.map((item) => ({
      ...item,
      sense: item.sense && (findSchemeLabel(senses, item.sense)?.name ?? item.sense),
    })),
  };
}

export function mapRelationsToClasses<Relation extends RstRelation>(
  relations: readonly Relation[],
  scheme?: LabelScheme,
): Relation[] {
  return relations.map((node) => {
    const declared = findSchemeLabel(scheme?.relations, node.relation);
    return {
      ...node,
      relation: (declared && getSchemeLabelClass(declared)) ?? mapLabelToClass(node.relation),
    };
  });
}
