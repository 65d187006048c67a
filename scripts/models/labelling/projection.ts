import { getDisrptClass } from '../../../server/src/discourse/labels';
import type { AnnotatedDocument, PredictedRelation } from '../../../server/src/discourse/types';
import type { LinearAnalyzer } from '../../../server/src/engines/linear/analyzer';
import { findIndexAtOffset } from '../../../server/src/text/range';
import type { CorpusDirectory } from '../corpus-directory';
import type { SenseEvidence } from './sense-deriver';

/** English predictions below this confidence are mostly wrong. */
const MIN_CONFIDENCE = 0.3;

/** A translated article, one paragraph per line, with labels projected from the English original. */
export interface ProjectedArticle {
  readonly gold: AnnotatedDocument;
  readonly evidence: SenseEvidence;
  /** The relation at the start of a paragraph. */
  getRelationBefore(paragraphIndex: number): PredictedRelation | undefined;
}

/**
 * NTREX is aligned by line, so labels between lines are projected directly. Labels within a line only
 * restrict the likely sense classes.
 */
export function projectNewsLabels(
  corpusDirectory: CorpusDirectory,
  variety: string,
  englishAnalyzer: LinearAnalyzer,
): ProjectedArticle[] {
  const originals = corpusDirectory.loadNewsArticles('en');
  return corpusDirectory.loadNewsArticles(variety).map((gold, articleIndex) => {
    const { text } = originals[articleIndex];
    const lineStarts = Array.from(text.matchAll(/^./gm), ({ index }) => ({ start: index }));
    const { units, relations, senses } = englishAnalyzer.analyze(text).flatten();
    const getLineIndex = ({ boundary }: { boundary: number }) =>
      findIndexAtOffset(lineStarts, units[boundary].start);
    const findConfidentLabelBefore = <T extends { boundary: number; confidence: number }>(
      labels: readonly T[],
      lineIndex: number,
    ) =>
      labels.find(
        (label) =>
          units[label.boundary].start === lineStarts[lineIndex].start && label.confidence >= MIN_CONFIDENCE,
      );
    return {
      gold,
      getRelationBefore: (lineIndex) => findConfidentLabelBefore(relations, lineIndex),
      evidence: {
        getLikelyClasses: (_, lineIndex) =>
          senses.flatMap((prediction) =>
            prediction.sense && getLineIndex(prediction) === lineIndex
              ? getDisrptClass(prediction.sense)
              : [],
          ),
        getNonExplicitLabel({ left, right }, lineIndex) {
          const isLineInitial = left.sentence !== right.sentence && right.firstToken.start === 0;
          const prediction = isLineInitial ? findConfidentLabelBefore(senses, lineIndex) : undefined;
          return prediction && (prediction.sense ?? prediction.type);
        },
      },
    };
  });
}
