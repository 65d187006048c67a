// Relations in plain words, for writers. They are keyed by DISRPT class, so they serve every inventory.
import { type ClassifiedLabel, getLabelClass } from './labels';
import type { Nuclearity } from './types';

/** Writer mode shows no label below this confidence. docs/evaluation.md has its coverage and precision. */
export const MIN_WRITER_CONFIDENCE = 0.7;

/** Each plain label says what the text after a boundary is to the text before it. */
const PLAIN_DEFINITIONS = {
  addition: 'adds another point',
  alternative: 'offers an alternative',
  answer: 'answers the question or problem before it',
  background: 'gives background',
  'cause and effect': 'is a cause or an effect of what comes before',
  comment: 'comments on what comes before',
  conclusion: 'is what the text before it argues for',
  condition: 'says on what condition that holds',
  contrast: 'goes against what comes before',
  detail: 'adds detail',
  how: 'says how that is done',
  'if so': 'holds on the condition before it',
  'in that way': 'is done in the way described before it',
  'main point': 'is what the text before it leads up to',
  next: 'happens next',
  purpose: 'says what that is for',
  question: 'asks what the text before it answers',
  reason: 'says why',
  reported: 'is what someone says or thinks',
  restatement: 'says it again in other words',
  result: 'follows from what comes before',
  source: 'says who says or thinks that',
  support: 'backs up what comes before',
  'to that end': 'serves the aim before it',
  'what happens': 'happens at the time or in the setting before it',
  when: 'gives the time or setting',
};

export type PlainLabel = keyof typeof PLAIN_DEFINITIONS;

/** By whether the second span is the satellite, the nucleus, or one of several nuclei. */
type DirectedLabels = Readonly<Partial<Record<Nuclearity, PlainLabel>>>;

const createUndirected = (label: PlainLabel): DirectedLabels => ({ NS: label, SN: label, NN: label });

const LABELS_BY_CLASS: Readonly<Partial<Record<string, DirectedLabels>>> = {
  alternation: createUndirected('alternative'),
  attribution: { NS: 'source', SN: 'reported' },
  causal: createUndirected('cause and effect'),
  comment: { NS: 'comment', SN: 'main point' },
  concession: createUndirected('contrast'),
  condition: { NS: 'condition', SN: 'if so' },
  conjunction: createUndirected('addition'),
  contrast: createUndirected('contrast'),
  elaboration: { NS: 'detail', SN: 'main point' },
  explanation: { NS: 'support', SN: 'conclusion' },
  frame: { NS: 'background', SN: 'main point' },
  mode: { NS: 'how', SN: 'in that way' },
  organization: { SN: 'main point' },
  purpose: { NS: 'purpose', SN: 'to that end' },
  query: { NS: 'question', SN: 'answer', NN: 'answer' },
  reformulation: createUndirected('restatement'),
  temporal: { NS: 'when', SN: 'what happens', NN: 'next' },
};

/** The causal class has no direction, so the last word of the relation's name gives it. */
const CAUSAL_LABELS: Readonly<Partial<Record<string, DirectedLabels>>> = {
  cause: { NS: 'reason', SN: 'result' },
  result: { NS: 'result', SN: 'reason' },
};

/** Returns undefined for same-unit, and for a relation without a DISRPT class. */
export function getPlainLabel(label: ClassifiedLabel): PlainLabel | undefined {
  const disrptClass = getLabelClass(label) ?? '';
  const satelliteRole = /(?<=^|-)(?:cause|result)$/.exec(label.relation)?.[0] ?? '';
  const causalLabel = disrptClass === 'causal' ? CAUSAL_LABELS[satelliteRole]?.[label.nuclearity] : undefined;
  return causalLabel ?? LABELS_BY_CLASS[disrptClass]?.[label.nuclearity];
}

/** Like `getPlainLabel`, but describes the satellite on either side, since a diagram draws the label on its arc. */
export function getPlainArcLabel(label: ClassifiedLabel): PlainLabel | undefined {
  return getPlainLabel(label.nuclearity === 'SN' ? { ...label, nuclearity: 'NS' } : label);
}

/** Returns the label that writer mode shows for a node, if any. */
export function getWriterLabel(label: ClassifiedLabel, confidence: number): PlainLabel | undefined {
  return confidence >= MIN_WRITER_CONFIDENCE ? getPlainLabel(label) : undefined;
}

/** Returns a verb phrase whose subject is the text after the boundary. */
export function getPlainDefinition(label: PlainLabel): string {
  return PLAIN_DEFINITIONS[label];
}
