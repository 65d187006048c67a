import {
  type DependencyParserState,
  LEFT_ARC,
  parseDependencies,
  RIGHT_ARC,
  TRANSITIONS,
} from '../../../server/src/engines/linear/syntax/dependency-parser';
import {
  DEPREL_FEATURES,
  QUICK_TRANSITION_FEATURES,
  TRANSITION_FEATURES,
} from '../../../server/src/engines/linear/syntax/parser-features';
import type { TreebankSyntaxModel } from '../../../server/src/engines/linear/syntax/syntax-analyzer';
import { CascadeTrainer, QuickModelTrainer } from '../../../server/src/ml/cascade';
import { argmax, createLabelSet } from '../../../server/src/ml/classifier';
import { createTerm } from '../../../server/src/ml/features/term';
import { createSeededRandom, iterateEpochs } from '../../../server/src/ml/random';
import type { MaxEntSettings } from '../../../server/src/ml/trainers/maxent';
import { combineWithGold, type GoldSentence, type ModelParsedSentence } from './gold-sentences';
import { type NetworkSettings, NetworkTrainer } from './network';

const EPOCH_COUNT = 2;
const TRANSITION_SETTINGS: NetworkSettings = { width: 60, bits: 20 };
const QUICK_TRANSITION_SETTINGS = { bits: 21 };
const DEPREL_SETTINGS: MaxEntSettings = {
  epochs: EPOCH_COUNT,
  learningRate: 0.15,
  damping: 0.5,
  dropout: 0,
  bits: 19,
};
/** After `warmUpFraction` of training, the parser follows its own prediction with this `probability`. */
const EXPLORATION = { probability: 0.9, warmUpFraction: 0.15 };

/** Trains the dependency parser with a dynamic oracle. Uses the tags currently assigned to the tokens. */
export function trainParser(
  gold: readonly GoldSentence[],
  modelParsed: readonly ModelParsedSentence[],
): Pick<TreebankSyntaxModel, 'moves' | 'roles'> {
  const random = createSeededRandom(1);
  const quickTrainer = new QuickModelTrainer(createLabelSet(TRANSITIONS), QUICK_TRANSITION_SETTINGS, random);
  const networkTrainer = new NetworkTrainer(TRANSITIONS.length, TRANSITION_SETTINGS, random);
  const deprelSet = createLabelSet(
    gold.flatMap(({ deprels }) => deprels.filter((deprel) => deprel !== 'root')),
  );
  const deprelTerms = deprelSet.labels.map(createTerm);
  const deprelTrainer = new CascadeTrainer(DEPREL_FEATURES, deprelSet, DEPREL_SETTINGS, random);
  const sentences = combineWithGold(gold, modelParsed);
  let progress = 0;
  for (const [{ tokens, heads, deprels }] of iterateEpochs(sentences, EPOCH_COUNT, random)) {
    networkTrainer.learningRateScale = Math.min(1, 2 * (1 - progress));
    parseDependencies(tokens, {
      predictTransition(state, allowed) {
        const correct = findMinCostTransitions(state, allowed, heads);
        let probabilities = quickTrainer.trainStep(
          QUICK_TRANSITION_FEATURES.extract(state),
          correct,
          allowed,
        );
        if (!quickTrainer.wasConfident) {
          probabilities = networkTrainer.trainStep(TRANSITION_FEATURES.extract(state), correct, allowed);
        }
        const isExploring = progress > EXPLORATION.warmUpFraction && random() < EXPLORATION.probability;
        const mask = isExploring ? allowed : allowed.map((_, transition) => correct.includes(transition));
        return argmax(probabilities, mask);
      },
      predictDeprel(arc) {
        const features = DEPREL_FEATURES.full.extract(arc);
        const { index } = arc.dependent.token;
        if (!deprels || heads[index] !== arc.head.token.index) {
          return deprelTerms[deprelTrainer.predict(features)];
        }
        return deprelTerms[
          argmax(deprelTrainer.trainStep(features, [deprelSet.labels.indexOf(deprels[index])]))
        ];
      },
    });
    progress += 1 / (EPOCH_COUNT * sentences.length);
  }
  return {
    moves: { quick: quickTrainer.exportWeights(), full: networkTrainer.exportWeights() },
    roles: deprelTrainer.exportWeights(),
  };
}

/** The transitions that make the fewest gold arcs unreachable: Goldberg and Nivre's arc-hybrid dynamic oracle. */
export function findMinCostTransitions(
  state: DependencyParserState,
  allowed: readonly boolean[],
  heads: readonly number[],
): number[] {
  const { bufferIndex } = state;
  const stack = state.stack.map(({ token }) => token.index);
  const top = stack[stack.length - 1];
  const second = stack.at(-2);
  let bufferDependentCount = 0;
  for (let index = bufferIndex; index < heads.length; index++) {
    if (heads[index] === top) bufferDependentCount++;
  }
  const isHeadInBuffer = heads[top] >= bufferIndex || (heads[top] < 0 && stack.length === 1);

  const costs = allowed.map((isAllowed, transition) => {
    if (!isAllowed) return Infinity;
    if (transition === RIGHT_ARC) return bufferDependentCount + +isHeadInBuffer;
    if (transition === LEFT_ARC) {
      return (
        bufferDependentCount + +(heads[top] !== bufferIndex && (isHeadInBuffer || heads[top] === second))
      );
    }
    const nextHead = heads[bufferIndex];
    const isHeadBelowTop = nextHead < 0 || (nextHead !== top && stack.includes(nextHead));
    return stack.filter((index) => heads[index] === bufferIndex).length + +isHeadBelowTop;
  });
  const minCost = Math.min(...costs);
  return [...costs.keys()].filter((transition) => costs[transition] === minCost);
}
