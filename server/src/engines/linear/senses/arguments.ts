import { SAME_UNIT } from '../../../discourse/labels';
import { IN_PARAGRAPH, listRelationNodes } from '../../../discourse/rst-tree';
import {
  bucketizeCount,
  defineContextSubject,
  defineSubject,
  FeatureSet,
} from '../../../ml/features/feature-set';
import { defineTokenSpanSubjects, PAIR_PROPERTIES, type TokenSpanPair } from '../pair-features';
import type { SentenceTree } from '../rst/paragraph-parser';
import type { RelationClassifier } from '../rst/relation-classifier';
import type { RelationPrediction, RstNode } from '../rst/rst-node';
import { isWord, TokenSpan } from '../token-span';
import type { Connective } from './connectives';

/** Two token spans that may be the arguments of a PDTB relation. */
export interface ArgumentPair extends TokenSpanPair {
  /** The index, in the sentence, of the EDU at whose start boundary the sense is displayed. */
  readonly eduIndex: number;
  /** The RST relation between the spans, or undefined if both lie within one EDU. */
  readonly relation: RelationPrediction | undefined;
}

/**
 * Lists the candidate pairs of `current`: with the `previous` sentence, and at each RST relation inside it.
 */
export function listArgumentPairs(
  current: SentenceTree,
  previous: SentenceTree | undefined,
  relations: Pick<RelationClassifier, 'predict'>,
): ArgumentPair[] {
  const { sentence, tree } = current;
  const getTokenSpan = ({ first, last }: RstNode) =>
    new TokenSpan(sentence, sentence.tokens.slice(first.firstToken.index, last.lastToken.index + 1));
  const relationNodes = listRelationNodes(tree);
  const argumentPairs: ArgumentPair[] = [];
  if (previous) {
    const relation = relations.predict({ left: previous.tree, right: tree, level: IN_PARAGRAPH });
    argumentPairs.push({ eduIndex: 0, left: previous.sentence.fullSpan, right: sentence.fullSpan, relation });
  }
  for (const { node, boundary } of relationNodes) {
    if (node.label.relation === SAME_UNIT) continue;
    let [left, right] = [getTokenSpan(node.left), getTokenSpan(node.right)];
    // A discontinuous nucleus continues on the other side of a same-unit boundary.
    for (const { node: sameUnitNode } of relationNodes.filter(
      (other) => other.node.label.relation === SAME_UNIT,
    )) {
      if (sameUnitNode.left.relationNode === node && node.label.nuclearity === 'NS') {
        left = left.merge(getTokenSpan(sameUnitNode.right));
      }
      if (sameUnitNode.right.relationNode === node && node.label.nuclearity === 'SN') {
        right = right.merge(getTokenSpan(sameUnitNode.left));
      }
    }
    argumentPairs.push({ eduIndex: boundary, left, right, relation: node });
  }
  return argumentPairs;
}

/** Creates an argument pair from gold spans, without a surrounding tree. */
export function createGoldArgumentPair(
  { left, right }: TokenSpanPair,
  relations: RelationClassifier,
): ArgumentPair {
  return { eduIndex: 0, left, right, relation: relations.predictPair({ left, right, tokensBetween: 0 }) };
}

/** A connective with one candidate argument pair. */
export interface ConnectiveLink {
  readonly connective: Connective;
  readonly argumentPair: ArgumentPair;
  /** The span that contains the connective. */
  readonly arg2: TokenSpan;
  readonly arg1: TokenSpan;
}

export function linkConnective(
  connective: Connective,
  argumentPair: ArgumentPair,
): ConnectiveLink | undefined {
  const [token] = connective.anchor.tokens;
  if (argumentPair.right.has(token)) {
    return { connective, argumentPair, arg2: argumentPair.right, arg1: argumentPair.left };
  }
  const isInLeft = argumentPair.left.sentence === argumentPair.right.sentence && argumentPair.left.has(token);
  return isInLeft
    ? { connective, argumentPair, arg2: argumentPair.left, arg1: argumentPair.right }
    : undefined;
}

/** Lists the links of `connective` to `argumentPairs`, and to the two parts of its own EDU. */
export function listCandidateLinks(
  connective: Connective,
  argumentPairs: readonly ArgumentPair[],
): ConnectiveLink[] {
  const { tree, tokens } = connective.anchor;
  const eduIndex = tree.edus.findIndex((edu) => edu.has(tokens[0]));
  const before = tree.edus[eduIndex].tokens.filter(({ index }) => index < tokens[0].index);
  const after = tree.edus[eduIndex].tokens.slice(before.length);
  const splitsEdu = before.some(isWord) && after.slice(tokens.length).some(isWord);
  const intraEduPairs = splitsEdu
    ? [
        {
          eduIndex,
          left: new TokenSpan(tree.sentence, before),
          right: new TokenSpan(tree.sentence, after),
          relation: undefined,
        },
      ]
    : [];
  return [...argumentPairs, ...intraEduPairs].flatMap(
    (argumentPair) => linkConnective(connective, argumentPair) ?? [],
  );
}

/**
 * In the templates, `own` is Arg2, `other` is Arg1, and the host is the phrase that the connective depends
 * on.
 */
export const LINK_FEATURES = new FeatureSet<ConnectiveLink>(
  {
    ...defineTokenSpanSubjects('own', (link: ConnectiveLink) => link.arg2),
    ...defineTokenSpanSubjects('other', (link: ConnectiveLink) => link.arg1),
    pair: defineSubject((link) => link.argumentPair, PAIR_PROPERTIES),
    link: defineContextSubject<ConnectiveLink>({
      phrase: ({ connective }) => connective.phrase,
      role: ({ connective }) => connective.anchor.headPhrase.head.deprel,
      relation: ({ argumentPair }) => argumentPair.relation?.label,
      insideUnit: ({ argumentPair }) => !argumentPair.relation,
      // Arg1 precedes Arg2 (0), follows it (1), or is in the previous sentence (2).
      side: ({ argumentPair, arg2, arg1 }) =>
        arg2.sentence === arg1.sentence ? +(arg2 === argumentPair.left) : 2,
      wordsBefore: ({ connective, arg2 }) =>
        bucketizeCount(
          arg2.tokens.filter((token) => isWord(token) && token.index < connective.anchor.tokens[0].index)
            .length,
        ),
      endsOwn: ({ connective, arg2 }) => arg2.tokens.findLast(isWord) === connective.anchor.tokens.at(-1),
      hostLeads: ({ connective, arg2 }) => connective.anchor.headPhrase.parent === arg2.headPhrase,
      hostGovernedByOther: ({ connective, arg1 }) => arg1.has(connective.anchor.headPhrase.parent?.head.head),
      startsSentence: ({ connective: { anchor } }) =>
        anchor.tree.sentence.fullSpan.getTokenFromFirstWord(0) === anchor.tokens[0],
    }),
  },
  `link.side+link.{phrase,role}+link.{wordsBefore,hostLeads,hostGovernedByOther,startsSentence}
   link.side+link.{phrase,role}+pair.attachment link.side+link.{phrase,role}+link.relation
   link.side+link.wordsBefore+link.hostLeads+link.hostGovernedByOther link.side+link.relation
   link.side+link.role+{ownHead,otherHead}.{role,isClause} link.side+{own,other}.{length,firstWord,lastToken}
   link.side+link.role+own.startsSentence+own.endsSentence link.side+link.phrase
   link.side+link.endsOwn+{link.phrase,other.endsSentence}
   link.insideUnit link.insideUnit+link.{phrase,role,hostLeads,hostGovernedByOther}`,
);
