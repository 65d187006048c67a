import { range } from 'd3-array';
import { expect, test, vi } from 'vitest';
import { QUANTIZATION_SCALE } from '../../scripts/models/teacher/embedding-store';
import type { FloatTensor } from '../../scripts/models/teacher/onnx-graph';
import { TeacherClassifier } from '../../scripts/models/teacher/teacher-classifier';
import { EMBEDDING_SIZE } from '../../scripts/models/teacher/xlmr-encoder';
import type { Sentence } from '../../server/src/engines/linear/syntax/token';
import { BINARY_LABELS, POSITIVE_LABEL_INDEX } from '../../server/src/ml/classifier';
import { defineContextSubject, FeatureSet } from '../../server/src/ml/features/feature-set';
import { LinearModel } from '../../server/src/ml/linear-model';
import { createSeededRandom } from '../../server/src/ml/random';
import {
  createBinaryExample,
  type LabelledExample,
  trainMaxEnt,
} from '../../server/src/ml/trainers/examples';
import { analyzer } from '../support/english';

// ONNX Runtime is installed only for rebuilding models, so the matrix products are mocked with loops.
vi.mock('../../scripts/models/teacher/matrix', async (importOriginal) => {
  const createProduct =
    (transposesLeft: boolean, transposesRight: boolean) => (a: FloatTensor, b: FloatTensor) => {
      const [rowCount, innerSize] = transposesLeft ? a.dims.toReversed() : a.dims;
      const columnCount = b.data.length / innerSize;
      const result = new Float32Array(rowCount * columnCount);
      for (let row = 0; row < rowCount; row++) {
        for (let i = 0; i < innerSize; i++) {
          const factor = a.data[transposesLeft ? i * rowCount + row : row * innerSize + i];
          for (let column = 0; factor !== 0 && column < columnCount; column++) {
            result[row * columnCount + column] +=
              factor * b.data[transposesRight ? column * innerSize + i : i * columnCount + column];
          }
        }
      }
      return Promise.resolve(result);
    };
  const products = {
    multiplyMatrices: createProduct(false, false),
    multiplyTransposedLeft: createProduct(true, false),
    multiplyTransposedRight: createProduct(false, true),
  };
  return { ...(await importOriginal<object>()), ...products };
});

const WORDS = ['we', 'saw', 'the', 'big', 'old', 'red', 'cat'];

/** Generates sentences of three random words, with one-hot embeddings. */
function generateText(sentenceCount: number, seed: number) {
  const random = createSeededRandom(seed);
  const sampleWord = () => WORDS[Math.floor(random() * WORDS.length)];
  const sentences = range(sentenceCount).flatMap(() =>
    analyzer.syntax.analyze(range(3).map(sampleWord).join(' ')),
  );
  const createOneHotEmbedding = (text: string) =>
    Int8Array.from(
      range(EMBEDDING_SIZE),
      (dimension) => 4 * QUANTIZATION_SCALE * +(WORDS[dimension] === text),
    );
  return {
    sentences,
    embeddings: new Map(
      sentences.flat().map((token) => [token, createOneHotEmbedding(token.lexeme.word.text)]),
    ),
  };
}

const features = new FeatureSet(
  { sentence: defineContextSubject<Sentence>({ length: (sentence) => sentence.length }) },
  'sentence.length',
);

/** Trains the linear model on `examples`, and the probe on generated sentences labelled by `getLabel`. */
function trainTeacher(examples: readonly LabelledExample[], getLabel: (sentence: Sentence) => string) {
  const linearWeights = trainMaxEnt(examples, BINARY_LABELS, {
    epochs: 1,
    learningRate: 1,
    damping: 1,
    dropout: 0,
    bits: 8,
  });
  const { sentences, embeddings } = generateText(256, 1);
  return TeacherClassifier.train(
    {
      features,
      getSlots: (sentence) => [sentence],
      probeSettings: { epochs: 40, learningRate: 0.02, dropout: 0.1, weightDecay: 0 },
    },
    new LinearModel(linearWeights),
    [{ embeddings, examples: sentences.map((context) => ({ context, label: getLabel(context) })) }],
  );
}

const heldOut = generateText(20, 2);

test('the teacher learns a label that only the embeddings encode, and records it as a soft label', async () => {
  const hasCat = (sentence: Sentence) => sentence.some(({ lexeme }) => lexeme.word.text === 'cat');
  const teacher = await trainTeacher([], (sentence) => (hasCat(sentence) ? 'yes' : 'no'));
  await teacher.setEmbeddings(heldOut.embeddings);
  for (const sentence of heldOut.sentences) teacher.predictAndRecord(sentence);
  expect(
    teacher.softLabelExamples.map(({ probabilities }) => probabilities[POSITIVE_LABEL_INDEX] > 0.5),
  ).toEqual(heldOut.sentences.map(hasCat));
  expect(heldOut.sentences.some(hasCat)).toBe(true);
});

test('the probe does not override a label that is absent from its training data', async () => {
  const [sentence] = heldOut.sentences;
  const teacher = await trainTeacher([createBinaryExample(features.extract(sentence), true)], () => 'no');
  await teacher.setEmbeddings(heldOut.embeddings);
  expect(teacher.predictAndRecord(sentence)[POSITIVE_LABEL_INDEX]).toBeGreaterThan(0.5);
});
