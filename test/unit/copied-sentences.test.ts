import { expect, test } from 'vitest';
import { AnnotationSet } from '../../server/src/annotations/annotation-set';
import { parsePlainText } from '../../server/src/text/plain-text';

const PARAGRAPHS: Record<string, string> = {
  A: 'Winter came early.',
  B: 'Nobody complained much.',
  C: 'Prices rose again.',
  X: 'Fog fell. Gulls left. We stayed in because it rained. Tom read. Ana slept.',
};
const LINES = ['Fog fell. Gulls left. We stayed in', 'because it rained.', 'Tom read. Ana slept.'];
const createContent = (directive: string) =>
  `${directive}\n? ${PARAGRAPHS.A}\n\n? ${LINES[0]}\n! ${LINES[1]} | NS cause\n? ${LINES[2]}\n\n? ${PARAGRAPHS.B}\n`;

/** Opens the annotations of the paragraphs AXB on the paragraphs `order`. */
function openDocument(order: string, directive = '# passages: disjoint') {
  const set = new AnnotationSet(createContent(directive));
  const blocks = parsePlainText(order.replace(/./g, (name) => `${PARAGRAPHS[name]}\n\n`));
  return { set, blocks, blockIndexes: set.findAttached(blocks).map(({ right }) => right.blockIndex) };
}

test.each([
  ['XCAXB', 3],
  ['AXBCX', 1],
  ['BCXA', 2],
])('after edits of a closed document, the correction in %s stays in paragraph %i', (order, blockIndex) => {
  expect(openDocument(order).blockIndexes).toEqual([blockIndex]);
});

test.each(['AXXB', 'XCX'])('the correction is stale if the copies in %s cannot be told apart', (order) => {
  const { set, blocks } = openDocument(order);
  const { content, state } = set.serialize(blocks);
  expect(set.findStale(blocks)).toHaveLength(1);
  expect(new AnnotationSet(content, state).findStale(blocks)).toHaveLength(1);
});

test('a correction that is stale between two copies does not move to a pasted third one', () => {
  const { set, blocks } = openDocument('XCX');
  const text = `${PARAGRAPHS.A}\n\n${PARAGRAPHS.X}\n\n${PARAGRAPHS.B}\n\n`;
  set.tracker.applyEdit({ start: 0, removedText: '', text });
  expect(set.findAttached(parsePlainText(text + blocks.map((block) => block.text).join('\n\n')))).toEqual([]);
});

test('a correction of release 0.1.0, whose files omit copies, is still applied', () => {
  expect(openDocument('AXBAXB', '').blockIndexes).toEqual([1]);
});
