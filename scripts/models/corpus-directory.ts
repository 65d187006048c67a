import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { range } from 'd3-array';
import type { AnnotatedDocument, PdtbRelation } from '../../server/src/discourse/types';
import type { WordClasses } from '../../server/src/engines/linear/syntax/vocabulary';
import { readConllu, type TreebankDocument } from '../../server/src/formats/conllu';
import type { Language } from '../../server/src/languages/language';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { globFiles, readTextFile } from '../../server/src/storage/files/read-files';
import { induceWordClasses } from '../../server/src/training/word-classes';
import type { ConnectiveSenseCounts } from './labelling/connective-sense-counts';
import { resolvePdtb3Sense } from './labelling/pdtb3-senses';
import { EmbeddingStore } from './teacher/embedding-store';

const SENTENCES_PER_CHUNK = 30;
const NEW_DOCUMENT = /^# newdoc.*\n/m;
const SAMPLE_LENGTH = 50_000;
/** Matches as many complete sentences as fit in 4,000 characters. */
const PASSAGE = /\S[^]{0,4000}(?:[.?!](?=\s)|$)/g;
/** Upweights TED-MDB, which is small but has the only gold senses for Portuguese and Turkish. */
export const TED_TALK_WEIGHT = 6;

/** TED-MDB annotates a second sense on the arguments of a Hypophora relation; PDTB 3 does not. */
function isNotHypophoraDuplicate(
  { type, arg1, arg2 }: PdtbRelation,
  _: number,
  relations: readonly PdtbRelation[],
): boolean {
  const hasSameArguments = (other: PdtbRelation) => other.arg1 === arg1 && other.arg2 === arg2;
  return (
    type === 'Hypophora' || !relations.some((other) => other.type === 'Hypophora' && hasSameArguments(other))
  );
}

/** Drops the syntactic annotation. */
export function toUnannotatedDocument({ name = '', text }: TreebankDocument): AnnotatedDocument {
  return { name, text };
}

/** Reads the training data directory, whose layout is described in docs/model-card.md. */
export class CorpusDirectory {
  constructor(
    private readonly rootDirectory: string,
    private readonly encoderDirectory: string,
    private readonly heldOutTalk?: string,
  ) {}

  readFile(file: string): string {
    return readTextFile(join(this.rootDirectory, file));
  }

  private listFiles(directory: string, pattern: string): string[] {
    return globFiles(join(this.rootDirectory, directory), pattern);
  }

  /** Excludes the dev split, which is held out from every stage for evaluation. */
  loadGumTrainingSet(): AnnotatedDocument[] {
    const [, trainingSection] = this.readFile('gum/splits.md').split(/^## train/m);
    const names = new Set(trainingSection.split(/^## /m)[0].match(/GUM_\w+/g));
    return this.loadAnnotatedDocuments('gum').filter(({ name }) => names.has(name));
  }

  /** Uses DISRPT's train split. */
  loadCstNewsTrainingSet(): AnnotatedDocument[] {
    const names = readConllu(this.readFile('disrpt/por.rst.cstn/por.rst.cstn_train.tok')).map(
      ({ name }) => name,
    );
    return this.loadAnnotatedDocuments('cstnews/rs3').filter(({ name }) => names.includes(name));
  }

  /** Loads one language of TED-MDB, with senses normalised to PDTB 3 names. */
  loadTedTalks({ name: languageName }: Language, senseCounts: ConnectiveSenseCounts): AnnotatedDocument[] {
    return this.loadAnnotatedDocuments(`ted-mdb/${languageName}/ann`)
      .filter(({ name }) => !this.heldOutTalk || !name.includes(this.heldOutTalk))
      .map((talk) => ({
        ...talk,
        senses: talk.senses?.filter(isNotHypophoraDuplicate).map((relation) => {
          const sense = relation.sense && (resolvePdtb3Sense(relation.sense) ?? relation.sense);
          // Drops implicit connectives that the lexicon lacks for this sense: in so small a corpus, a single
          // occurrence would become the sense's default connective.
          const isInLexicon = senseCounts
            .getSenseCounts(relation.implicitConnective ?? '')
            .some(([name]) => name === sense);
          return {
            ...relation,
            sense,
            implicitConnective: isInLexicon ? relation.implicitConnective : undefined,
          };
        }),
      }));
  }

  private loadAnnotatedDocuments(path: string): readonly AnnotatedDocument[] {
    const { documents, problems } = readCorpus([join(this.rootDirectory, path)]);
    if (problems.length > 0) throw new Error(problems.join('\n'));
    return documents;
  }

  loadTreebank(directory: string): TreebankDocument[] {
    return this.listFiles(directory, '*.conllu').flatMap((file) => readConllu(readTextFile(file)));
  }

  /** Groups a treebank of unrelated sentences into pseudo-documents, so that it can be split into folds. */
  loadTreebankChunks(directory: string): TreebankDocument[] {
    const sentences = this.listFiles(directory, '*.conllu').flatMap((file) =>
      readTextFile(file)
        .replace(/^# ?new(?:doc|par).*\n/gm, '')
        .trim()
        .split(/\n{2,}/),
    );
    return Array.from({ length: Math.ceil(sentences.length / SENTENCES_PER_CHUNK) }, (_, chunkIndex) => {
      const chunk = sentences.slice(chunkIndex * SENTENCES_PER_CHUNK, (chunkIndex + 1) * SENTENCES_PER_CHUNK);
      return { ...readConllu(chunk.join('\n\n'))[0], name: `${directory} ${chunkIndex}` };
    });
  }

  private loadUnlabelledSources({ code }: Language): string[] {
    return this.listFiles('text', `${code}-*.txt.gz`).map((file) =>
      gunzipSync(readFileSync(file)).toString(),
    );
  }

  /** The documents in the last `SAMPLE_LENGTH` characters of each unlabelled source. */
  sampleDocuments(language: Language): string[] {
    return this.loadUnlabelledSources(language)
      .flatMap((text) => text.slice(-SAMPLE_LENGTH).split(NEW_DOCUMENT))
      .map((document) => document.replace(/\n+/g, '\n\n'));
  }

  /** Samples passages at a regular stride, up to about `characterBudget` characters per unlabelled source. */
  samplePassages(language: Language, characterBudget: number): AnnotatedDocument[] {
    return this.loadUnlabelledSources(language).flatMap((source, sourceIndex) => {
      const passages = source.split(NEW_DOCUMENT).flatMap((text) => text.trim().match(PASSAGE) ?? []);
      const stride = Math.max(1, source.length / characterBudget);
      return range(0, passages.length, stride).map((index) => ({
        name: `source ${sourceIndex}, passage ${Math.floor(index)}`,
        text: passages[Math.floor(index)].replace(/\n+/g, '\n\n'),
      }));
    });
  }

  /** The paragraphs of the unlabelled sources and of `treebanks`. */
  loadParagraphs(language: Language, treebanks: readonly TreebankDocument[]): string[] {
    const unlabelled = this.loadUnlabelledSources(language)
      .flatMap((text) => text.split('\n'))
      .filter((line) => !line.startsWith('# newdoc'));
    return [...unlabelled, ...treebanks.flatMap(({ text }) => text.split('\n\n'))];
  }

  buildWordClasses(language: Language, treebanks: readonly TreebankDocument[]): WordClasses {
    return induceWordClasses(this.loadParagraphs(language, treebanks), language);
  }

  /** Embeddings are standardised on a sample of the NTREX file named `variety`. */
  createEmbeddingStore(language: Language, variety = language.code): EmbeddingStore {
    const sample = this.loadNewsLines(variety).map(([, ...lines]) => lines.slice(0, 2).join(' '));
    return new EmbeddingStore(this.encoderDirectory, language, sample.join('\n\n'));
  }

  /** The NTREX parallel news articles, with each line as a paragraph. */
  loadNewsArticles(variety: string): AnnotatedDocument[] {
    return this.loadNewsLines(variety).map((lines, index) => ({
      name: `ntrex ${variety} ${index}`,
      text: lines.join('\n\n'),
    }));
  }

  /** The lines of each NTREX article. Line indices are aligned across languages. */
  private loadNewsLines(variety: string): string[][] {
    return this.readFile(`text/ntrex/${variety}.txt`)
      .split(NEW_DOCUMENT)
      .slice(1)
      .map((article) => article.split('\n').filter((line) => line.trim()));
  }
}
