import { getDisrptClass, parseRstLabel } from '../../discourse/labels';
import type { LexicalPattern } from '../../formats/patterns';
import { foldToLetters } from '../../text/normalization';
import type { LabelStage } from './pseudo-label';

/** Returns the labels in `inventory` that `pattern` names or, if there are none, those of the same DISRPT class. */
export function resolvePatternLabels(
  pattern: LexicalPattern,
  stage: LabelStage,
  inventory: readonly string[],
): string[] {
  if (stage !== 'relations') {
    return matchByNameOrClass(
      pattern.senses,
      inventory,
      String,
      (a, b) => isSubsense(a, b) || isSubsense(b, a),
    );
  }
  const labels = matchByNameOrClass(
    pattern.relations,
    inventory,
    (label) => parseRstLabel(label).relation,
    (a, b) => foldToLetters(a) === foldToLetters(b),
  );
  const exactLabels = labels.filter((label) =>
    pattern.nuclearities.includes(parseRstLabel(label).nuclearity),
  );
  if (exactLabels.length > 0) return exactLabels;
  // A corpus of pairs records only whether the left EDU is a satellite.
  const directions = pattern.nuclearities.map((nuclearity) => nuclearity === 'SN');
  return labels.filter((label) => directions.includes(label.startsWith('SN')));
}

/** Whether `sense` equals `ancestor` or is below it in the hierarchy. */
function isSubsense(sense: string, ancestor: string): boolean {
  return `${sense}.`.toLowerCase().startsWith(`${ancestor}.`.toLowerCase());
}

function matchByNameOrClass(
  names: readonly string[],
  inventory: readonly string[],
  getName: (label: string) => string,
  isMatch: (a: string, b: string) => boolean,
): string[] {
  const findByName = (name: string) => inventory.filter((label) => isMatch(name, getName(label)));
  const nameMatches = names.flatMap((name) => {
    const labels = findByName(name);
    // A corpus may use the DISRPT classes themselves as labels.
    return labels.length > 0 ? labels : findByName(getDisrptClass(name) ?? name);
  });
  const classMatches = names.flatMap((name) =>
    inventory.filter((label) => getDisrptClass(getName(label)) === (getDisrptClass(name) ?? '')),
  );
  return [...new Set(nameMatches.length > 0 ? nameMatches : classMatches)];
}
