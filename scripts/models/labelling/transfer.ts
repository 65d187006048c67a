import type { LinearAnalyzer } from '../../../server/src/engines/linear/analyzer';
import { parseTag, type Sentence, Token } from '../../../server/src/engines/linear/syntax/token';
import { mixHash, type Term } from '../../../server/src/ml/features/term';
import { UNKNOWN_LABEL } from '../../../server/src/training/gold-oracle';
import { buildLexicon } from '../../../server/src/training/lexicon-builder';
import {
  type ParsedDocument,
  parseDocument,
  parseDocumentStructure,
  type TransferMetadata,
} from '../../../server/src/training/parsed-document';
import { extractSenseExamples } from '../../../server/src/training/sense-examples';
import type { CorpusDirectory } from '../corpus-directory';
import type { SourceLanguageData } from '../teacher/distillation-data';

/** Maps English XPOS tags to the inflection labels of the other languages' taggers. */
const XPOS_TO_INFLECTION: Readonly<Partial<Record<string, string>>> = {
  VBD: 'Past',
  VBP: 'Pres',
  VBZ: 'Pres',
  MD: 'Pres',
  VBN: 'Part',
  VBG: 'Ger',
  VB: 'Inf',
};

/** The written and prepared genres of GUM, which are closest to the target domain. */
const PROSE_GENRE = /_(?:academic|bio|essay|interview|letter|news|speech|textbook|voyage)_/;

/** The English resources for cross-lingual transfer. */
export interface EnglishSource {
  readonly analyzer: LinearAnalyzer;
  /** GUM's training documents, parsed by `analyzer`. */
  readonly gum: readonly ParsedDocument[];
}

export function loadEnglishSource(corpusDirectory: CorpusDirectory, analyzer: LinearAnalyzer): EnglishSource {
  return {
    analyzer,
    gum: corpusDirectory.loadGumTrainingSet().map((gold) => parseDocument(gold, analyzer.syntax)),
  };
}

export interface TransferOptions {
  readonly sameClauseOrder: boolean;
  /** Maps a GUM relation to the target language's inventory, if it has an equivalent. */
  mapRelation(relation: string): string | null | undefined;
}

/**
 * Delexicalised GUM, from which another language learns how tags, deprels, lengths, punctuation, repetition
 * and connective senses predict relations. Only non-explicit senses are kept.
 */
export function delexicalizeGum({ gum }: EnglishSource, options: TransferOptions): ParsedDocument[] {
  const proseDocuments = gum.filter(({ gold }) => PROSE_GENRE.test(gold.name));
  // Uses GUM's PDTB 3 senses, which match the other lexicons. Eng-DiMLex labels every "but" and "although"
  // as Contrast.
  const lexicon = buildLexicon(proseDocuments, { phrases: [], pairs: [] });
  const transferred: TransferMetadata = { lexicon, sameClauseOrder: options.sameClauseOrder };
  return proseDocuments.map(({ gold: document, blocks }, index) => ({
    transferred,
    gold: {
      ...document,
      relations: document.relations?.map((node) => ({
        ...node,
        relation: options.mapRelation(node.relation) ?? UNKNOWN_LABEL.relation,
      })),
      senses: document.senses?.filter(({ connective }) => connective.length === 0),
    },
    blocks: blocks.map(({ start, sentences }) => ({
      start,
      sentences: sentences.map((sentence) => delexicalizeSentence(sentence, index)),
    })),
  }));
}

/** Lexicalised GUM for the teacher, whose encoder is multilingual. */
export function createSourceLanguageData(
  corpusDirectory: CorpusDirectory,
  { analyzer, gum }: EnglishSource,
): SourceLanguageData {
  const { structure, senses, language } = analyzer;
  const annotated = gum.map((parsed) => {
    const document = parseDocumentStructure(parsed, structure);
    return { document, examples: extractSenseExamples(document, senses.model.lexicon, structure.relations) };
  });
  return { embeddingStore: corpusDirectory.createEmbeddingStore(language), senses: annotated };
}

/** Salts word hashes per document, which preserves repetition but removes lexical identity. */
function delexicalizeSentence(sentence: Sentence, salt: number): Sentence {
  const saltTerm = ({ text, hash }: Term): Term => ({ text, hash: mixHash(salt, hash) >>> 2 });
  const tokens = sentence.map(({ start, end, lexeme }) => {
    const saltedLexeme = {
      ...lexeme,
      word: saltTerm(lexeme.word),
      stem: saltTerm(lexeme.stem),
      cluster: saltTerm(lexeme.word),
    };
    return new Token(start, end, lexeme.isPunctuation ? { ...lexeme, cluster: lexeme.word } : saltedLexeme);
  });
  sentence.forEach(({ index, head, deprel, tag }) => {
    const [pos, inflection] = tag.text.split(' ');
    const token = tokens[index];
    token.index = index;
    token.deprel = deprel;
    token.head = head && tokens[head.index];
    token.tag = parseTag(`${pos} ${XPOS_TO_INFLECTION[inflection] ?? ''}`.trim());
  });
  return tokens;
}
