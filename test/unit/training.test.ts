import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainDiscourse } from '../../scripts/models/trainers/discourse';
import { SyntaxTrainer } from '../../scripts/models/trainers/syntax';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { LinearAnalyzer } from '../../server/src/engines/linear/analyzer';
import type { LinearEngineModel } from '../../server/src/engines/linear/model';
import { SyntaxAnalyzer } from '../../server/src/engines/linear/syntax/syntax-analyzer';
import { evaluateModel } from '../../server/src/evaluation/evaluate';
import type { TreebankDocument } from '../../server/src/formats/conllu';
import { english } from '../../server/src/languages/english';
import { loadModel, saveModel } from '../../server/src/storage/models/model-files';
import { parseDocument } from '../../server/src/training/parsed-document';
import { induceWordClasses } from '../../server/src/training/word-classes';
import { createTempDirectory } from '../support/command';

const NAMES = ['Ann', 'Bob', 'Eve', 'Tom', 'Sue'];
const VERBS = ['left', 'sang', 'fell', 'won', 'ran'];
/** The UPOS tag, head index and deprel of each word. */
const WORD_ANNOTATIONS = [
  'PROPN 1 nsubj',
  'VERB -1 root',
  'SCONJ 4 mark',
  'PROPN 4 nsubj',
  'VERB 1 advcl',
  'PUNCT 1 punct',
];

/** Creates three sentences such as "Ann left because Bob sang .", annotated with every layer. */
function createToyDocument(seed: number): { treebank: TreebankDocument; gold: AnnotatedDocument } {
  let text = '';
  const sentences = [0, 1, 2].map((sentenceIndex) => {
    const forms = [
      NAMES[(seed + sentenceIndex) % 5],
      VERBS[Math.floor(seed / 5 + sentenceIndex) % 5],
      sentenceIndex === 1 ? 'if' : 'because',
      NAMES[sentenceIndex],
      VERBS[(seed * 2) % 5],
      '.',
    ];
    return forms.map((form, index) => {
      const [upos, head, deprel] = WORD_ANNOTATIONS[index].split(' ');
      const start = (text += `${form} `).length - form.length - 1;
      return {
        start,
        end: start + form.length,
        line: 0,
        lemma: form,
        upos,
        xpos: '',
        features: '',
        head: Number(head),
        deprel,
        misc: '',
      };
    });
  });
  const getRange = (sentenceIndex: number, firstWord: number, lastWord: number) => ({
    start: sentences[sentenceIndex][firstWord].start,
    end: sentences[sentenceIndex][lastWord].end,
  });
  const gold: AnnotatedDocument = {
    name: `toy ${seed}`,
    text,
    units: [0, 1, 2].flatMap((sentenceIndex) => [
      getRange(sentenceIndex, 0, 1),
      getRange(sentenceIndex, 2, 5),
    ]),
    relations: [1, 2, 3, 4, 5].map((boundary) =>
      boundary % 2
        ? {
            boundary,
            left: [boundary - 1, boundary - 1],
            right: [boundary, boundary],
            nuclearity: 'NS',
            relation: boundary === 3 ? 'iffy' : 'why',
          }
        : {
            boundary,
            left: [boundary - 2, boundary - 1],
            right: [boundary, 5],
            nuclearity: 'NN',
            relation: 'next',
          },
    ),
    senses: [0, 1, 2].flatMap((sentenceIndex) => [
      {
        type: 'Explicit',
        sense: sentenceIndex === 1 ? 'Toy.If' : 'Toy.Why',
        connective: [getRange(sentenceIndex, 2, 2)],
        arg1: [getRange(sentenceIndex, 0, 1)],
        arg2: [getRange(sentenceIndex, 3, 5)],
      },
      ...(sentenceIndex > 0
        ? [
            {
              type: 'Implicit',
              sense: 'Toy.Next',
              connective: [],
              arg1: [getRange(sentenceIndex - 1, 0, 5)],
              arg2: [getRange(sentenceIndex, 0, 5)],
            } as const,
          ]
        : []),
    ]),
  };
  return { gold, treebank: { name: gold.name, text, tokenised: false, sentences, lines: [] } };
}

const documents = Array.from({ length: 24 }, (_, seed) => createToyDocument(seed));

function trainModel(): LinearEngineModel {
  const training = documents.slice(0, 20);
  const wordClasses = induceWordClasses(
    training.map(({ gold }) => gold.text),
    english,
  );
  const syntax = new SyntaxTrainer(
    training.map(({ treebank }) => treebank),
    english,
    wordClasses,
  ).train();
  const syntaxAnalyzer = new SyntaxAnalyzer(english, syntax);
  const parsed = training.map(({ gold }) => parseDocument(gold, syntaxAnalyzer));
  return {
    language: 'en',
    syntax,
    discourse: trainDiscourse(
      { language: english, documents: parsed, lexicon: { phrases: [], pairs: [] } },
      () => undefined,
    ),
  };
}

const model = trainModel();

function saveToTempDirectory(trained: LinearEngineModel): string {
  const directory = createTempDirectory({});
  saveModel(trained, directory);
  return directory;
}

test('a trained, saved and loaded model is correct on held-out documents, and evaluation skips its training set', () => {
  const loaded = new LinearAnalyzer(english, loadModel(saveToTempDirectory(model)));
  const { documents: scores, trainedOn } = evaluateModel(
    loaded,
    documents.map(({ gold }) => gold),
    [],
  );
  expect([trainedOn.size, scores.documentCount]).toEqual([20, 4]);
  expect([scores.edus.f1, scores.parseval.full.f1, scores.connectives.f1, scores.senses.accuracy]).toEqual([
    1, 1, 1, 1,
  ]);
  const { text } = documents[23].gold;
  expect(loaded.analyze(text).flatten()).toEqual(new LinearAnalyzer(english, model).analyze(text).flatten());
});

test('training is deterministic: two runs write identical model files', () => {
  const [first, second] = [saveToTempDirectory(model), saveToTempDirectory(trainModel())];
  const isIdentical = (file: string) =>
    readFileSync(join(first, file)).equals(readFileSync(join(second, file)));
  expect([isIdentical('syntax.model'), isIdentical('discourse.model')]).toEqual([true, true]);
});

test.each([
  ['truncated or damaged', (bytes: Buffer) => bytes.subarray(0, -1)],
  [
    'has format 9',
    (bytes: Buffer) => Buffer.from(bytes.toString('latin1').replace(/model \d/, 'model 9'), 'latin1'),
  ],
  ['not a Discourse Lens model', () => Buffer.from('hello')],
])('loading an invalid model file throws an error with its name: %s', (message, corrupt) => {
  const directory = saveToTempDirectory(model);
  const file = join(directory, 'discourse.model');
  writeFileSync(file, corrupt(readFileSync(file)));
  expect(() => loadModel(directory)).toThrow(new RegExp(`discourse.model: .*${message}`));
});
