// Removes corpus text from an adaptation before it is shared. Predictions are unchanged.
import { type Adaptation, getStageParameters } from '../../engines/linear/adaptation';
import type { LinearEngineModel } from '../../engines/linear/model';
import { hashFunctionWord } from '../../engines/linear/syntax/shallow-tagger';
import { createClassifier } from '../../ml/classifier-factory';
import type { DecisionTree } from '../../ml/decision-tree';
import type { ResidualModel } from '../../ml/residual-classifier';
import { stripNuclearity } from './label-inventory';

/** Removes the corpus's words from `adaptation`, except for those that `listPlainTextTerms` returns. */
export function redactAdaptation(adaptation: Adaptation): Adaptation {
  const { syntax, adjustments } = adaptation;
  return {
    ...adaptation,
    // For a small corpus, the function words in frequency order reveal its text.
    syntax: syntax && {
      ...syntax,
      functionWords: syntax.functionWords.map(hashFunctionWord).sort((a, b) => a - b),
    },
    adjustments: Object.fromEntries(
      Object.entries(adjustments).map(([stage, model]) => [stage, redactResidualModel(model)]),
    ),
    // Fingerprints would allow testing whether a document is in the training set.
    trainedOn: [],
  };
}

function redactResidualModel({ inventory, learnt }: ResidualModel): ResidualModel {
  return { inventory, learnt: 'cells' in learnt ? learnt : redactTree(learnt) };
}

/** `question` quotes corpus words, and is used only in hovers. */
function redactTree(tree: DecisionTree): DecisionTree {
  if ('counts' in tree) return tree;
  const { feature, yes, no } = tree;
  return { feature, question: `feature ${feature} is present`, yes: redactTree(yes), no: redactTree(no) };
}

/** The labels and connectives that `adaptation` learned from its corpus, which inference needs as plain text. */
export function listPlainTextTerms(
  adaptation: Adaptation,
  bundledModel: LinearEngineModel | undefined,
): string[] {
  const { adjustments, newConnectives, implicitConnectives } = adaptation;
  const labels = (['relations', 'marked', 'unmarked'] as const).flatMap((stage) => {
    const baseClassifier =
      bundledModel && createClassifier(getStageParameters(bundledModel.discourse, stage));
    const getName = (label: string) => stripNuclearity(stage, label);
    const bundledNames = new Set(baseClassifier?.labels.map(({ text }) => getName(text)));
    return (adjustments[stage]?.inventory.labels ?? [])
      .map(getName)
      .filter((name) => !bundledNames.has(name));
  });
  const bundledPhrases = new Set(bundledModel?.discourse.senses.lexicon.phrases.map(({ phrase }) => phrase));
  const connectives = [
    ...newConnectives.phrases.map(({ phrase }) => phrase),
    ...newConnectives.pairs.flatMap(({ first, second }) => [first, second]),
    ...Object.values(implicitConnectives).flatMap((byContext = {}) => Object.values(byContext)),
  ].filter((phrase) => !bundledPhrases.has(phrase));
  return [...new Set([...labels, ...connectives])].filter(Boolean).sort();
}
