import { LABELS_BY_DISRPT_CLASS } from '../../discourse/disrpt-classes';
import { getRelationDefinition, getSenseDefinition } from '../../discourse/glossary';
import { foldLabelCase, getCoarseRelation, SAME_UNIT } from '../../discourse/labels';
import { findSimilarName } from '../../discourse/scheme/label-check';
import { NUCLEARITIES, SENSE_TYPES } from '../../discourse/types';
import { InputError } from '../../errors/input-error';

export const LIST_FILTERS = ['relation', 'class', 'nuclearity', 'sense', 'type', 'connective'] as const;
export type ListFilter = (typeof LIST_FILTERS)[number];

/** A hit satisfies every filter that is present, with any one of that filter's values. */
export interface SearchQuery extends Readonly<Partial<Record<ListFilter, readonly string[]>>> {
  /** A regular expression that one of the two spans contains, ignoring case. */
  readonly text?: string;
  /** Whether the secondary edges of eRST are searched too. */
  readonly secondary?: boolean;
  /** Whether a model finds the connectives of documents that have only a tree. By default it does. */
  readonly findConnectives?: boolean;
}

/** The relations and senses that the searched documents have or can have. */
export interface LabelInventory {
  readonly relations: readonly string[];
  readonly senses: readonly string[];
}

export const DISRPT_CLASSES = [...Object.keys(LABELS_BY_DISRPT_CLASS), SAME_UNIT];
const MAX_LISTED_LABELS = 40;

/** Splits an option's argument at commas. */
export function splitFilterValues(argument: string): string[] {
  return argument.split(',').flatMap((value) => value.trim() || []);
}

/** The names that select `relation`: itself and, for a GUM relation, the parts before and after the hyphen. */
export function listRelationNames(relation: string): string[] {
  const coarseRelation = getCoarseRelation(relation);
  return coarseRelation === relation
    ? [relation]
    : [relation, coarseRelation, relation.slice(coarseRelation.length + 1)];
}

/** The names that select `sense`: every run of its levels, such as `Cause` and `Cause.Reason`. */
export function listSenseNames(sense: string): string[] {
  const levels = sense.split('.');
  return levels.flatMap((_, first) =>
    levels.slice(first).map((_, index) => levels.slice(first, first + index + 1).join('.')),
  );
}

/** Throws an `InputError` for a class, nuclearity or type that does not exist. */
export function assertValidCategories(query: SearchQuery): void {
  assertKnownValues('class', query.class, DISRPT_CLASSES);
  assertKnownValues('nuclearity', query.nuclearity, NUCLEARITIES);
  assertKnownValues('type', query.type, SENSE_TYPES);
}

/** Throws an `InputError` for a relation or sense that is neither in `inventory` nor in the glossary. */
export function assertKnownLabels(
  { relation, sense }: SearchQuery,
  { relations, senses }: LabelInventory,
): void {
  assertKnownValues(
    'relation',
    relation?.filter((name) => typeof getRelationDefinition(foldLabelCase(name)) !== 'string'),
    relations,
    listRelationNames,
  );
  const isInGlossary = (name: string) =>
    name.split('.').every((level) => getSenseDefinition({ sense: level, type: 'Explicit' }) !== undefined);
  assertKnownValues(
    'sense',
    sense?.filter((name) => !isInGlossary(name)),
    senses,
    listSenseNames,
  );
}

function assertKnownValues(
  filter: ListFilter,
  values: readonly string[] = [],
  labels: readonly string[],
  listNames = (label: string) => [label],
): void {
  const distinctLabels = [...new Set(labels)].sort();
  const names = [...new Set(distinctLabels.flatMap(listNames))];
  const keys = new Set(names.map(foldLabelCase));
  const unknown = values.find((value) => !keys.has(foldLabelCase(value)));
  if (unknown === undefined) return;
  const similar = findSimilarName(names, unknown);
  if (similar) throw new InputError(`unknown ${filter} "${unknown}" (did you mean "${similar}"?)`);
  const ellipsis = distinctLabels.length > MAX_LISTED_LABELS ? ', …' : '';
  const expectation =
    labels.length > 0
      ? `expected one of ${distinctLabels.slice(0, MAX_LISTED_LABELS).join(', ')}${ellipsis}`
      : `the documents have no ${filter}s`;
  throw new InputError(`unknown ${filter} "${unknown}": ${expectation}`);
}

/** Parses the editor's one-line form, such as `relation:concession connective:"even if"`. Other words are the `text`. */
export function parseQuery(input: string): SearchQuery {
  const filters: Partial<Record<ListFilter, string[]>> = {};
  const textParts: string[] = [];
  let secondary = false;
  for (const match of input.matchAll(/(?:(?:--)?([a-z]+)[:=]\s*|--([a-z]+)\s+)?(?:"([^"]*)"|(\S+))/gi)) {
    const name = (match.at(1) ?? match.at(2) ?? 'text').toLowerCase();
    const value = match.at(3) ?? match.at(4) ?? '';
    assertValidFilterName(name);
    const filter = LIST_FILTERS.find((candidate) => candidate === name);
    if (filter) (filters[filter] ??= []).push(...splitFilterValues(value));
    else if (name === 'secondary') secondary = !/^(?:no|false)$/i.test(value);
    else textParts.push(value);
  }
  return {
    ...filters,
    ...(textParts.length > 0 && { text: textParts.join(' ') }),
    ...(secondary && { secondary }),
  };
}

function assertValidFilterName(name: string): void {
  const names = [...LIST_FILTERS, 'text', 'secondary'];
  if (names.includes(name)) return;
  const similar = findSimilarName(names, name);
  throw new InputError(
    `unknown filter "${name}"${similar ? ` (did you mean "${similar}"?)` : `: expected one of ${names.join(', ')}`}`,
  );
}
