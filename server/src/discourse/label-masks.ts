// Masks over a model's relation labels. They name no relation but same-unit, so they fit any inventory.
import { getLabelClass, SAME_UNIT } from './labels';
import type { OutlineLayout } from './outline';
import type { Nuclearity, RstLabel } from './types';

interface LayoutRule {
  /** The first filter that matches one of the model's labels applies. */
  readonly filters: readonly ((nuclearity: Nuclearity, disrptClass: string | null) => boolean)[];
  /** Among the filtered labels, those of these DISRPT classes are preferred. */
  readonly preferredClasses: readonly (string | null)[];
}

const LIST_CLASSES = ['conjunction', 'alternation', 'contrast'];

const LAYOUT_RULES: Readonly<Record<OutlineLayout, LayoutRule>> = {
  // A heading and its section.
  heading: {
    filters: [
      (nuclearity, disrptClass) => nuclearity === 'SN' && disrptClass === 'organization',
      (nuclearity) => nuclearity === 'SN',
    ],
    preferredClasses: ['frame'],
  },
  // Two items of one list.
  bullets: { filters: [(nuclearity) => nuclearity === 'NN'], preferredClasses: LIST_CLASSES },
  numbers: {
    filters: [(nuclearity) => nuclearity === 'NN'],
    preferredClasses: [...LIST_CLASSES, 'temporal'],
  },
  // An item and its sublist.
  sublist: { filters: [(nuclearity) => nuclearity === 'NS'], preferredClasses: [] },
  // An item and the span after it. Models mistake a short item without a full stop for a heading.
  item: {
    filters: [(nuclearity, disrptClass) => nuclearity !== 'SN' || disrptClass !== 'organization'],
    preferredClasses: [],
  },
};

export interface LayoutMasks {
  /** The labels that the decoder chooses among. */
  readonly preferred: readonly boolean[];
  /** The labels that the layout allows. The chosen label's probability is normalised over these. */
  readonly possible: readonly boolean[];
}

export function getLayoutMasks(layout: OutlineLayout, labels: readonly RstLabel[]): LayoutMasks {
  const { filters, preferredClasses } = LAYOUT_RULES[layout];
  const classes = labels.map(getLabelClass);
  const betweenEdus = maskSameUnit(labels);
  const possible =
    filters
      .map((filter) =>
        labels.map(({ nuclearity }, index) => betweenEdus[index] && filter(nuclearity, classes[index])),
      )
      .find((mask) => mask.includes(true)) ?? betweenEdus;
  const preferred = possible.map(
    (isPossible, index) => isPossible && preferredClasses.includes(classes[index]),
  );
  return { preferred: preferred.includes(true) ? preferred : possible, possible };
}

/** The labels that can hold between two complete EDUs, in the given direction if the model has any such label. */
export function getPairLabelMask(
  labels: readonly RstLabel[],
  leftIsSatellite: boolean | undefined,
): boolean[] {
  const betweenEdus = maskSameUnit(labels);
  const directed = labels.map(
    ({ nuclearity }, index) => betweenEdus[index] && (nuclearity === 'SN') === leftIsSatellite,
  );
  return [directed, betweenEdus].find((mask) => mask.includes(true)) ?? labels.map(() => true);
}

function maskSameUnit(labels: readonly RstLabel[]): boolean[] {
  return labels.map(({ relation }) => relation !== SAME_UNIT);
}
