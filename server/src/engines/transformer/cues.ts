// Explains a relation by occlusion: the cues are the words whose masking lowers its probability most.
import { groups, sum } from 'd3-array';
import type { Analysis } from '../../discourse/analysis';
import { DocumentAnalysis } from '../../discourse/document-analysis';
import type { Cue } from '../../discourse/engine';
import { getCoarseRelation } from '../../discourse/labels';
import { isConfirmedRelation } from '../../discourse/rst-tree';
import { maskMarkersAndEmoji } from '../../text/masking';
import { encodeSubwords } from './encoder';
import type { InferenceContext } from './inference';
import { getSubwordIndex, tokenizeText } from './subwords';

/** Each masked word costs one run of the encoder, so only an excerpt is encoded and only its first words are masked. */
const EXCERPT_WORDS = 10;
const MASKED_WORDS = [3, 5];
const MAX_CUES = 3;
/** In log-odds. A smaller effect is within the noise of 8-bit inference. */
const MIN_EFFECT = 0.4;
const SUBJECTS = ['the first part', 'the second part'];
const LIST_FORMAT = new Intl.ListFormat('en-GB');

export async function findCues(
  context: InferenceContext,
  data: Analysis,
  boundary: number,
  maskId: number,
): Promise<Cue[]> {
  const analysis = new DocumentAnalysis('', data);
  const node = analysis.getRelationNodes(boundary, boundary).at(0)?.node;
  if (!node || isConfirmedRelation(node)) return [];
  // A subordinating connective, or the subject of an attribution, is at the start of the left span's last sentence.
  let leftIndex = boundary - 1;
  while (leftIndex > boundary - node.left.eduCount && !analysis.locateEdu(leftIndex).range.startsSentence) {
    leftIndex--;
  }
  const sides = await Promise.all(
    [leftIndex, boundary].map(async (eduIndex) => {
      const { block, range } = analysis.locateEdu(eduIndex);
      const words = maskMarkersAndEmoji(block).slice(range.start, range.end).match(/\S+/g) ?? ['.'];
      const text = (
        words.length > EXCERPT_WORDS
          ? words.toSpliced(EXCERPT_WORDS - 1, words.length - EXCERPT_WORDS)
          : words
      ).join(' ');
      return { text, ...(await tokenizeText(context.backend, text)) };
    }),
  );
  const ids = sides.flatMap(({ subwordIds }) => subwordIds);
  const offsets = [0, sides[0].subwordIds.length];
  const startsParagraph = analysis.getParagraphSpan(boundary)[0] === boundary;
  const score = (input: readonly number[]) =>
    scoreExcerpt(context, input, offsets[1], startsParagraph, node.label.relation);
  const baseline = await score(ids);
  const effects: { side: number; word: string; effect: number }[] = [];
  for (const [side, tokenized] of sides.entries()) {
    const words = tokenized.tokens
      .map(({ start, end }, index) => ({ word: tokenized.text.slice(start, end), index }))
      .filter(({ word }) => /[\p{L}\p{N}?:(]/u.test(word));
    for (const { word, index } of words.slice(0, MASKED_WORDS[side])) {
      const [start, end] = [index, index + 1].map(
        (token) => offsets[side] + getSubwordIndex(tokenized, token),
      );
      effects.push({ side, word, effect: baseline - (await score([...ids].fill(maskId, start, end))) });
    }
  }
  const strongest = effects
    .filter(({ effect }) => effect >= MIN_EFFECT)
    .sort((a, b) => b.effect - a.effect)
    .slice(0, MAX_CUES);
  return groups(strongest, ({ side }) => side).map(([side, own]) => ({
    subject: SUBJECTS[side],
    predicate: `contains ${LIST_FORMAT.format(own.map(({ word }) => `“${word}”`))}`,
  }));
}

/** Returns the log-odds of the coarse relation of `relation` between two EDUs that meet at the subword `cut`. */
async function scoreExcerpt(
  context: InferenceContext,
  ids: readonly number[],
  cut: number,
  startsParagraph: boolean,
  relation: string,
): Promise<number> {
  const { backend, scheme } = context;
  const schemeId = Int32Array.of(scheme.id);
  const vectors = await encodeSubwords(context, { ids });
  const { pooled } = await backend.runGraph('pooling', {
    vectors,
    starts: Int32Array.of(0, cut),
    ends: Int32Array.of(cut, ids.length),
  });
  const { edus } = await backend.runGraph('context', {
    pooled,
    breaks: Int32Array.of(1, +startsParagraph),
    scheme: schemeId,
  });
  const span = { firsts: Int32Array.of(0), boundaries: Int32Array.of(1), ends: Int32Array.of(2) };
  const { relations } = await backend.runGraph('relations', { edus, ...span, scheme: schemeId });
  const { labels, probabilities } = scheme.relations.project(relations, 0);
  const coarseRelation = getCoarseRelation(relation);
  const sumWhere = (isSame: boolean) =>
    sum(labels, (label, index) =>
      (getCoarseRelation(label.relation) === coarseRelation) === isSame ? probabilities[index] : 0,
    );
  return Math.log(sumWhere(true) / sumWhere(false));
}
