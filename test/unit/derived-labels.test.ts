import { expect, test } from 'vitest';
import { labelEnglishByRule } from '../../scripts/models/english/connectives';
import { ConnectiveSenseCounts } from '../../scripts/models/labelling/connective-sense-counts';
import { resolvePdtb3Sense } from '../../scripts/models/labelling/pdtb3-senses';
import { SenseDeriver } from '../../scripts/models/labelling/sense-deriver';
import { delexicalizeGum } from '../../scripts/models/labelling/transfer';
import { getSenseFromVerbForm } from '../../scripts/models/turkish/connectives';
import { labelTurkishByRule } from '../../scripts/models/turkish/labels';
import { turkish } from '../../server/src/languages/turkish';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { quoteRanges } from '../../server/src/text/range';
import { parseDocument } from '../../server/src/training/parsed-document';
import { analyzer } from '../support/english';

test.each([
  ['EXPANSION:Specification:Arg2 as detail', 'Expansion.Level-of-detail.Arg2-as-detail'],
  ['Comparison.Concession.Contra-expectation', 'Comparison.Concession.Arg2-as-denier'],
  ['Expansion', undefined],
])('resolvePdtb3Sense(%j) returns %s', (name, sense) => expect(resolvePdtb3Sense(name)).toBe(sense));

test('ConnectiveSenseCounts merges a lexicon with a table, and normalises suffix allomorphs', () => {
  const senses = [{ sense: 'Temporal.Synchrony', count: 2 }];
  const senseCounts = new ConnectiveSenseCounts({ ...turkish, altLexes: {} })
    .addLexicon([
      { word: '-IncA', spellings: [['-ınca'], ['-ince']], senses },
      { word: 'Hem ... hem de', spellings: [['hem hem de']], senses },
    ])
    .addTable('-IncA: reason 3');
  expect(senseCounts.getSenseCounts('-IncA').map(([, count]) => count)).toEqual([2, 3]);
  expect(senseCounts.lexicon.phrases).toContainEqual({
    phrase: '-IncA',
    usualSense: 'Contingency.Cause.Reason',
  });
  expect(senseCounts.lexicon.pairs).toMatchObject([{ first: 'hem', second: 'hem de' }]);
});

const { syntax } = new ModelRegistry('server/models').getAnalyzer('tr');
const table = 'ama: concession 1\nve: conjunction 1\niçin: purpose 1\n-IncA: synchronous 1';
const deriver = new SenseDeriver(new ConnectiveSenseCounts(turkish).addTable(table), getSenseFromVerbForm);

test.each([
  'Köprü açılınca [SN temporal] yolcular azaldı.',
  'Çok aradık, [SN concession] ama anahtarı bulamadık.',
  'Kapıyı açtı [NN conjunction] ve içeri girdi.',
  'Yağmur yağdığı için [SN causal] evde kaldık.',
  'Haberi duyunca [SN temporal] sevindi.',
  'Çantasını alıp gitti.',
  'Annem ve babam dün gelen mektubu okudu.',
  'Babam öğretmen olarak çalışıyor.',
])('labelTurkishByRule: %s', (expected) => {
  const text = expected.replace(/\[.*?\] /g, '');
  const { units = [], relations = [] } = labelTurkishByRule(
    parseDocument({ name: 'a', text }, syntax),
    deriver,
  );
  const annotations = ['', ...relations.map(({ nuclearity, relation }) => `[${nuclearity} ${relation}] `)];
  expect(units.map((edu, index) => annotations[index] + quoteRanges(text, [edu])).join(' ')).toBe(expected);
});

test.each([
  'It is free. You may stay, [NS contingency-condition] provided that you help.',
  'It is late. As soon as the bell rings, [SN context-circumstance] we leave.',
  'Cats sleep a lot. [NN adversative-contrast] Conversely, horses sleep little.',
  'It was passed. The act provided that roads be free.',
  'It is urgent. Come as soon as possible.',
  'It is small. Rather few people live there.',
])('labelEnglishByRule: %s', (expected) => {
  const text = expected.replace(/\[.*?\] /g, '');
  const { units = [], relations = [] } = labelEnglishByRule({ name: 'a', text }, analyzer);
  const actual = relations
    .filter(({ relation }) => relation !== 'unknown')
    .reduceRight((annotatedText, { boundary, nuclearity, relation }) => {
      const { start } = units[boundary];
      return `${annotatedText.slice(0, start)}[${nuclearity} ${relation}] ${annotatedText.slice(start)}`;
    }, text);
  expect(actual).toBe(expected);
});

test('delexicalizeGum keeps dependencies and repetition, and replaces word hashes', () => {
  const document = parseDocument(
    { name: 'GUM_news_a', text: 'Ferries pass other ferries.' },
    analyzer.syntax,
  );
  const [delexicalized] = delexicalizeGum(
    { analyzer, gum: [document] },
    { sameClauseOrder: true, mapRelation: (relation) => relation },
  );
  const [original, actual] = [document, delexicalized].map(({ blocks }) => blocks[0].sentences[0]);
  const getArcs = (sentence: typeof original) =>
    sentence.map(({ head, deprel }) => [head?.index, deprel.text]);
  expect(getArcs(actual)).toEqual(getArcs(original));
  expect(actual[0].lexeme.word.hash).not.toBe(original[0].lexeme.word.hash);
  expect(actual[0].lexeme.word.hash).toBe(actual[3].lexeme.word.hash);
});
