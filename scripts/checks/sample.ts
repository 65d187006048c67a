import { NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import { type Engine, NEVER_ABORTED } from '../../server/src/discourse/engine';
import { runToCompletion } from '../../server/src/discourse/time-slices';
import { createSeededRandom } from '../../server/src/ml/random';
import type { CheckName } from '../../server/src/queries/writing/finding';
import type { WritingLexicon } from '../../server/src/queries/writing/lexicon';
import { collectParagraphs, type SegmentedProse } from '../../server/src/queries/writing/paragraphs';
import { parsePlainText } from '../../server/src/text/plain-text';
import { FaultPlanter, type PlantedText, type SegmentedText } from './planting';
import type { SampleText } from './texts';

export type AnalyzedSample = SegmentedText & { readonly prose: SegmentedProse };

const SEED = 1;

/** The analysed texts of one part of a split, from which it derives copies with faults. */
export class Sample {
  readonly texts: AnalyzedSample[] = [];
  /** By a block's kind and text, so that a copy with faults parses only the paragraphs that changed. */
  private readonly paragraphCache = new Map<string, SegmentedProse['paragraphs'][number]>();

  private constructor(
    readonly engine: Engine,
    readonly lexicon: WritingLexicon,
  ) {}

  static async analyzeTexts(
    texts: readonly SampleText[],
    engine: Engine,
    lexicon: WritingLexicon,
  ): Promise<Sample> {
    const sample = new Sample(engine, lexicon);
    for (const text of texts) sample.texts.push(await sample.analyzeText(text));
    return sample;
  }

  /** Yields a copy of each text with the faults that `check` should find, the same in every run. */
  async *plantFaults(check: CheckName): AsyncGenerator<AnalyzedSample & PlantedText> {
    const planter = new FaultPlanter(this.texts, this.lexicon, createSeededRandom(SEED));
    for (const original of this.texts) {
      const { text, edits } = planter.plantFaults(original, check);
      if (edits.length > 0) yield { ...(await this.analyzeText({ genre: original.genre, text })), edits };
    }
  }

  private async analyzeText({ genre, text }: SampleText): Promise<AnalyzedSample> {
    const blocks = parsePlainText(text);
    const paragraphs = [];
    for (const block of blocks) {
      const key = `${block.role?.kind} ${block.text}`;
      let paragraph = this.paragraphCache.get(key);
      if (!paragraph) {
        const [{ edus }] = (await this.engine.analyze([block], NO_CONSTRAINTS, NEVER_ABORTED)).paragraphs;
        this.paragraphCache.set(key, (paragraph = { edus, senses: [], senseCandidates: [] }));
      }
      // Each occurrence of a repeated paragraph has its own analysis, as in the engine.
      paragraphs.push({ ...paragraph, edus: [...paragraph.edus] });
    }
    const prose = { blocks, paragraphs };
    const wordCount = text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
    return {
      genre,
      text,
      prose,
      wordCount,
      paragraphs: runToCompletion(collectParagraphs(prose, this.lexicon)),
    };
  }
}
