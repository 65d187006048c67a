import { getDisrptClass } from '../../../server/src/discourse/labels';
import type { AnnotatedDocument, PdtbRelation } from '../../../server/src/discourse/types';
import type { ArgumentPair } from '../../../server/src/engines/linear/senses/arguments';
import { type ParsedDocument, parseDocumentStructure } from '../../../server/src/training/parsed-document';
import type { ProjectedArticle } from '../labelling/projection';
import { inferNuclearity, labelByRule, type RuleLabel } from '../labelling/relation-rules';
import type { SenseDeriver } from '../labelling/sense-deriver';
import { TURKISH_CLAUSE_SCORER } from './clauses';

const MULTINUCLEAR = /Conjunction|Disjunction|Contrast|Precedence|Correction/;

/** Turkish relations are DISRPT classes, because a sense does not determine a finer-grained relation. */
function mapSenseToRelation(pdtbRelation: PdtbRelation): RuleLabel | undefined {
  const senseName = pdtbRelation.sense ?? pdtbRelation.type;
  // Degree is under Comparison, which would map it to concession, but it expresses manner.
  const relation = senseName.endsWith('Degree') ? 'mode' : getDisrptClass(senseName);
  if (!relation) return undefined;
  if (pdtbRelation.type === 'Hypophora') return { relation, nuclearity: 'SN' };
  return { relation, nuclearity: MULTINUCLEAR.test(senseName) ? 'NN' : inferNuclearity(pdtbRelation) };
}

/** Whether a clause negated with "değil" is followed by an affirmative clause. */
function isCorrectionPair({ left, right }: ArgumentPair): boolean {
  const endsWithNegation = ({ tokens }: ArgumentPair['left']) =>
    tokens.slice(-2).some(({ lexeme }) => lexeme.word.text.startsWith('değil'));
  return (
    left.sentence === right.sentence &&
    endsWithNegation(left) &&
    !endsWithNegation(right) &&
    !right.headPhrase.isNegated
  );
}

/** Labels EDUs, relations and senses by rule and, if `article` is given, by projection from English. */
export function labelTurkishByRule(
  document: ParsedDocument,
  deriver: SenseDeriver,
  article?: ProjectedArticle,
): AnnotatedDocument {
  const structuredDocument = parseDocumentStructure(document, TURKISH_CLAUSE_SCORER);
  const derivedSenses = deriver.deriveSenses(structuredDocument, TURKISH_CLAUSE_SCORER, {
    getLikelyClasses: (argumentPair, paragraphIndex) =>
      article?.evidence.getLikelyClasses(argumentPair, paragraphIndex) ?? [],
    getNonExplicitLabel: (argumentPair, paragraphIndex) =>
      isCorrectionPair(argumentPair)
        ? 'Expansion.Correction'
        : article?.evidence.getNonExplicitLabel(argumentPair, paragraphIndex),
  });
  return labelByRule(structuredDocument, derivedSenses, {
    labelFromSense: mapSenseToRelation,
    labelIntraSentential: (treeLabel, senseLabel) =>
      treeLabel.relation === 'attribution' ? treeLabel : (senseLabel ?? treeLabel),
    labelInterSentential(_, { first }, paragraphIndex) {
      const projected = first.firstToken.start === 0 ? article?.getRelationBefore(paragraphIndex) : undefined;
      return projected?.class ? { ...projected, relation: projected.class } : undefined;
    },
  });
}
