import { least } from 'd3-array';
import type { ConnectiveLexicon } from '../../../server/src/engines/linear/connective-lexicon';
import {
  type ArgumentPair,
  type ConnectiveLink,
  listCandidateLinks,
} from '../../../server/src/engines/linear/senses/arguments';
import {
  type Connective,
  type ConnectiveCandidate,
  findContainingEdu,
  isEduInitial,
} from '../../../server/src/engines/linear/senses/connectives';
import { getTokenAt } from '../../../server/src/engines/linear/syntax/token';
import { isWord } from '../../../server/src/engines/linear/token-span';
import { createWordSet } from '../../../server/src/text/word-set';

// Syntactic rules that identify connectives and their arguments, for languages with little annotated data.

const ARGUMENT_DEPRELS = new Set(['nsubj', 'nsubj:pass', 'obj', 'iobj', 'expl', 'det', 'nmod', 'amod']);
const COMPLEMENT_DEPRELS = new Set(['ccomp', 'csubj', 'acl:relcl']);
const COMPLEMENTISERS = createWordSet('que se como de ki');

/** Whether `candidate` ends a non-final clause, as a converb or postposition does. */
function isClauseFinal(candidate: ConnectiveCandidate): boolean {
  const { tree, tokens } = candidate;
  const edu = findContainingEdu(candidate);
  const verb = tokens[0].tag.linkingSuffix
    ? tokens[0]
    : getTokenAt(tree.sentence.tokens, tokens[0].index - 1);
  const followsVerb = !!verb && (verb.tag.isVerb || verb === tokens[0]);
  return followsVerb && edu !== tree.edus.at(-1) && edu?.tokens.findLast(isWord) === tokens.at(-1);
}

/** A comma-delimited candidate is treated as an adverbial, regardless of its predicted deprel. */
function isCommaDelimited(candidate: ConnectiveCandidate): boolean {
  const { tree, tokens } = candidate;
  const isComma = (index: number) => getTokenAt(tree.sentence.tokens, index)?.lexeme.word.text === ',';
  return (
    !tokens[0].tag.linkingSuffix &&
    isComma(tokens[0].index + tokens.length) &&
    (isEduInitial(candidate) || isComma(tokens[0].index - 1))
  );
}

/** Matches phrases such as "de modo que", which parsers misanalyse as a noun with a relative clause. */
export function isMultiwordConjunction(phrase: readonly string[]): boolean {
  return phrase.length > 2 && phrase.at(-1) === 'que';
}

/** Detects a fronted subordinate clause, which parsers often misanalyse as the main clause. */
function isFronted({ tree, tokens, headPhrase }: ConnectiveCandidate): boolean {
  const [firstEdu] = tree.edus;
  const isSentenceInitialMarker =
    headPhrase.head.deprel.text === 'mark' && firstEdu.getTokenFromFirstWord(0) === tokens[0];
  return isSentenceInitialMarker && tree.edus.length > 1 && firstEdu.lastToken.lexeme.word.text === ',';
}

/** A subordinator that starts a sentence-internal EDU is a connective, unless it can be a complementiser. */
function isEduInitialSubordinator(candidate: ConnectiveCandidate): boolean {
  const [{ tag, lexeme, index }] = candidate.tokens;
  return (
    tag.pos.text === 'SCONJ' && index > 0 && !COMPLEMENTISERS.has(lexeme.word.text) && isEduInitial(candidate)
  );
}

export function isClauseConnective(candidate: ConnectiveCandidate): boolean {
  const { tokens, headPhrase } = candidate;
  if (isClauseFinal(candidate) || isEduInitialSubordinator(candidate)) return true;
  if (isCommaDelimited(candidate) || (isMultiwordConjunction(candidate.words) && isEduInitial(candidate))) {
    return true;
  }
  const deprel = headPhrase.head.deprel.text;
  const governor = headPhrase.parent;
  if (tokens[0].tag.linkingSuffix || !governor || ARGUMENT_DEPRELS.has(deprel)) return false;
  const governorDeprel = governor.head.deprel.text;
  if (deprel === 'cc') {
    return (governor.isClause && governorDeprel === 'conj') || isEduInitial(candidate);
  }
  if (deprel === 'mark' || deprel === 'case') {
    const introducesClause = isEduInitial(candidate)
      ? !COMPLEMENT_DEPRELS.has(governorDeprel)
      : deprel === 'mark' && (governorDeprel === 'advcl' || candidate.usualSense.text.includes('Purpose'));
    return introducesClause && governor.isClause && (!!governor.parent || isFronted(candidate));
  }
  return isEduInitial(candidate) && governor.isClause;
}

/**
 * Whether `candidate` is the first part of a pair, such as "hem … hem", whose second part starts the next
 * EDU.
 */
export function isFirstOfPairedConnective(
  candidate: ConnectiveCandidate,
  { pairs }: ConnectiveLexicon,
): boolean {
  const { tree, phrase } = candidate;
  const nextEdu = tree.edus.at(tree.edus.findIndex((edu) => edu === findContainingEdu(candidate)) + 1);
  const matchesNextEdu = (word: string, offset: number) =>
    nextEdu?.getTokenFromFirstWord(offset)?.lexeme.word.text === word;
  return pairs.some(({ first, second }) => first === phrase.text && second.split(' ').every(matchesNextEdu));
}

/**
 * Corrects the deprel of words such as "quando", which subordinate a clause but are annotated as `advmod`.
 */
function getConnectiveDeprel(candidate: ConnectiveCandidate): string {
  if (isCommaDelimited(candidate)) return 'advmod';
  const { head, parent } = candidate.headPhrase;
  const startsAdverbialClause = isEduInitial(candidate) && parent?.head.deprel.text === 'advcl';
  return head.deprel.text === 'advmod' && startsAdverbialClause ? 'mark' : head.deprel.text;
}

/** Selects the two arguments of `connective` from `argumentPairs`. */
export function selectArgumentsByRule(
  connective: Connective,
  argumentPairs: readonly ArgumentPair[],
): ConnectiveLink | undefined {
  const { anchor } = connective;
  const links = listCandidateLinks(connective, argumentPairs);
  const edu = findContainingEdu(anchor);
  if (isClauseFinal(anchor)) {
    return links.find(
      ({ arg2, argumentPair }) => arg2 === argumentPair.left && arg2.lastToken === edu?.lastToken,
    );
  }
  const selectShortest = (candidates: readonly ConnectiveLink[]) =>
    least(candidates, ({ arg2 }) => arg2.tokens.length);
  const deprel = getConnectiveDeprel(anchor);
  const treeLinks = links.filter(({ argumentPair }) => argumentPair.relation);
  const isSubordinator = deprel === 'mark' || deprel === 'case';
  if ((isSubordinator || deprel === 'cc') && !isEduInitial(anchor)) {
    return links.find(({ argumentPair }) => !argumentPair.relation);
  }
  const governorLinks = isSubordinator
    ? treeLinks.filter(({ arg1 }) => arg1.has(anchor.headPhrase.parent?.head.head))
    : [];
  const linksToPrecedingSpan = ({ arg2, argumentPair }: ConnectiveLink) =>
    arg2 === argumentPair.right &&
    (arg2.firstToken === edu?.firstToken || (arg2 === arg2.sentence.fullSpan && !isSubordinator));
  const frontedLinks = isFronted(anchor)
    ? treeLinks.filter(({ arg2, argumentPair }) => arg2 === argumentPair.left)
    : [];
  return (
    selectShortest(governorLinks) ??
    selectShortest(frontedLinks) ??
    selectShortest(treeLinks.filter(linksToPrecedingSpan))
  );
}
