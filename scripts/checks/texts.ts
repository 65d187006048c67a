// The texts on which the writing checks are fitted and measured. No test partition is read.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readConllu } from '../../server/src/formats/conllu';
import { globFiles, readTextFile } from '../../server/src/storage/files/read-files';

export interface SampleText {
  readonly genre: string;
  /** Plain text, with a blank line between paragraphs. */
  readonly text: string;
}

export interface TextSplit {
  /** For weights and thresholds. Without it, only the check that has neither is measured. */
  readonly tuning?: readonly SampleText[];
  /** For the reported figures. */
  readonly heldOut: readonly SampleText[];
}

/** AMALGUM's interviews are speech, and its biographies are from Wikipedia, on which the model was trained. */
const AMALGUM_GENRES = new Set(['academic', 'fiction', 'news', 'voyage', 'whow']);
const GUM_WRITTEN_GENRE = /^GUM_(?:academic|bio|essay|fiction|letter|news|textbook|voyage|whow)_/;

const isEven = (_: unknown, index: number) => index % 2 === 0;
const isOdd = (_: unknown, index: number) => index % 2 === 1;

/** `genre` defaults to the second part of each document's name. */
function readUnlabelled(corporaDirectory: string, source: string, genre?: string): SampleText[] {
  const content = gunzipSync(readFileSync(join(corporaDirectory, 'text', `${source}.txt.gz`))).toString();
  return content
    .split(/^# newdoc id = /m)
    .slice(1)
    .map((document) => {
      const [name, ...paragraphs] = document.trim().split('\n');
      return { genre: genre ?? name.split('_')[1], text: paragraphs.join('\n\n') };
    });
}

function splitEnglish(corporaDirectory: string): TextSplit {
  const amalgum = readUnlabelled(corporaDirectory, 'en-amalgum').filter(({ genre }) =>
    AMALGUM_GENRES.has(genre),
  );
  const [, devSection] = readTextFile(join(corporaDirectory, 'gum/splits.md')).split(/^## /m);
  const gum = [...devSection.matchAll(/GUM_\w+/g)]
    .filter(([name]) => GUM_WRITTEN_GENRE.test(name))
    .flatMap(([name]) => readConllu(readTextFile(join(corporaDirectory, `gum/dep/${name}.conllu`))))
    .map(({ text }) => ({ genre: 'GUM dev', text }));
  return {
    tuning: amalgum.filter(isEven),
    heldOut: [...amalgum.filter(isOdd), ...gum, ...readUnlabelled(corporaDirectory, 'en-osguide', 'guides')],
  };
}

/** Undoes CRPC's tokenisation of contractions, clitics and punctuation. */
function detokenizeCrpc(text: string): string {
  const prefixes: Record<string, string> = { de: 'd', em: 'n', por: 'pel', a: 'a' };
  return text
    .replace(/\b(de|em|por|a)_ (\p{L})/giu, (_, preposition: string, letter: string) => {
      const merged = (prefixes[preposition.toLowerCase()] + letter).replace('aa', 'à');
      return /^\p{Lu}/u.test(preposition) ? merged[0].toUpperCase() + merged.slice(1) : merged;
    })
    .replace(/#? (?=-\p{L})| (?=[,.;:!?)»])|(?<=[(«]) /gu, '');
}

function splitPortuguese(corporaDirectory: string): TextSplit {
  const readDocuments = (file: string) => readConllu(readTextFile(join(corporaDirectory, file)));
  const devNames = readDocuments('disrpt/por.rst.cstn/por.rst.cstn_dev.tok').map(({ name }) => `${name}.txt`);
  const isDev = (file: string) => devNames.some((name) => file.endsWith(name));
  const newsFiles = globFiles(join(corporaDirectory, 'cstnews/txt'), '*.txt');
  const readNews = (file: string) => ({ genre: 'CSTNews', text: readTextFile(file) });
  const heldOut = [
    ...readDocuments('disrpt-2023/por.pdtb.crpc/por.pdtb.crpc_train.tok').map(({ text }) => ({
      genre: 'CRPC',
      text: detokenizeCrpc(text),
    })),
    ...newsFiles.filter(isDev).map(readNews),
    ...readUnlabelled(corporaDirectory, 'pt-osguide', 'guides'),
  ];
  return { heldOut };
}

/** The discourse model has seen all this text. The sentence splitter, which alone a repetition depends on, has not. */
function splitTurkish(corporaDirectory: string): TextSplit {
  const texts = ['d2l', 'istihza', 'osguide', 'xquad'].flatMap((source) =>
    readUnlabelled(corporaDirectory, `tr-${source}`, source),
  );
  return { heldOut: texts.filter(isOdd) };
}

/** By language code. */
export const TEXT_SPLITTERS: Readonly<Record<string, (corporaDirectory: string) => TextSplit>> = {
  en: splitEnglish,
  pt: splitPortuguese,
  tr: splitTurkish,
};
