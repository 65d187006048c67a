import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { getRelationDefinition, getSenseDefinition } from '../../server/src/discourse/glossary';
import { getDisrptClass, isSenseLabel, UNRELATED_LABEL } from '../../server/src/discourse/labels';
import { LANGUAGES } from '../../server/src/languages';
import { AUTO_LANGUAGE, ModelRegistry } from '../../server/src/storage/models/model-registry';
import { parsePlainText } from '../../server/src/text/plain-text';
import { quoteRanges } from '../../server/src/text/range';

const registry = new ModelRegistry('server/models');
const analyzeTokens = (code: string, text: string, tokenised = false) =>
  registry.getAnalyzer(code).syntax.analyze(text, tokenised).flat();

describe.each([...LANGUAGES.values()])('$name', ({ code, name }) => {
  const analyzer = registry.getAnalyzer(code);
  const exampleText = readFileSync(`examples/${name.toLowerCase()}.txt`, 'utf8');

  test('is identified', async () =>
    expect((await registry.getEngine(AUTO_LANGUAGE, parsePlainText(exampleText))).modelInfo).toBe(
      analyzer.modelInfo,
    ));

  test('has a definition and a class for each relation', () => {
    const relations = analyzer.structure.relations.labels.map(({ relation }) => relation);
    expect(
      relations.filter((relation) => !getRelationDefinition(relation) || !getDisrptClass(relation)),
    ).toEqual([]);
  });

  test('has a definition for each sense', () => {
    const { explicitClassifier, nonExplicitClassifier } = analyzer.senses;
    const senses = [...explicitClassifier.labelSet.labels, ...nonExplicitClassifier.labelSet.labels].filter(
      (label) => label !== UNRELATED_LABEL && isSenseLabel(label),
    );
    expect(senses.filter((sense) => !getSenseDefinition({ sense, type: 'Implicit' }))).toEqual([]);
  });
});

test.each([
  ['pt', 'O Sr. Lima deu-lhe o guarda-chuva do avô.', 'o sr. lima deu -lhe o guarda-chuva do avô .'],
  ['pt', 'Dir-se-ia que vamos fazê-lo.', 'dir-se-ia que vamos fazê -lo .'],
  ['tr', "IŞIK İzmir'de 19. yüzyılda yandı.", "ışık izmir'de 00. yüzyılda yandı ."],
  ['tr', 'Doç. Dr. Ilgın İLK geldi.'.normalize('NFD'), 'doç. dr. ılgın ilk geldi .'],
])('tokenises and normalises %s: %s', (code, text, expectedWords) =>
  expect(
    analyzeTokens(code, text)
      .map(({ lexeme }) => lexeme.word.text)
      .join(' '),
  ).toBe(expectedWords),
);

test.each([
  ['pt', 'De_ o cais a_ a ponte , vamos fazê# -lo por_ o rio', 'Do cais à ponte, vamos fazê-lo pelo rio'],
  ['pt', 'Saiu de a casa de ele em o inverno', 'Saiu da casa dele no inverno'],
  ['tr', 'Köprüde ki yol çok önem li dir', 'Köprüdeki yol çok önemlidir'],
])('merges the split words of %s corpus text into their raw forms: %s', (code, split, typed) => {
  const getLexemes = (text: string, tokenised: boolean) =>
    analyzeTokens(code, text, tokenised).map(({ lexeme }) => lexeme);
  expect(getLexemes(split, true)).toEqual(getLexemes(typed, false));
});

/** The verb "zırtlamak" is a nonce word, so it is out of vocabulary. */
test.each([
  ['Kitabı okumadı.', 'oku VERB Past Neg'],
  ['Yarın eve gelecek.', 'gel VERB Fut'],
  ['Kapıyı zırtlamadı.', 'zırtla VERB Past Neg'],
  ['Kapıyı zırtlayarak çıktı.', 'zırtla VERB -ArAk'],
  ['Kapıyı zırtlayıp çıktı.', 'zırtla VERB -Ip'],
  ['Kapıyı zırtlayınca çıktı.', 'zırtla VERB -IncA'],
  ['Kapıyı zırtlarken düştü.', 'zırtla VERB -ken'],
  ['Kapıyı zırtlamazsa çıkamaz.', 'zırtla VERB -sA Neg'],
])('Turkish morphology: %s', (text, expected) =>
  expect(analyzeTokens('tr', text).map(({ lexeme, tag }) => `${lexeme.stem.text} ${tag.text}`)).toContain(
    expected,
  ),
);

/** `[NS class]` marks each boundary with its nuclearity and class. */
test.each([
  ['pt', 'Ficamos em casa [NS explanation] porque estava chovendo.'],
  ['pt', 'Se o rio subir, [SN condition] a balsa vai parar.'],
  ['pt', 'A balsa, [NS elaboration] que foi construída em 1962, [NN same-unit] precisa de um motor novo.'],
  ['pt', 'Ele economizou dinheiro [NS purpose] para comprar um barco.'],
  ['pt', 'A ponte é nova. [SN concession] No entanto, ninguém a usa.'],
  ['pt', 'Por que a balsa parou? [SN query] O motor quebrou.'],
  ['pt', 'As paredes são azuis e verdes.'],
  ['tr', 'Nehir yükselirse [SN condition] feribot duracak.'],
  ['tr', 'Bir tekne almak için [SN purpose] para biriktirdi.'],
  ['tr', 'Yağmur yağdığı için [SN causal] evde kaldık.'],
  ['tr', 'Kapıyı açarken [SN temporal] düştü.'],
  ['tr', '"Dükkân bugün kapalı," [NS attribution] dedi.'],
  ['tr', 'Duvarlar mavi ve yeşil.'],
])('EDUs and relations in %s: %s', (code, annotatedText) => {
  const text = annotatedText.replace(/\[.*?\] /g, '');
  const { units, relations } = registry.getAnalyzer(code).analyze(text).flatten();
  const boundaryLabels = [
    '',
    ...relations.map((relation) => `[${relation.nuclearity} ${relation.class ?? ''}] `),
  ];
  expect(units.map((edu, index) => boundaryLabels[index] + quoteRanges(text, [edu])).join(' ')).toBe(
    annotatedText,
  );
});

test.each([
  ['pt', 'A cidade tem um porto. A ponte é nova, mas ninguém a usa.'],
  ['tr', 'Şehirde bir liman var. Köprü yeni açıldı, ancak kimse kullanmıyor.'],
])(
  'a sentence-internal connective in %s does not affect the preceding sentence boundary: %s',
  (code, text) => {
    const [outer, inner] = registry.getAnalyzer(code).analyze(text).flatten().relations;
    expect(inner).toMatchObject({ class: 'concession', nuclearity: 'SN' });
    expect(outer.class).not.toBe('concession');
  },
);

/** Brackets mark the connective. */
test.each([
  ['pt', 'A ponte é nova. [No entanto], ninguém a usa.', 'Comparison.Concession.Arg2-as-denier'],
  ['pt', '[Embora] o barco seja antigo, ainda funciona.', 'Comparison.Concession.Arg1-as-denier'],
  ['pt', 'Choveu muito, [de modo que] o jogo foi cancelado.', 'Contingency.Cause.Result'],
  ['tr', 'Yağmur yağdığı [için] evde kaldık.', 'Contingency.Cause.Reason'],
  ['tr', 'Kapıyı [iterek] açtı.', 'Expansion.Manner.Arg2-as-manner'],
  ['tr', 'Bir ev alacak [kadar] para biriktirdi.', 'Comparison.Degree'],
  ['tr', '[Hem] ders çalışıyor [hem de] para kazanıyor.', 'Expansion.Conjunction'],
  ['tr', 'Tekne eski olmasına [rağmen] hâlâ çalışıyor.', 'Comparison.Concession.Arg1-as-denier'],
  ['tr', 'Fiyatlar düşmedi. [Aksine], her ay biraz daha arttı.', 'Expansion.Correction'],
])('connectives in %s: %s', (code, annotatedText, expected) => {
  const text = annotatedText.replace(/[[\]]/g, '');
  const { senses } = registry.getAnalyzer(code).analyze(text).flatten();
  const connective = annotatedText.match(/(?<=\[).*?(?=\])/g)?.join(' … ');
  expect(senses.map((relation) => [quoteRanges(text, relation.connective), relation.sense])).toEqual([
    [connective, expected],
  ]);
});

test.each([
  ['pt', 'Por que a balsa parou? O motor quebrou.'],
  ['tr', 'Feribot neden durdu? Motor bozuldu.'],
])('a question-answer pair in %s is Hypophora: %s', (code, text) =>
  expect(registry.getAnalyzer(code).analyze(text).flatten().senses).toMatchObject([{ type: 'Hypophora' }]),
);

test('the Portuguese implicit connective for Arg2-as-detail is a specification marker', () => {
  const { implicitConnectives } = registry.getAnalyzer('pt').model.discourse.senses;
  expect(implicitConnectives['Expansion.Level-of-detail.Arg2-as-detail']?.sentences).toMatch(
    /^(?:isto é|ou seja|na verdade)$/,
  );
});
