// Checks one label against a scheme. Without a scheme, or without that layer in it, every label is valid.
import { least } from 'd3-array';
import { diffChars } from 'diff';
import { foldLabelCase } from '../labels';
import type { RstLabel, SenseConstraint } from '../types';
import { getCounterparts } from './counterparts';
import { type LabelMapping, mapRelation, mapSense } from './label-mapping';
import { findSchemeLabel, type LabelScheme, type SchemeLabel, type SchemeRelation } from './scheme';

export interface LabelViolation<Label> {
  /** In lower case and without a final full stop, like the message of a `FormatError`. It names the suggestion. */
  readonly message: string;
  /** A valid label that was probably meant. */
  readonly suggestion?: Label;
}

export function checkRelation(
  scheme: LabelScheme | undefined,
  { nuclearity, relation }: RstLabel,
): LabelViolation<RstLabel> | undefined {
  if (!scheme?.relations) return undefined;
  const toLabel = ({ name, nuclearity: allowed }: SchemeRelation): RstLabel => ({
    nuclearity: allowed.includes(nuclearity) ? nuclearity : allowed[0],
    relation: name,
  });
  const declared = findSchemeLabel(scheme.relations, relation);
  if (declared?.nuclearity.includes(nuclearity)) return undefined;
  if (declared) {
    return {
      message: `the label scheme allows "${declared.name}" as ${declared.nuclearity.join(' or ')}, not as ${nuclearity}`,
      suggestion: toLabel(declared),
    };
  }
  const { targets, rule } = mapRelation(scheme.relations, { nuclearity, relation });
  const similar = findIntendedLabel(scheme.relations, relation, {
    rule,
    targets: targets.map((target) => target.relation),
  });
  return {
    message: formatUnknownLabel('relation', relation, similar),
    suggestion: similar && toLabel(similar),
  };
}

/** For a relation without nuclearity, such as that of a secondary edge. */
export function checkRelationName(
  scheme: LabelScheme | undefined,
  relation: string,
): LabelViolation<string> | undefined {
  if (findSchemeLabel(scheme?.relations, relation)) return undefined;
  const violation = checkRelation(scheme, { nuclearity: 'NS', relation });
  return violation && { message: violation.message, suggestion: violation.suggestion?.relation };
}

/** A sense may stop at a higher level of the hierarchy, as `Contingency.Cause` does. */
export function checkSense(
  scheme: LabelScheme | undefined,
  { type, sense, wording }: SenseConstraint,
): LabelViolation<string> | undefined {
  // Rejecting a connective annotates no relation.
  if (type === 'NoRel' && wording) return undefined;
  if (scheme?.senseTypes && !scheme.senseTypes.includes(type)) {
    return { message: `the label scheme has no type ${type}, only ${scheme.senseTypes.join(', ')}` };
  }
  if (!scheme?.senses || sense === null) return undefined;
  const senses = listSensesWithAncestors(scheme.senses);
  if (findSchemeLabel(senses, sense)) return undefined;
  const similar = findIntendedLabel(senses, sense, mapSense(scheme.senses, sense));
  return { message: formatUnknownLabel('sense', sense, similar), suggestion: similar?.name };
}

const SENSES_WITH_ANCESTORS = new WeakMap<readonly SchemeLabel[], readonly SchemeLabel[]>();

function listSensesWithAncestors(senses: readonly SchemeLabel[]): readonly SchemeLabel[] {
  let expanded = SENSES_WITH_ANCESTORS.get(senses);
  if (!expanded) {
    const ancestors = senses.flatMap(({ name }) =>
      [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index)),
    );
    const undeclared = [...new Set(ancestors)].filter((name) => !findSchemeLabel(senses, name));
    SENSES_WITH_ANCESTORS.set(senses, (expanded = [...senses, ...undeclared.map((name) => ({ name }))]));
  }
  return expanded;
}

function formatUnknownLabel(kind: string, name: string, similar: SchemeLabel | undefined): string {
  return `${kind} "${name}" is not in the label scheme${similar ? ` (did you mean "${similar.name}"?)` : ''}`;
}

/** A label from another inventory has an equivalent in `mapping`, and a typo has a similar spelling. */
function findIntendedLabel<Label extends SchemeLabel>(
  labels: readonly Label[],
  name: string,
  { rule, targets }: LabelMapping<string>,
): Label | undefined {
  const names = labels.map((label) => label.name);
  const isEquivalent =
    rule === 'from' || (rule === 'counterpart' && getCounterparts(foldLabelCase(name)).length > 0);
  const intendedName = isEquivalent ? targets[0] : (findSimilarName(names, name) ?? targets.at(0));
  return labels.find((label) => label.name === intendedName);
}

/** The number of insertions and deletions that a typo makes at most. A substitution is one of each. */
const MAX_EDIT_DISTANCE = 4;

/** Returns the name that `input` misspells or abbreviates. The last parts of a name, as in `cause` for `causal-cause`, count too. */
export function findSimilarName(names: readonly string[], input: string): string | undefined {
  const key = foldLabelCase(input);
  const maxEditLength = Math.min(MAX_EDIT_DISTANCE, Math.floor(key.length / 2));
  const getDistance = (spelling: string) => {
    const changes =
      Math.abs(spelling.length - key.length) <= maxEditLength && diffChars(key, spelling, { maxEditLength });
    if (changes) {
      return changes.reduce(
        (total, change) => total + (change.added || change.removed ? change.count : 0),
        0,
      );
    }
    return key.length >= 3 && spelling.startsWith(key) ? MAX_EDIT_DISTANCE + 1 : Infinity;
  };
  const candidates = names.flatMap((name) => {
    const spelling = foldLabelCase(name);
    const suffixes = [...spelling.matchAll(/[.-]/g)].map(({ index }) => spelling.slice(index + 1));
    // At an equal distance, a whole name is preferred to a suffix.
    const distance = Math.min(getDistance(spelling), ...suffixes.map((suffix) => getDistance(suffix) + 0.5));
    return distance < Infinity ? { name, distance } : [];
  });
  return least(candidates, ({ distance }) => distance)?.name;
}
