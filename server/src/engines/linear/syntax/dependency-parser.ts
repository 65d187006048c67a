import type { Term } from '../../../ml/features/term';
import { mapPacked } from '../../../text/packed-array';
import { ROOT_DEPREL, type Sentence, type Token } from './token';

/**
 * The arc-hybrid transitions: RIGHT-ARC, LEFT-ARC and SHIFT. The strings are labels in the bundled models.
 */
export const TRANSITIONS = ['attach-to-below', 'attach-to-next', 'shift'];
export const [RIGHT_ARC, LEFT_ARC, SHIFT] = TRANSITIONS.keys();

/** Precomputed masks, indexed by whether the buffer is non-empty and then by the stack depth, capped at 2. */
const ALLOWED_TRANSITIONS = [false, true].map((hasBuffer) =>
  [0, 1, 2].map((depth) => [depth > 1, hasBuffer && depth > 0, hasBuffer]),
);

/** A token with the dependents attached so far, outermost last. */
export interface DependencySubtree {
  readonly token: Token;
  readonly left: Token[];
  readonly right: Token[];
  /** The index of the subtree's first token. */
  first: number;
}

/** An arc-hybrid parser configuration. The constructor resets every token's head and deprel. */
export class DependencyParserState {
  private readonly subtrees: readonly DependencySubtree[];
  readonly stack: DependencySubtree[] = [];
  /** The index of the first token in the buffer. */
  bufferIndex = 0;

  constructor(readonly tokens: Sentence) {
    this.subtrees = mapPacked(tokens, (token, index) => {
      token.index = index;
      token.head = undefined;
      token.deprel = ROOT_DEPREL;
      return { token, left: [], right: [], first: index };
    });
  }

  get isFinal(): boolean {
    return this.bufferIndex === this.tokens.length && this.stack.length === 1;
  }

  peekStack(depth: number): DependencySubtree | undefined {
    return depth < this.stack.length ? this.stack[this.stack.length - 1 - depth] : undefined;
  }

  peekBuffer(offset: number): DependencySubtree | undefined {
    return this.bufferIndex + offset < this.subtrees.length
      ? this.subtrees[this.bufferIndex + offset]
      : undefined;
  }

  /** Returns a mask over `TRANSITIONS`. */
  getAllowedTransitions(): readonly boolean[] {
    return ALLOWED_TRANSITIONS[+(this.bufferIndex < this.tokens.length)][Math.min(2, this.stack.length)];
  }

  shift(): void {
    this.stack.push(this.subtrees[this.bufferIndex++]);
  }

  /** Returns the arc that `transition`, LEFT_ARC or RIGHT_ARC, would create. */
  getArc(transition: number): DependencyArc {
    const topIndex = this.stack.length - 1;
    const head = transition === LEFT_ARC ? this.subtrees[this.bufferIndex] : this.stack[topIndex - 1];
    return { tokens: this.tokens, dependent: this.stack[topIndex], head };
  }

  attach({ dependent, head }: DependencyArc, deprel: Term): void {
    this.stack.pop();
    dependent.token.head = head.token;
    dependent.token.deprel = deprel;
    (dependent.token.index < head.token.index ? head.left : head.right).push(dependent.token);
    head.first = Math.min(head.first, dependent.first);
  }
}

export interface DependencyArc {
  readonly tokens: Sentence;
  readonly dependent: DependencySubtree;
  readonly head: DependencySubtree;
}

/** Chooses transitions and deprels: a trained model, or an online trainer. */
export interface DependencyScorer {
  predictTransition(state: DependencyParserState, allowed: readonly boolean[]): number;
  predictDeprel(arc: DependencyArc): Term;
}

/**
 * Sets every token's `head` and `deprel` by greedy parsing. The result is always a single projective tree.
 */
export function parseDependencies(tokens: Sentence, scorer: DependencyScorer): void {
  const state = new DependencyParserState(tokens);
  while (!state.isFinal) {
    const allowed = state.getAllowedTransitions();
    const isForced = +allowed[0] + +allowed[1] + +allowed[2] === 1;
    const transition = isForced ? allowed.indexOf(true) : scorer.predictTransition(state, allowed);
    if (transition === SHIFT) {
      state.shift();
    } else {
      const arc = state.getArc(transition);
      state.attach(arc, scorer.predictDeprel(arc));
    }
  }
}
