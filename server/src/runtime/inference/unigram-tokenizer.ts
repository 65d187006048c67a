// `@huggingface/tokenizers` gives the same subwords, but its trie of 90,000 pieces takes 0.4 s and 120 MB.
import { min } from 'd3-array';
import type { Subwords } from '../../engines/transformer/model';

/** The `model` of a `tokenizer.json`. A piece's id is its index, and its score is a log probability. */
export interface UnigramModel {
  readonly unk_id: number;
  readonly vocab: readonly (readonly [piece: string, score: number])[];
}

const WORD_START = '▁';
/** As in SentencePiece: how much lower an unknown character scores than the rarest piece. */
const UNKNOWN_PENALTY = 10;
const MAX_CACHED_WORDS = 30_000;

/** SentencePiece's unigram segmentation of normalised words. */
export class UnigramTokenizer {
  private readonly ids = new Map<string, number>();
  private readonly cache = new Map<string, Subwords>();
  private readonly scores: Float64Array;
  private readonly unknownId: number;
  private readonly maxPieceLength: number;

  constructor({ unk_id: unknownId, vocab }: UnigramModel) {
    this.unknownId = unknownId;
    this.scores = new Float64Array(vocab.length);
    let maxPieceLength = 0;
    vocab.forEach(([piece, score], id) => {
      this.ids.set(piece, id);
      this.scores[id] = score;
      maxPieceLength = Math.max(maxPieceLength, piece.length);
    });
    this.maxPieceLength = maxPieceLength;
    this.scores[unknownId] = (min(this.scores) ?? 0) - UNKNOWN_PENALTY;
  }

  /** Returns the most probable segmentation. A run of unknown characters is one subword. */
  tokenize(word: string): Subwords {
    if (this.cache.size >= MAX_CACHED_WORDS) this.cache.clear();
    const subwords = this.cache.get(word) ?? this.segment(word);
    this.cache.set(word, subwords);
    return subwords;
  }

  private segment(word: string): Subwords {
    const text = WORD_START + word;
    // Viterbi search. By end offset, the last piece of the best segmentation up to there.
    const best = [{ score: 0, start: 0, id: 0 }];
    for (let start = 0, characterEnd; start < text.length; start = characterEnd) {
      characterEnd = start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
      const maxEnd = Math.min(text.length, start + this.maxPieceLength);
      for (let end = characterEnd; end <= maxEnd; end++) {
        const id =
          this.ids.get(text.slice(start, end)) ?? (end === characterEnd ? this.unknownId : undefined);
        if (id === undefined) continue;
        const score = best[start].score + this.scores[id];
        if (score > (best.at(end)?.score ?? -Infinity)) best[end] = { score, start, id };
      }
    }
    const ids: number[] = [];
    const pieces: string[] = [];
    for (let end = text.length, start; end > 0; end = start) {
      const { id } = best[end];
      start = best[end].start;
      while (id === this.unknownId && start > 0 && best[start].id === id) start = best[start].start;
      ids.push(id);
      pieces.push(text.slice(start, end));
    }
    return { ids: ids.reverse(), pieces: pieces.reverse() };
  }
}
