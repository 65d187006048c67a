import type { AnnotatedDocument, PdtbRelation } from '../../../server/src/discourse/types';
import type { LexiconIndex } from '../../../server/src/engines/linear/connective-lexicon';
import type {
  LinearStructureScorer,
  StructureScorer,
} from '../../../server/src/engines/linear/rst/paragraph-parser';
import type { BoundaryCandidate } from '../../../server/src/engines/linear/rst/segmenter';
import { getTokenAt } from '../../../server/src/engines/linear/syntax/token';
import { UNKNOWN_LABEL } from '../../../server/src/training/gold-oracle';
import { type ParsedDocument, parseDocumentStructure } from '../../../server/src/training/parsed-document';
import { isMultiwordConjunction } from '../labelling/connective-rules';
import { inferNuclearity, labelByRule, type RuleLabel } from '../labelling/relation-rules';
import type { SenseDeriver } from '../labelling/sense-deriver';

/** Senses that determine a CSTNews relation, keyed by the last level of the sense path. */
const RELATIONS_BY_SENSE: Readonly<Partial<Record<string, string>>> = {
  'Arg1-as-denier': 'concession',
  'Arg2-as-denier': 'concession',
  'Arg2-as-cond': 'condition',
  'Arg2-as-negcond': 'condition',
  'Arg2-as-goal': 'purpose',
  Contrast: 'contrast',
  Reason: 'explanation',
  Result: 'non-volitional-result',
  Synchronous: 'circumstance',
};

function mapSenseToRelation(pdtbRelation: PdtbRelation): RuleLabel | undefined {
  if (pdtbRelation.type === 'Hypophora') return { relation: 'solutionhood', nuclearity: 'SN' };
  const relation = RELATIONS_BY_SENSE[pdtbRelation.sense?.split('.').at(-1) ?? ''];
  return relation
    ? { relation, nuclearity: relation === 'contrast' ? 'NN' : inferNuclearity(pdtbRelation) }
    : undefined;
}

/** CSTNews segments only 60% of purpose clauses, and has too few multiword conjunctions to learn from. */
function startsAdverbialClause({ tokens, index }: BoundaryCandidate, lexicon: LexiconIndex): boolean {
  const entry = lexicon.findEntriesAt(tokens, index).at(0);
  const previousToken = tokens[index - 1];
  if (!entry || previousToken.deprel.text === 'cc' || previousToken.deprel.text === 'mark') return false;
  const { deprel, head } = tokens[index];
  const followsVerb = tokens.slice(0, index).some(({ tag }) => tag.isVerb);
  const precedesInfinitive =
    getTokenAt(tokens, index + entry.words.length)?.tag.text.endsWith('Inf') ?? false;
  const isComplement = previousToken.tag.pos.text === 'ADJ' && head?.head === previousToken;
  const isPurposeClause = entry.usualSense.text.includes('Purpose') && precedesInfinitive && !isComplement;
  const isClauseMarker = deprel.text === 'mark' && head?.deprel.text === 'advcl' && !precedesInfinitive;
  return followsVerb && (isPurposeClause || isMultiwordConjunction(entry.words) || isClauseMarker);
}

function splitsConjunction({ tokens, index, eduStart }: BoundaryCandidate, lexicon: LexiconIndex): boolean {
  return lexicon
    .findEntriesAt(tokens, eduStart)
    .some(({ words }) => isMultiwordConjunction(words) && index < eduStart + words.length);
}

/**
 * Segments with `trainedScorer` and the rules above, and labels the relations and senses that connectives
 * signal.
 */
export function labelPortugueseByRule(
  document: ParsedDocument,
  trainedScorer: LinearStructureScorer,
  deriver: SenseDeriver,
): AnnotatedDocument {
  const { lexicon, shouldReduce, predict } = trainedScorer;
  const scorer: StructureScorer = {
    lexicon,
    shouldReduce,
    predict,
    predictBoundaryProbability(candidate) {
      if (splitsConjunction(candidate, lexicon)) return 0;
      return startsAdverbialClause(candidate, lexicon)
        ? 1
        : trainedScorer.predictBoundaryProbability(candidate);
    },
  };
  const structuredDocument = parseDocumentStructure(document, scorer);
  const derivedSenses = deriver.deriveSenses(structuredDocument, scorer, {
    getLikelyClasses: () => [],
    getNonExplicitLabel: () => undefined,
  });
  return labelByRule(structuredDocument, derivedSenses, {
    labelFromSense: mapSenseToRelation,
    // Training on the scorer's own predictions would reinforce its errors.
    labelIntraSentential: (_, senseLabel) => senseLabel ?? UNKNOWN_LABEL,
    labelInterSentential: () => undefined,
  });
}
