import * as fc from 'fast-check';
import type { Nuclearity, RstRelation, EduSpan } from '../../server/src/discourse/types';
import { decodeHeights } from '../../server/src/formats/lens/heights';

const ANY_BOUNDARY = fc.record({
  height: fc.nat(9),
  label: fc.record({
    nuclearity: fc.constantFrom<Nuclearity>('NS', 'SN', 'NN'),
    relation: fc.constantFrom('cause', 'elaboration-additional', 'joint-list'),
  }),
});

/** The relations of a complete tree, in boundary order. */
export const ANY_TREE: fc.Arbitrary<RstRelation[]> = fc
  .array(ANY_BOUNDARY, { minLength: 1, maxLength: 25 })
  .map((constraints) =>
    decodeHeights([{}, ...constraints].map((constraint) => ({ ...constraint, startsUnit: true }))),
  );

/** Builds a tree from one `height nuclearity relation` for each boundary. */
export function buildTestTree(...boundaries: string[]): RstRelation[] {
  const constraints = boundaries.map((boundary) => {
    const [height, nuclearity, relation] = boundary.split(' ');
    return {
      startsUnit: true,
      height: Number(height),
      label: { nuclearity: nuclearity as Nuclearity, relation },
    };
  });
  return decodeHeights([{ startsUnit: true }, ...constraints]);
}

export const listNonRootSpans = (relations: readonly RstRelation[]): EduSpan[] =>
  relations.flatMap(({ left, right }) => [left, right]);
