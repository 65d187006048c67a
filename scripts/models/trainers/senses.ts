import type { ConnectiveLexicon } from '../../../server/src/engines/linear/connective-lexicon';
import {
  CONNECTIVE_LEXEME_FEATURES,
  createNonExplicitMasks,
} from '../../../server/src/engines/linear/senses/sense-features';
import type { SenseModel } from '../../../server/src/engines/linear/senses/sense-parser';
import { IDENTITY_CALIBRATION } from '../../../server/src/ml/calibration';
import { BINARY_LABELS, type LabelSet } from '../../../server/src/ml/classifier';
import { createTerm } from '../../../server/src/ml/features/term';
import type { LinearWeights } from '../../../server/src/ml/linear-model';
import {
  collectLabelSet,
  createExample,
  dropRareLabels,
  type LabelledExample,
  trainMaxEnt,
} from '../../../server/src/ml/trainers/examples';
import { selectImplicitConnectives } from '../../../server/src/training/implicit-connectives';
import { getSenseLabelGroups } from '../../../server/src/training/label-groups';
import type { SenseExamples } from '../../../server/src/training/sense-examples';
import {
  CONNECTIVE_SETTINGS,
  EXPLICIT_SENSE_SETTINGS,
  LINK_SETTINGS,
  NON_EXPLICIT_SENSE_SETTINGS,
} from '../../../server/src/training/settings';
import { resolveMaxEntSettings, type TrainingInitialization } from './initialization';

/** Rarer senses are annotation errors, or have too few examples to learn. */
const MIN_SENSE_COUNT = 5;
/** The number of examples generated for each lexicon entry. */
const LEXICON_ENTRY_WEIGHT = 3;

/** The weights of the explicit (`marked`) and non-explicit (`unmarked`) sense classifiers. */
export interface SenseWeights {
  readonly marked: LinearWeights;
  readonly unmarked: LinearWeights;
}

export function trainSenses(
  examples: readonly SenseExamples[],
  lexicon: ConnectiveLexicon,
  initialization: TrainingInitialization<SenseWeights> = {},
): SenseModel & SenseWeights {
  const { initialWeights } = initialization;
  const connectives = examples.flatMap((document) => document.connectives);
  const explicit = selectLearnable(
    examples.flatMap((document) => document.marked),
    initialWeights?.marked,
  );
  const nonExplicit = selectLearnable(
    examples.flatMap((document) => document.unmarked),
    initialWeights?.unmarked,
  );
  const masks = createNonExplicitMasks(nonExplicit.labelSet.labels);
  return {
    lexicon,
    connectives: trainMaxEnt(connectives, collectLabelSet(connectives), CONNECTIVE_SETTINGS),
    links: trainMaxEnt(
      examples.flatMap(({ links }) => links),
      BINARY_LABELS,
      LINK_SETTINGS,
    ),
    marked: trainMaxEnt(
      addLexiconExamples(explicit.examples, lexicon),
      explicit.labelSet,
      resolveMaxEntSettings({ initialWeights }, EXPLICIT_SENSE_SETTINGS),
      initialWeights?.marked,
    ),
    unmarked: trainMaxEnt(
      nonExplicit.examples.map((example) => ({ ...example, allowed: masks[example.choice] })),
      nonExplicit.labelSet,
      resolveMaxEntSettings(initialization, NON_EXPLICIT_SENSE_SETTINGS),
      initialWeights?.unmarked,
    ),
    implicitConnectives: selectImplicitConnectives(examples.flatMap(({ insertions }) => insertions)),
    calibration: IDENTITY_CALIBRATION,
  };
}

/** Keeps the examples whose label is in `fixedLabelSet` or, without one, is frequent enough. */
function selectLearnable<E extends LabelledExample>(
  examples: readonly E[],
  fixedLabelSet: LabelSet | undefined,
) {
  const labelSet =
    fixedLabelSet ?? collectLabelSet(dropRareLabels(examples, MIN_SENSE_COUNT), getSenseLabelGroups);
  return { labelSet, examples: examples.filter(({ label }) => labelSet.labels.includes(label)) };
}

/** Adds examples for each lexicon entry, so that a connective absent from the corpus gets its default sense. */
function addLexiconExamples(
  examples: readonly LabelledExample[],
  { phrases }: ConnectiveLexicon,
): LabelledExample[] {
  const senses = new Set(examples.map(({ label }) => label));
  const lexiconExamples = phrases
    .filter(({ usualSense }) => senses.has(usualSense))
    .map(({ phrase, usualSense }) =>
      createExample(
        CONNECTIVE_LEXEME_FEATURES.extract({
          phrase: createTerm(phrase),
          usualSense: createTerm(usualSense),
        }),
        usualSense,
      ),
    );
  return [...examples, ...new Array<LabelledExample[]>(LEXICON_ENTRY_WEIGHT).fill(lexiconExamples).flat()];
}
