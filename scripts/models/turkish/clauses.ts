import { parseRstLabel } from '../../../server/src/discourse/labels';
import type { StructureScorer } from '../../../server/src/engines/linear/rst/paragraph-parser';
import type { RstNode } from '../../../server/src/engines/linear/rst/rst-node';
import type { BoundaryCandidate } from '../../../server/src/engines/linear/rst/segmenter';
import { getTokenAt, type Sentence, type Token } from '../../../server/src/engines/linear/syntax/token';
import { isWord } from '../../../server/src/engines/linear/token-span';
import { createWordSet } from '../../../server/src/text/word-set';
import { createCertainPrediction, UNKNOWN_LABEL } from '../../../server/src/training/gold-oracle';

// Rule-based segmentation, because Turkish has no EDU corpus. Clauses are predicate-final, so their ends are
// more reliable than their starts: an EDU extends from one clause end to the next. Relative clauses and
// nominalised complements are embedded, and are not EDUs.

/** Words that turn the preceding non-finite verb into an adverbial clause. */
const SUBORDINATORS = createWordSet(`
  için üzere amacıyla nedeniyle dolayı rağmen karşın halde gibi kadar dek beri sonra önce zaman vakit sırada
  takdirde sürece yerine üzerine`);
/** Enclitic particles, which attach to the preceding clause. */
const PARTICLES = createWordSet('da de bile dahi ki diye mı mi mu mü ise iken');
const LINKING_PARTICLES = createWordSet('ki diye ise iken');
const SPEECH_VERBS = createWordSet('de söyle sor belirt ekle konuş yaz düşün bağır inan bil san kullan');
const MANNER_SUFFIXES = createWordSet('-ArAk -mAdAn -cAsInA');
const CLAUSE_DEPRELS = createWordSet('root conj parataxis advcl ccomp');
const CLOSING_PUNCTUATION = /^(?:[,;:.…”')\]]|[?!]+)$/;
const FINITE_TAG = / (?:Pres|Past|Fut|Pred)\b/;

const getWordForm = (token: Token | undefined) => token?.lexeme.word.text ?? '';

/** A quoted sentence counts as a clause even without a verb, regardless of its parse. */
function endsQuotation({ index }: Token, sentence: Sentence): boolean {
  return (
    /^[,.?!…]$/.test(getWordForm(getTokenAt(sentence, index + 1))) &&
    getWordForm(getTokenAt(sentence, index + 2)) === '”'
  );
}

function isFinitePredicate(token: Token, sentence: Sentence): boolean {
  if (FINITE_TAG.test(token.tag.text) || endsQuotation(token, sentence)) return true;
  const hasSubject = sentence.some(({ head, deprel }) => head === token && deprel.text === 'nsubj');
  return (
    token.deprel.text === 'root' || (hasSubject && !token.tag.isVerb && CLAUSE_DEPRELS.has(token.deprel.text))
  );
}

function isSubordinate(token: Token, sentence: Sentence): boolean {
  const next = getTokenAt(sentence, token.index + 1);
  if (!token.tag.linkingSuffix) {
    return token.tag.isVerb && !FINITE_TAG.test(token.tag.text) && SUBORDINATORS.has(getWordForm(next));
  }
  // "olarak" usually means "as", and a repeated verb is one predicate, as in "gelip gelmediği".
  const isSeparatePredicate =
    getWordForm(token) !== 'olarak' && next?.lexeme.stem.text !== token.lexeme.stem.text;
  // A manner converb without dependents is an adverb, as in "gülerek".
  const isAlone = token.index === 0 || !isWord(sentence[token.index - 1]);
  return isSeparatePredicate && !(isAlone && MANNER_SUFFIXES.has(token.tag.linkingSuffix.text));
}

/** Maps the exclusive end index of each non-final clause, including enclitics, to its predicate. */
function findClauseEnds(sentence: Sentence): Map<number, Token> {
  const predicatesByEnd = new Map<number, Token>();
  const predicates = sentence.filter(
    (token) => isWord(token) && (isSubordinate(token, sentence) || isFinitePredicate(token, sentence)),
  );
  for (const predicate of predicates) {
    let end = predicate.index + 1;
    const getCurrentToken = () => getTokenAt(sentence, end);
    if (predicate.tag.isVerb && SUBORDINATORS.has(getWordForm(getCurrentToken()))) end++;
    while (
      getCurrentToken()?.tag.pos.text === 'AUX' ||
      PARTICLES.has(getWordForm(getCurrentToken())) ||
      CLOSING_PUNCTUATION.test(getWordForm(getCurrentToken()))
    ) {
      end++;
    }
    // A finite verb without a following boundary marker is part of a compound, or has postposed dependents.
    const isSignalled =
      !isWord(sentence[end - 1]) ||
      /CONJ/.test(getCurrentToken()?.tag.text ?? '') ||
      LINKING_PARTICLES.has(getWordForm(sentence[end - 1]));
    const nextPredicate = predicates.find(({ index }) => index >= end);
    // Directly before another verb, -Ip forms a serial verb construction, as in "alıp gitti".
    const isSerial =
      predicate.tag.linkingSuffix?.text === '-Ip' && nextPredicate?.index === predicate.index + 1;
    const endsClause = isSubordinate(predicate, sentence) ? !isSerial : isSignalled;
    if (nextPredicate && endsClause && !predicatesByEnd.has(end)) predicatesByEnd.set(end, predicate);
  }
  return predicatesByEnd;
}

/** The strength of the boundary before `next`, from 0 to 3. Weaker boundaries are reduced first. */
function getBoundaryStrength({ last }: RstNode, next: RstNode): number {
  const { tokens } = last.sentence;
  const predicate = findClauseEnds(tokens).get(last.lastToken.index + 1);
  if (isReportingClause(next)) return 3;
  if (/[;:]/.test(getWordForm(last.lastToken))) return 2;
  return predicate && isSubordinate(predicate, tokens) ? 0 : 1;
}

/** Whether the node starts with a reporting clause, such as "she said". */
function isReportingClause({ first }: RstNode): boolean {
  // The subject may follow the verb, as in "dedi annem".
  const predicate = first.tokens.findLast((token) => token.tag.isVerb);
  const previousWord = getWordForm(getTokenAt(first.sentence.tokens, first.firstToken.index - 1));
  return (
    SPEECH_VERBS.has(predicate?.lexeme.stem.text ?? '') &&
    (first.tokens.filter(isWord).length <= 2 || previousWord === '”' || previousWord === 'diye')
  );
}

const [TRAILING_ATTRIBUTION, LEADING_ATTRIBUTION, ELABORATION, CONJUNCTION] = [
  'NS attribution',
  'SN attribution',
  'NS elaboration',
  'NN conjunction',
].map(parseRstLabel);

/** Segments and parses by the rules above. Its labels are fallbacks for relations without a connective. */
export const TURKISH_CLAUSE_SCORER: StructureScorer = {
  predictBoundaryProbability: ({ tokens, index }: BoundaryCandidate) => +findClauseEnds(tokens).has(index),
  shouldReduce({ before, middle, next }) {
    const leftStrength = getBoundaryStrength(before, middle);
    return leftStrength === 0 || leftStrength < getBoundaryStrength(middle, next);
  },
  predict({ left, right }) {
    if (left.last.sentence !== right.first.sentence) return createCertainPrediction(UNKNOWN_LABEL);
    const isSpeech = left.last.tokens.some(
      ({ lexeme, tag }) => tag.isVerb && SPEECH_VERBS.has(lexeme.stem.text),
    );
    const lastWord = getWordForm(left.last.tokens.findLast(isWord));
    if (isSpeech && (lastWord === 'ki' || getWordForm(left.last.lastToken) === ':')) {
      return createCertainPrediction(LEADING_ATTRIBUTION);
    }
    if (isReportingClause(right)) return createCertainPrediction(TRAILING_ATTRIBUTION);
    return createCertainPrediction(getWordForm(left.last.lastToken) === ':' ? ELABORATION : CONJUNCTION);
  },
};
