import { CascadeFeatures } from '../../../ml/cascade';
import {
  bucketizeCount,
  defineContextSubject,
  defineSubject,
  type FeatureProperties,
  FeatureSet,
  type FeatureSubject,
} from '../../../ml/features/feature-set';
import { mixHash } from '../../../ml/features/term';
import type { DependencyArc, DependencyParserState, DependencySubtree } from './dependency-parser';
import { getTokenAt, type Token, TOKEN_PROPERTIES } from './token';

const getOutermost = (dependents: readonly Token[]) => getTokenAt(dependents, dependents.length - 1);

function hashDeprels(dependents: readonly Token[]): number {
  let hash = 0;
  for (let i = Math.max(0, dependents.length - 4); i < dependents.length; i++) {
    hash = mixHash(hash, dependents[i].deprel.hash);
  }
  return hash >>> 2;
}

/** Returns the adposition or conjunction that introduces the subtree. */
function findMarker({ left, right }: DependencySubtree): Token | undefined {
  return left.findLast(isMarker) ?? right.find(isMarker);
}

function isMarker({ deprel }: Token): boolean {
  return deprel.text === 'case' || deprel.text === 'mark' || deprel.text === 'cc';
}

const SUBTREE_PROPERTIES: FeatureProperties<DependencySubtree> = {
  word: ({ token }) => token.lexeme.word,
  // Each distinct value needs a full row of hidden weights, so content words are reduced to a stem or suffix.
  form: ({ token: { tag, lexeme } }) =>
    tag.isContent ? (tag.isVerb ? lexeme.stem : lexeme.suffix2) : lexeme.word,
  cluster: ({ token }) => token.lexeme.cluster,
  tag: ({ token }) => token.tag,
  pos: ({ token }) => token.tag.pos,
  marker: (subtree) => findMarker(subtree)?.lexeme.word,
  leftRoles: ({ left }) => hashDeprels(left),
  rightRoles: ({ right }) => hashDeprels(right),
  leftTag: ({ left }) => getOutermost(left)?.tag,
  leftWord: ({ left }) => getOutermost(left)?.lexeme.word,
  rightTag: ({ right }) => getOutermost(right)?.tag,
};

function bucketizeDistance(
  from: DependencySubtree | undefined,
  to: DependencySubtree | undefined,
): number | undefined {
  return from && to && bucketizeCount(Math.abs(to.token.index - from.token.index));
}

/**
 * Returns the first of the nine tokens after `b0` that satisfies `predicate`: a likely head for those before
 * it.
 */
function findLookaheadToken(
  { tokens, bufferIndex }: DependencyParserState,
  predicate: (token: Token) => boolean,
): Token | undefined {
  for (let index = bufferIndex + 1; index < Math.min(tokens.length, bufferIndex + 10); index++) {
    if (predicate(tokens[index])) return tokens[index];
  }
  return undefined;
}

/** `s0` is the top of the stack and `b0` is the front of the buffer. */
const STATE_SUBJECTS: Record<string, FeatureSubject<DependencyParserState>> = {
  s0: defineSubject((state) => state.peekStack(0), SUBTREE_PROPERTIES),
  s1: defineSubject((state) => state.peekStack(1), SUBTREE_PROPERTIES),
  s2: defineSubject((state) => state.peekStack(2), SUBTREE_PROPERTIES),
  b0: defineSubject((state) => state.peekBuffer(0), SUBTREE_PROPERTIES),
  b1: defineSubject((state) => state.peekBuffer(1), SUBTREE_PROPERTIES),
  b2: defineSubject((state) => state.peekBuffer(2), SUBTREE_PROPERTIES),
  b3: defineSubject((state) => state.peekBuffer(3), SUBTREE_PROPERTIES),
  content: defineSubject(
    (state) => findLookaheadToken(state, (token) => token.tag.isContent),
    TOKEN_PROPERTIES,
  ),
  stop: defineSubject(
    (state) => findLookaheadToken(state, (token) => token.tag.isVerb || token.lexeme.isPunctuation),
    TOKEN_PROPERTIES,
  ),
  state: defineContextSubject<DependencyParserState>({
    toNext: (state) => bucketizeDistance(state.peekStack(0), state.peekBuffer(0)),
    toBelow: (state) => bucketizeDistance(state.peekStack(1), state.peekStack(0)),
    depth: (state) => Math.min(5, state.stack.length),
  }),
};

export const QUICK_TRANSITION_FEATURES = new FeatureSet(
  STATE_SUBJECTS,
  `s0.word+s0.tag b0.word+b0.tag s0.tag+b0.{word,tag} s0.word+b0.tag s1.tag+s0.{word,tag} s1.tag+s0.tag+b0.tag
   s0.tag+b0.tag+b1.tag`,
);

/** Atomic features only, because the network learns their conjunctions. */
export const TRANSITION_FEATURES = new FeatureSet(
  STATE_SUBJECTS,
  `{s0,s1,b0,b1}.form {s0,s1,s2,b0,b1,b2}.{tag,cluster} b3.tag {s0,s1,b0}.{marker,leftRoles,leftTag}
   {s0,s1}.{rightRoles,rightTag} state.{toNext,toBelow,depth} {content,stop}.tag`,
);

export const DEPREL_FEATURES = new CascadeFeatures<DependencyArc>(
  {
    dependent: defineSubject((arc) => arc.dependent, SUBTREE_PROPERTIES),
    head: defineSubject((arc) => arc.head, SUBTREE_PROPERTIES),
    before: defineSubject((arc) => getTokenAt(arc.tokens, arc.dependent.first - 1), TOKEN_PROPERTIES),
    after: defineSubject((arc) => getTokenAt(arc.tokens, arc.dependent.token.index + 1), TOKEN_PROPERTIES),
    arc: defineContextSubject<DependencyArc>({
      leftward: (arc) => arc.dependent.token.index < arc.head.token.index,
      length: (arc) => bucketizeDistance(arc.head, arc.dependent),
    }),
  },
  {
    quick:
      'arc.leftward+dependent.word+head.pos arc.leftward+dependent.tag+head.tag dependent.leftRoles+dependent.tag+head.pos',
    rest: `arc.leftward+dependent.cluster+head.pos
   arc.leftward+dependent.pos+head.{word,cluster} arc.leftward+arc.length+dependent.pos+head.pos
   dependent.marker+dependent.pos+head.{word,tag}
   arc.leftward+dependent.pos+head.{leftRoles,rightRoles} arc.leftward+dependent.leftWord+dependent.pos
   arc.leftward+{before,after}.tag+dependent.tag dependent.word+head.word dependent.rightRoles+dependent.pos`,
  },
);
