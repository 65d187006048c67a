// Random annotated documents for property tests.
import * as fc from 'fast-check';
import type {
  AnnotatedDocument,
  Nuclearity,
  PdtbRelation,
  RstRelation,
} from '../../server/src/discourse/types';
import type { Range } from '../../server/src/text/range';

/** Non-ASCII words, and the delimiters and escape sequences of every format. */
const WORDS =
  String.raw`rain we left estação ılık İğne größer 雨 🙂 , . ; " "a' ' '= =1+1 +2 -3 @x <b> </segment> & &amp;
  &lt; ]]> <!ENTITY _! _!) ( ) (text <P> | # _ \ [x](command:y) 1..2`.split(/\s+/);

const eduTextArbitrary = fc
  .array(fc.constantFrom(...WORDS), { maxLength: 4 })
  .chain((words) => fc.nat(words.length).map((index) => words.toSpliced(index, 0, 'word').join(' ')));

/** The parameters of one boundary. A span splits at its lowest `rank`. */
const boundaryArbitrary = fc.record({
  rank: fc.nat(9),
  nuclearity: fc.constantFrom<Nuclearity>('NS', 'SN', 'NN'),
  // Each name occurs as both mononuclear and multinuclear, which is ambiguous in .rs3.
  relation: fc.constantFrom('cause', 'joint-list', 'evaluation-s', 'koşul', 'a&b'),
  continues: fc.boolean(),
  gap: fc.constantFrom(' ', ' ', '\n\n'),
});
type Boundary = typeof boundaryArbitrary extends fc.Arbitrary<infer Value> ? Value : never;

function buildTree(boundaries: readonly Boundary[], first: number, last: number): RstRelation[] {
  if (first === last) return [];
  const ranks = boundaries.slice(first, last).map(({ rank }) => rank);
  const split = first + ranks.indexOf(Math.min(...ranks));
  const { nuclearity, relation, continues } = boundaries[split];
  const rightRelations = buildTree(boundaries, split + 1, last);
  const rightRoot = rightRelations.find(({ left, right }) => left[0] === split + 1 && right[1] === last);
  const isNary = continues && nuclearity === 'NN' && rightRoot?.nuclearity === 'NN';
  return [
    ...buildTree(boundaries, first, split),
    {
      boundary: split + 1,
      left: [first, split],
      right: [split + 1, last],
      nuclearity,
      ...(isNary ? { relation: rightRoot.relation, continuesNode: true } : { relation }),
    },
    ...rightRelations,
  ];
}

/** Cycles through: explicit, implicit with two senses, discontinuous with Arg2 first, and without a sense. */
function buildSenses(text: string, units: readonly Range[]): PdtbRelation[] {
  return units.slice(1).flatMap((edu, index): PdtbRelation[] => {
    const pair = { connective: [], arg1: [units[index]], arg2: [edu] };
    const connectiveStart = text.indexOf('word', edu.start);
    const connective = [{ start: connectiveStart, end: connectiveStart + 'word'.length }];
    return [
      [{ ...pair, type: 'Explicit', sense: 'Contingency.Cause.Reason', connective } as const],
      ['Expansion.Conjunction', 'Temporal.Synchronous'].map(
        (sense) => ({ ...pair, type: 'Implicit', sense, implicitConnective: 'então' }) as const,
      ),
      [
        {
          type: 'AltLex',
          sense: 'Comparison.Contrast',
          connective,
          arg1: [edu],
          arg2: [units[0], units[index]],
        } as const,
      ],
      [{ ...pair, type: 'EntRel', sense: null } as const],
    ][index % 4];
  });
}

export type FullyAnnotatedDocument = AnnotatedDocument &
  Required<Pick<AnnotatedDocument, 'units' | 'relations' | 'senses'>>;

/** A document of two or more EDUs, with a complete tree and senses. */
export const documentArbitrary: fc.Arbitrary<FullyAnnotatedDocument> = fc
  .array(fc.tuple(eduTextArbitrary, boundaryArbitrary), { minLength: 2, maxLength: 12 })
  .map((parts) => {
    let text = '';
    const units = parts.map(([words], index) => {
      text += (index > 0 ? parts[index][1].gap : '') + words;
      return { start: text.length - words.length, end: text.length };
    });
    const boundaries = parts.slice(1).map(([, boundary]) => boundary);
    return {
      name: 'note',
      text,
      units,
      relations: buildTree(boundaries, 0, units.length - 1),
      senses: buildSenses(text, units),
    };
  });
