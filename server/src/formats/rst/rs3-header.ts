// The relations and signal types that the header of an .rs3 or .rs4 file declares.
import type { XmlElement } from '@rgrove/parse-xml';
import { rollup } from 'd3-array';
import { DEFAULT_SIGNAL_TYPES, type RstSignal } from '../../discourse/enhanced-rst';
import { normalizeRelationName } from '../label-spelling';
import { findElements, getAttribute } from '../xml';
import type { RelationType } from './rs3-writer';
import { formatEmptyElement, type XmlPatch } from './xml-patch';

export interface DeclaredRelation {
  readonly name: string;
  readonly type: RelationType;
}

/** Returns the declarations as spelt. Of `cause` and its embedded variant `cause-e`, only the first is listed. */
export function listDeclaredRelations(root: XmlElement): DeclaredRelation[] {
  const declarations = findElements(root, 'rel').flatMap((element): DeclaredRelation | [] => {
    const [name, type] = [getAttribute(element, 'name'), getAttribute(element, 'type')];
    return name && (type === 'rst' || type === 'multinuc') ? { name, type } : [];
  });
  const getShortest = (variants: DeclaredRelation[]) =>
    variants.toSorted((a, b) => a.name.length - b.name.length)[0];
  return [
    ...rollup(
      declarations,
      getShortest,
      ({ name, type }) => `${type} ${normalizeRelationName(name)}`,
    ).values(),
  ];
}

/** Returns the subtypes of each declared signal type. */
export function readSignalTypes(root: XmlElement): Map<string, string[]> {
  return new Map(
    findElements(root, 'sig').map((element) => [getAttribute(element, 'type') ?? '', readSubtypes(element)]),
  );
}

function readSubtypes(element: XmlElement): string[] {
  return getAttribute(element, 'subtypes')?.split(';').filter(Boolean) ?? [];
}

/** Spells relations as the header does, and collects the ones that it lacks. */
export class RelationDeclarer {
  private readonly declarations: DeclaredRelation[];
  private readonly existingCount: number;

  constructor(private readonly root: XmlElement) {
    this.declarations = listDeclaredRelations(root);
    this.existingCount = this.declarations.length;
  }

  /** Without `type`, a declaration of either type suffices. */
  declare(relation: string, type?: RelationType): string {
    const key = normalizeRelationName(relation);
    const declaration = this.declarations.find(
      (other) => other.type === (type ?? other.type) && normalizeRelationName(other.name) === key,
    );
    if (!declaration) this.declarations.push({ name: relation, type: type ?? 'rst' });
    return declaration?.name ?? relation;
  }

  /** Call it once for a patch. */
  write(patch: XmlPatch): void {
    const lines = this.declarations
      .slice(this.existingCount)
      .map(({ name, type }) => formatEmptyElement('rel', { name, type }));
    patch.append(this.root, ['header', 'relations'], lines);
  }
}

/** Adds the types and subtypes of `signals` to the header. A header without any also gets the default ones. */
export function declareSignalTypes(patch: XmlPatch, root: XmlElement, signals: readonly RstSignal[]): void {
  if (signals.length === 0) return;
  const elements = new Map(
    findElements(root, 'sig').map((element) => [getAttribute(element, 'type'), element]),
  );
  const subtypesByType = new Map<string, readonly string[]>(
    elements.size > 0 ? readSignalTypes(root) : DEFAULT_SIGNAL_TYPES,
  );
  for (const { type, subtype } of signals) {
    subtypesByType.set(type, [...new Set([...(subtypesByType.get(type) ?? []), subtype])]);
  }
  const lines = [...subtypesByType].flatMap(([type, subtypes]) => {
    const element = elements.get(type);
    if (!element) return formatEmptyElement('sig', { type, subtypes: subtypes.join(';') });
    if (subtypes.length > readSubtypes(element).length) {
      patch.setAttributes(element, { subtypes: subtypes.join(';') });
    }
    return [];
  });
  patch.append(root, ['header', 'sigtypes'], lines);
}
