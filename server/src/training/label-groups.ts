// Labels in the same group share weights, so that rare labels benefit from related frequent ones.
import { getCoarseRelation, getDisrptClass, isSenseLabel, parseRstLabel } from '../discourse/labels';

export function getRelationLabelGroups(label: string): string[] {
  const { nuclearity, relation } = parseRstLabel(label);
  return [
    nuclearity,
    relation,
    `${getCoarseRelation(relation)} family`,
    `${getDisrptClass(relation) ?? relation} class`,
  ];
}

export function getSenseLabelGroups(label: string): string[] {
  const levels = label.split('.');
  return isSenseLabel(label) ? ['any sense', levels[0], levels.slice(0, 2).join('.')] : [];
}
