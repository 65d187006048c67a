// An .rs3 file does not mark nuclei. They follow from the group's type, the header and the children's relations.
import type { XmlElement } from '@rgrove/parse-xml';
import { greatest, group } from 'd3-array';
import { normalizeRelationName } from '../label-spelling';
import { findElements, getAttribute } from '../xml';
import { SPAN_RELATION } from './nary-tree';

/** The normalised relation names of a header. A name may be both mononuclear and multinuclear. */
export interface RelationDeclarations {
  readonly mononuclear: ReadonlySet<string>;
  readonly multinuclear: ReadonlySet<string>;
  /** The parts of an RSTTool schema, such as `title` and `body`, which are declared without a type. */
  readonly schemaElements: ReadonlySet<string>;
}

export function readDeclarations(root: XmlElement): RelationDeclarations {
  const byType = group(
    [...findElements(root, 'rel'), ...findElements(root, 'element')],
    (element) => getAttribute(element, 'type') ?? '',
  );
  const getNames = (type: string) =>
    new Set(byType.get(type)?.map((element) => normalizeRelationName(getAttribute(element, 'name') ?? '')));
  return { mononuclear: getNames('rst'), multinuclear: getNames('multinuc'), schemaElements: getNames('') };
}

/** RSTTool sometimes saves a multinuclear group with an empty type. */
function getGroupType(element: XmlElement | undefined): 'span' | 'constit' | 'multinuc' | undefined {
  if (element?.name !== 'group') return undefined;
  const type = getAttribute(element, 'type');
  return type === SPAN_RELATION || type === 'constit' ? type : 'multinuc';
}

/** Returns the relation of `element` to `parent`. As in rstWeb, that of a schema element is `span`. */
export function readRelation(
  element: XmlElement,
  parent: XmlElement | undefined,
  { mononuclear, multinuclear, schemaElements }: RelationDeclarations,
): string {
  const name = normalizeRelationName(getAttribute(element, 'relname') ?? '') || SPAN_RELATION;
  if (mononuclear.has(name) || multinuclear.has(name)) return name;
  const groupType = getGroupType(parent);
  const isSchemaElement =
    groupType === 'constit' || (groupType === SPAN_RELATION && schemaElements.has(name));
  return isSchemaElement ? SPAN_RELATION : name;
}

/** Returns the nuclei among the `children` of `parent`. */
export function selectNuclei<Child extends { readonly relation: string }>(
  children: readonly Child[],
  parent: XmlElement | undefined,
  { mononuclear, multinuclear }: RelationDeclarations,
): Child[] {
  const byRelation = group(children, ({ relation }) => relation);
  const spanChildren = byRelation.get(SPAN_RELATION);
  const groupType = getGroupType(parent);
  if (!groupType || (groupType !== 'multinuc' && spanChildren)) return spanChildren ?? [];
  // As in rst2dep, a relation that only one child has is a satellite's, if two other children share theirs.
  const isShared = ({ relation }: Child) => (byRelation.get(relation)?.length ?? 0) > 1;
  const declared = children.filter(({ relation }) => multinuclear.has(relation));
  if (declared.some(isShared)) return declared.filter(isShared);
  if (spanChildren) return spanChildren;
  if (declared.length > 0) return declared;
  // The header is incomplete, so the most frequent relation is taken as the multinuclear one.
  const candidates = [...byRelation.values()].filter(
    ([child]) => groupType === 'multinuc' || (isShared(child) && !mononuclear.has(child.relation)),
  );
  return greatest(candidates, ({ length }) => length) ?? [];
}
