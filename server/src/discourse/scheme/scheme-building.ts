// Creates a scheme from other schemes or from the labels in use, and spells out its mapping.
import { group, groups } from 'd3-array';
import type { ModelInfo } from '../engine';
import { getRelationDefinition, getSenseDefinition } from '../glossary';
import { foldLabelCase, formatRstLabel, isSenseLabel } from '../labels';
import { NUCLEARITIES, type Nuclearity, SENSE_TYPES } from '../types';
import { mapRelation, mapSense } from './label-mapping';
import { BUILT_IN_SCHEMES } from './built-in-schemes';
import { findSchemeLabel, type LabelScheme, type SchemeLabel, type SchemeRelation } from './scheme';

/** Returns the union of `schemes`. Of labels with one name the first counts, with the nuclearities of all. */
export function mergeSchemes(schemes: readonly LabelScheme[]): LabelScheme {
  const relations = groupByName(schemes.flatMap((scheme) => scheme.relations ?? [])).map((members) => ({
    ...members[0],
    nuclearity: NUCLEARITIES.filter((candidate) =>
      members.some(({ nuclearity }) => nuclearity.includes(candidate)),
    ),
  }));
  const senses = groupByName(schemes.flatMap((scheme) => scheme.senses ?? [])).map(([first]) => first);
  const typeLists = schemes.flatMap(({ senses, senseTypes }) =>
    (senses ?? senseTypes) ? [senseTypes ?? SENSE_TYPES] : [],
  );
  const senseTypes = SENSE_TYPES.filter((type) => typeLists.some((types) => types.includes(type)));
  return {
    name: schemes.flatMap(({ name }) => name ?? []).join(' + ') || undefined,
    relations: relations.length > 0 ? relations : undefined,
    senses: senses.length > 0 ? senses : undefined,
    senseTypes: senseTypes.length > 0 && senseTypes.length < SENSE_TYPES.length ? senseTypes : undefined,
  };
}

function groupByName<Label extends SchemeLabel>(labels: readonly Label[]): Label[][] {
  return groups(labels, ({ name }) => foldLabelCase(name)).map(([, members]) => members);
}

export interface LabelUsage {
  /** The nuclearity is undefined if the corpus gives none. */
  readonly relations: readonly { readonly relation: string; readonly nuclearity?: Nuclearity }[];
  readonly senses: readonly string[];
}

/** Known names get their definitions. A relation with a satellite is allowed in both orders, as in an `.rs3` header. */
export function createSchemeFromUsage({ relations, senses }: LabelUsage): LabelScheme {
  const builtIn = mergeSchemes(Object.values(BUILT_IN_SCHEMES));
  const sortNames = (names: Iterable<string>) => [...new Set(names)].sort();
  const usageByName = group(relations, ({ relation }) => relation);
  const allows = (name: string, candidate: Nuclearity) =>
    !!usageByName
      .get(name)
      ?.some(({ nuclearity }) => !nuclearity || (nuclearity === 'NN') === (candidate === 'NN'));
  return mergeSchemes([
    {
      relations: sortNames(usageByName.keys()).map((name) => ({
        name,
        nuclearity: NUCLEARITIES.filter((candidate) => allows(name, candidate)),
        definition: getRelationDefinition(foldLabelCase(name), builtIn),
      })),
      senses: sortNames(senses.filter(isSenseLabel)).map((name) => ({
        name,
        definition: getSenseDefinition({ type: 'Implicit', sense: name }, builtIn),
      })),
    },
  ]);
}

export type ModelLabels = Pick<ModelInfo, 'relationLabels' | 'explicitSenses' | 'nonExplicitSenses'>;

/**
 * Lists in each label's `from` the labels of `models` that are mapped to it. The mapping stays the same, but can
 * then be edited, and survives renaming the label.
 */
export function spellOutMapping(scheme: LabelScheme, models: readonly ModelLabels[]): LabelScheme {
  const { relations, senses } = scheme;
  return {
    ...scheme,
    relations: relations && addSources(relations, listRelationSources(relations, models)),
    senses: senses && addSources(senses, listSenseSources(senses, models)),
  };
}

interface MappedSource {
  readonly source: string;
  readonly target: string;
}

/** A source has a nuclearity only if its other nuclearities are mapped elsewhere. */
function listRelationSources(
  relations: readonly SchemeRelation[],
  models: readonly ModelLabels[],
): MappedSource[] {
  const mappings = models
    .flatMap(({ relationLabels }) => relationLabels)
    .map((label) => ({
      label,
      targets: mapRelation(relations, label).targets.map(({ relation }) => relation),
    }));
  return groups(mappings, ({ label }) => label.relation).flatMap(([relation, members]) =>
    members.flatMap(({ label, targets }) =>
      targets.map((target) => ({
        source: members.every((member) => member.targets.includes(target)) ? relation : formatRstLabel(label),
        target,
      })),
    ),
  );
}

function listSenseSources(senses: readonly SchemeLabel[], models: readonly ModelLabels[]): MappedSource[] {
  return listModelSenses(models).flatMap((source) =>
    mapSense(senses, source).targets.map((target) => ({ source, target })),
  );
}

export function listModelSenses(models: readonly ModelLabels[]): string[] {
  const senses = models.flatMap(({ explicitSenses, nonExplicitSenses }) => [
    ...explicitSenses,
    ...nonExplicitSenses,
  ]);
  return [...new Set(senses)].filter(isSenseLabel).sort();
}

function addSources<Label extends SchemeLabel>(
  labels: readonly Label[],
  sources: readonly MappedSource[],
): Label[] {
  const byTarget = group(sources, ({ target }) => findSchemeLabel(labels, target));
  return labels.map((label) => {
    const from = new Set([...(label.from ?? []), ...(byTarget.get(label) ?? []).map(({ source }) => source)]);
    return from.size > 0 ? { ...label, from: [...from] } : label;
  });
}
