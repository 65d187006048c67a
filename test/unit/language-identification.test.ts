import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { identifyLanguage } from '../../server/src/languages/identify';
import { WorkspaceLanguages } from '../../server/src/lsp/documents/language-tracker';
import { parsePlainText } from '../../server/src/text/plain-text';

const SUPPORTED = ['en', 'pt', 'tr'];
const SENTENCES = {
  en: 'The ferry stayed in the harbour because the wind was too strong.',
  pt: 'A balsa ficou no porto porque o vento estava forte demais.',
  tr: 'Rüzgâr çok sert estiği için feribot limanda kaldı.',
  de: 'Die Fähre blieb im Hafen, weil der Wind zu stark war.',
  es: 'El barco se quedó en el puerto porque el viento era demasiado fuerte.',
  fr: 'Le bac est resté au port parce que le vent était trop fort.',
  it: 'Il traghetto è rimasto in porto perché il vento era troppo forte.',
  nl: 'De veerboot kon niet vertrekken omdat het te hard waaide.',
  pl: 'Prom został w porcie, ponieważ wiatr był zbyt silny.',
  ru: 'Паром остался в порту, потому что ветер был слишком сильным.',
  ca: 'El vaixell es va quedar al port perquè el vent bufava massa fort.',
  ja: '風が強すぎたので、フェリーは港にとどまった。',
};
/** Valid in English and in Portuguese. */
const AMBIGUOUS_TEXT = 'Hotel central';

const identifyText = (text: string, supported = SUPPORTED) =>
  identifyLanguage(parsePlainText(text), supported);

describe('identifyLanguage', () => {
  test.each(Object.entries(SENTENCES))('identifies one sentence in %s', (expected, text) => {
    expect(identifyText(text)).toBe(expected);
    expect(identifyText(text, Object.keys(SENTENCES))).toBe(expected);
  });

  test.each([
    ['a to-do list', 'en', '- buy milk\n- call dentist\n- renew passport\n- pay rent\n- fix bike'],
    ['a to-do list', 'pt', '- comprar leite\n- ligar ao dentista\n- pagar aluguel'],
    ['a to-do list', 'tr', '- süt al\n- dişçiyi ara\n- kirayı öde'],
    ['headings', 'en', 'Installation\n\nConfiguration\n\nUsage\n\nContributions\n\nLicense'],
    ['Latinate words', 'en', 'Federal tribunal admits regional appeals.'],
    ['Portuguese names', 'en', 'Our guests were Inês da Rocha, João dos Reis and Tomás de Brito.'],
    ['Turkish names', 'en', 'Thanks to Gökçe Yılmaz, Çağrı Şahin and Özgür Doğan.'],
    ['English names', 'pt', 'Falei com William Wright, Heather Smith e Matthew Brown.'],
    ['capitalised nouns', 'de', 'Der Hund und die Katze im Garten'],
    ['title case', 'pt', 'Uma Breve História das Pontes'],
    ['upper case', 'tr', 'BİLETLER GİŞEDEN ALINIR'],
    ['decomposed accents', 'tr', 'Ece geç kaldı çünkü otobüs gelmedi.'.normalize('NFD')],
    ['a URL', 'pt', 'Veja isto: https://example.org/how-to-write-the-best-release-notes-for-your-users'],
  ])('identifies %s in %s', (_, expected, text) => expect(identifyText(text)).toBe(expected));

  test.each(['', '12 + 30 = 42', '🙂', '\ud800\0'])('uses the first supported language for %j', (text) =>
    expect(identifyText(text, ['tr', 'en'])).toBe('tr'),
  );

  test('ignores a foreign epigraph', () =>
    expect(identifyText([SENTENCES.fr, ...Array<string>(5).fill(SENTENCES.pt)].join('\n\n'))).toBe('pt'));
});

function createWorkspace(files: Record<string, string | Buffer> = {}) {
  const rootDirectory = mkdtempSync(join(tmpdir(), 'discourse-languages-'));
  onTestFinished(() => rmSync(rootDirectory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(rootDirectory, name)), { recursive: true });
    writeFileSync(join(rootDirectory, name), content);
  }
  return new WorkspaceLanguages(() => rootDirectory);
}

/** Returns a function that sets the document's text and returns its language. */
function openDocument(workspace: WorkspaceLanguages, uri = 'untitled:1') {
  const tracker = workspace.createTracker(uri);
  return (text: string) => tracker.identifyLanguage(parsePlainText(text), SUPPORTED);
}

/** The languages that a new document goes through while `text` is typed, without consecutive duplicates. */
function typeText(workspace: WorkspaceLanguages, text: string) {
  const setText = openDocument(workspace);
  return Array.from({ length: text.length + 1 }, (_, length) => setText(text.slice(0, length))).filter(
    (language, index, languages) => language !== languages[index - 1],
  );
}

describe('LanguageTracker', () => {
  test.each(['en', 'pt'] as const)('resolves ambiguous text to the usual language, %s', (language) => {
    const workspace = createWorkspace({
      'README.md': SENTENCES.tr,
      'chapters/1.md': SENTENCES[language],
      'chapters/2.txt': SENTENCES[language],
    });
    expect(openDocument(workspace)(AMBIGUOUS_TEXT)).toBe(language);
  });

  test('does not count dependencies, hidden, binary or empty files', () => {
    const workspace = createWorkspace({
      'a.txt': '',
      'b.txt': '',
      'binary.txt': Buffer.from([0, 1, 2, 0, 255, 0, 0, 3]),
      'node_modules/a/README.md': SENTENCES.en,
      'node_modules/b/README.md': SENTENCES.en,
      '.cache/a.txt': SENTENCES.en,
      '.cache/b.txt': SENTENCES.en,
      'texto.txt': SENTENCES.pt,
    });
    expect(openDocument(workspace)('')).toBe('pt');
  });

  test('counts opened documents when there is no workspace folder', () => {
    const workspace = new WorkspaceLanguages(() => undefined);
    expect(openDocument(workspace, 'untitled:1')('')).toBe('en');
    openDocument(workspace, 'untitled:2')(SENTENCES.tr);
    expect(openDocument(workspace, 'untitled:3')('')).toBe('tr');
  });

  test('keeps the usual language of each workspace folder separate', () => {
    const workspace = new WorkspaceLanguages((uri) => join(tmpdir(), 'missing', dirname(uri)));
    openDocument(workspace, 'first/a.txt')(SENTENCES.pt);
    openDocument(workspace, 'second/a.txt')(SENTENCES.tr);
    expect(openDocument(workspace, 'first/b.txt')('')).toBe('pt');
    expect(openDocument(workspace, 'second/b.txt')('')).toBe('tr');
  });

  test.each(Object.entries(SENTENCES))(
    'overrides both preferences for a sentence in %s',
    (expected, text) => {
      const workspace = createWorkspace({ 'a.txt': SENTENCES.pt, 'b.txt': SENTENCES.pt });
      const setText = openDocument(workspace);
      expect(setText('')).toBe('pt');
      expect(setText(text)).toBe(expected);
      expect(openDocument(workspace, 'untitled:2')(text)).toBe(expected);
    },
  );

  test.each(['en', 'pt', 'tr'] as const)(
    'never switches while typing in the usual language, %s',
    (language) =>
      expect(typeText(createWorkspace({ 'a.txt': SENTENCES[language] }), SENTENCES[language])).toEqual([
        language,
      ]),
  );

  test.each(['pt', 'tr', 'de', 'es', 'fr', 'ru'] as const)('switches once while typing in %s', (language) =>
    expect(typeText(createWorkspace({ 'a.txt': SENTENCES.en }), SENTENCES[language])).toEqual([
      'en',
      language,
    ]),
  );

  test('keeps the current language for ambiguous text, until the document is emptied', () => {
    const setText = openDocument(createWorkspace({ 'a.txt': SENTENCES.en, 'b.txt': SENTENCES.en }));
    expect([SENTENCES.pt, AMBIGUOUS_TEXT, ''].map(setText)).toEqual(['pt', 'pt', 'en']);
  });
});
