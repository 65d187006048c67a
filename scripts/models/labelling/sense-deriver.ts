import { cumsum, sum } from 'd3-array';
import { getDisrptClass, isSenseLabel } from '../../../server/src/discourse/labels';
import type { PdtbRelation, SenseType } from '../../../server/src/discourse/types';
import type { ConnectiveLexicon } from '../../../server/src/engines/linear/connective-lexicon';
import type { SentenceTree } from '../../../server/src/engines/linear/rst/paragraph-parser';
import type { TreeScorer } from '../../../server/src/engines/linear/rst/shift-reduce';
import {
  type ArgumentPair,
  type ConnectiveLink,
  listArgumentPairs,
} from '../../../server/src/engines/linear/senses/arguments';
import { type Connective, ConnectiveFinder } from '../../../server/src/engines/linear/senses/connectives';
import { getSenseRanges } from '../../../server/src/engines/linear/senses/sense-ranges';
import { createSeededRandom } from '../../../server/src/ml/random';
import type { StructuredDocument } from '../../../server/src/training/parsed-document';
import { isClauseConnective, isFirstOfPairedConnective, selectArgumentsByRule } from './connective-rules';
import type { ConnectiveSenseCounts } from './connective-sense-counts';

/** Evidence other than connectives. `paragraphIndex` is that of the right span of `argumentPair`. */
export interface SenseEvidence {
  /** The DISRPT classes that the sense of `argumentPair` is likely to belong to. */
  getLikelyClasses(argumentPair: ArgumentPair, paragraphIndex: number): readonly (string | null)[];
  /** The sense or relation type of a pair without a connective, or undefined if unknown. */
  getNonExplicitLabel(argumentPair: ArgumentPair, paragraphIndex: number): string | undefined;
}

export interface DerivedSense {
  readonly argumentPair: ArgumentPair;
  readonly sense: PdtbRelation;
}

function isQuestionAnswerPair({ left, right }: ArgumentPair): boolean {
  const [isLeftQuestion, isRightQuestion] = [left, right].map(
    ({ sentence }) => sentence.finalPunctuation?.lexeme.word.text === '?',
  );
  return isLeftQuestion && !isRightQuestion;
}

/** Labels PDTB senses by rule, from a connective lexicon and `SenseEvidence`. */
export class SenseDeriver {
  private readonly lexicon: ConnectiveLexicon;
  private readonly finder: ConnectiveFinder;
  private readonly random = createSeededRandom(1);

  /** `getSenseFromSyntax` overrides the sampled sense where the syntax disambiguates the connective. */
  constructor(
    private readonly senseCounts: ConnectiveSenseCounts,
    private readonly getSenseFromSyntax: (link: ConnectiveLink) => string | undefined = () => undefined,
  ) {
    this.lexicon = senseCounts.lexicon;
    this.finder = new ConnectiveFinder(this.lexicon);
  }

  deriveSenses(
    { paragraphs }: StructuredDocument,
    scorer: TreeScorer,
    evidence: SenseEvidence,
  ): DerivedSense[] {
    let previous: { tree: SentenceTree; start: number } | undefined;
    return paragraphs.flatMap(({ start, parse }, paragraphIndex) =>
      parse.sentences.flatMap((tree) => {
        const argumentPairs = listArgumentPairs(tree, previous?.tree, scorer);
        const previousStart = previous?.start ?? start;
        previous = { tree, start };
        const createSenses = (
          argumentPair: ArgumentPair,
          label: string | undefined,
          connective?: Connective,
        ): DerivedSense[] => {
          if (!label) return [];
          const type = connective?.type ?? ((isSenseLabel(label) ? 'Implicit' : label) as SenseType);
          const prediction = {
            argumentPair,
            connective,
            type,
            sense: isSenseLabel(label) ? label : null,
            implicitConnective: undefined,
          };
          const leftStart = argumentPair.left.sentence === tree.sentence ? start : previousStart;
          return [{ argumentPair, sense: getSenseRanges(prediction, leftStart, start) }];
        };
        const links = this.finder
          .findConnectives(tree, (candidate) =>
            isClauseConnective(candidate) || isFirstOfPairedConnective(candidate, this.lexicon)
              ? { type: 'Explicit', probability: 1 }
              : undefined,
          )
          .flatMap((connective) => selectArgumentsByRule(connective, argumentPairs) ?? []);
        const nonExplicitPairs = argumentPairs.filter(
          (argumentPair) => !links.some((link) => link.argumentPair === argumentPair),
        );
        return [
          ...links.flatMap((link) =>
            createSenses(
              link.argumentPair,
              this.sampleSense(link, evidence.getLikelyClasses(link.argumentPair, paragraphIndex)),
              link.connective,
            ),
          ),
          ...nonExplicitPairs.flatMap((argumentPair) =>
            createSenses(
              argumentPair,
              isQuestionAnswerPair(argumentPair)
                ? 'Hypophora'
                : evidence.getNonExplicitLabel(argumentPair, paragraphIndex),
            ),
          ),
        ];
      }),
    );
  }

  /**
   * Samples a sense, so that the model learns which connectives are ambiguous. Counts are squared to sharpen
   * the distribution, because context-independent sampling adds label noise.
   */
  private sampleSense(link: ConnectiveLink, likelyClasses: readonly (string | null)[]): string | undefined {
    const allSenses = this.senseCounts.getSenseCounts(link.connective.phrase.text);
    const likelySenses = allSenses.filter(([sense]) => likelyClasses.includes(getDisrptClass(sense)));
    const senses = likelySenses.length > 0 ? likelySenses : allSenses;
    const weights = senses.map(([, count]) => count ** 2);
    const sample = this.random() * sum(weights);
    const index = cumsum(weights).findIndex((total) => sample < total);
    return this.getSenseFromSyntax(link) ?? senses.at(index)?.[0];
  }
}
