import { Tokenizer } from '@huggingface/tokenizers';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { UnigramTokenizer } from '../../server/src/runtime/inference/unigram-tokenizer';
import { getPropertyTestOptions } from '../support/property-test-options';

const CHARACTER = fc.constantFrom('a', 'b', 'c', 'ğ', '😀', '🙂');
const createText = (maxLength: number) => fc.string({ unit: CHARACTER, minLength: 1, maxLength });
const PIECE = fc.tuple(fc.constantFrom('', '▁'), createText(3)).map((parts) => parts.join(''));

test('a word has the subwords that the reference library gives it', async () => {
  const entries = fc.uniqueArray(fc.tuple(PIECE, fc.integer({ min: -9, max: -1 })), {
    selector: ([piece]) => piece,
    maxLength: 30,
    size: 'max',
  });
  const property = fc.property(entries, createText(12), (vocabulary, word) => {
    const model = { unk_id: 0, vocab: [['<unk>', 0] as const, ['▁', -3] as const, ...vocabulary] };
    const reference = new Tokenizer(
      {
        model: { type: 'Unigram', ...model },
        pre_tokenizer: { type: 'Metaspace', replacement: '▁', add_prefix_space: true },
        normalizer: null,
        post_processor: null,
        decoder: null,
        added_tokens: [],
      },
      {},
    );
    const { ids, tokens } = reference.encode(word);
    expect(new UnigramTokenizer(model).tokenize(word)).toEqual({ ids, pieces: tokens });
  });
  await fc.assert(property, getPropertyTestOptions(300));
});
