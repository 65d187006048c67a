import { writeHtmlPage } from '../diagram/html-page';
import { writeSvg } from '../diagram/svg';
import type { PairSet } from '../discourse/types';
import { looksLikeRels, readLabelledRels } from './disrpt/rels-reader';
import { selectRelsTask, writeRels } from './disrpt/rels-writer';
import { looksLikeTok, readTok, writeTok } from './disrpt/tok';
import {
  getCsvWarnings,
  getRelsWarnings,
  getRs4Warnings,
  getRsdWarnings,
  getTreeWarnings,
} from './export-warnings';
import { type CorpusContent, createPerDocumentWriter, type FormatReader, type FormatWriter } from './format';
import type { CorpusFormatName, DiagramFormatName, ExportFormatName } from './format-names';
import { looksLikeJson, readJson, writeJson } from './json';
import { LENS_EXTENSION, looksLikeLens } from './lens/parser';
import { hasBrokenLink, hasMissingConnective, readLens } from './lens/reader';
import { getLensWarnings, writeLens } from './lens/writer';
import { looksLikeCsv, readCsv } from './pairs/csv-reader';
import { writeCsv } from './pairs/csv-writer';
import { looksLikeConll16, readConll16 } from './pdtb/conll16-reader';
import { getConll16Warnings, writeConll16 } from './pdtb/conll16-writer';
import { looksLikeDatt, readDatt, writeDatt } from './pdtb/datt';
import { looksLikePcc, readPcc } from './pdtb/pcc-reader';
import { getPccWarnings, writePcc } from './pdtb/pcc-writer';
import { looksLikePdtb2, readPdtb2, writePdtb2 } from './pdtb/pdtb2';
import { looksLikePdtbPipe, readPdtbPipe, writePdtbPipe } from './pdtb/pipe';
import { looksLikeDis, readDis, writeDis } from './rst/dis';
import { looksLikeRs3, readRs3 } from './rst/rs3-reader';
import { writeRs3 } from './rst/rs3-writer';
import { writeRs4 } from './rst/rs4-writer';
import { looksLikeRsd, readRsd, writeRsd } from './rst/rsd';
import { createTreeWriter } from './rst/source-file';
import { createStandoffWriter, getSourceRecords, type SourceRecords } from './source-records';

const ATTRIBUTION_SOURCE_PATTERN = /\|(?:Wr|Ot|Arb)\|/;

const ENHANCED_TREE_LAYERS = ['units', 'relations', 'signals', 'secondaryEdges'] as const;

const RS3_READER: FormatReader = {
  extensions: ['.rs3', '.rs4'],
  matches: looksLikeRs3,
  read: (content, name) => [readRs3(content, name)],
};

/** Write-only formats. */
export const DIAGRAM_WRITERS: Readonly<Record<DiagramFormatName, FormatWriter>> = {
  svg: { layers: ENHANCED_TREE_LAYERS, write: createPerDocumentWriter('.svg', writeSvg) },
  html: {
    layers: [...ENHANCED_TREE_LAYERS, 'senses'],
    write: createPerDocumentWriter('.html', writeHtmlPage),
  },
};

const readRelsFile: FormatReader['read'] = (content, name, _, onRowError) => [
  readLabelledRels(content, name, onRowError),
];

/** Returns the source rows if `annotations` are those of one `.rels` file for `task`. */
function getRelsSource(
  { documents, pairSets }: CorpusContent,
  task: PairSet['task'],
): SourceRecords | undefined {
  const isOneSet = documents.length === 0 && pairSets.length === 1 && pairSets[0].task === task;
  return isOneSet ? getSourceRecords(pairSets[0], 'rels') : undefined;
}

/** A `.rels` file contains either relations or senses: those of `preferredTask`, if there are any. */
function createRelsFormat(preferredTask: PairSet['task']): FormatReader & FormatWriter {
  return {
    extensions: ['.rels'],
    matches: looksLikeRels,
    read: readRelsFile,
    formatSpecificContent: { 'relation types': /\t(?:explicit|implicit)\t/ },
    layers: ['relations', 'secondaryEdges', 'senses', 'pairs'],
    write: (annotations, name) => {
      const task = selectRelsTask(annotations, preferredTask);
      const content = getRelsSource(annotations, task)?.content ?? writeRels(annotations, task);
      return [{ name: `${name}.${task === 'senses' ? 'pdtb' : 'rst'}.rels`, content }];
    },
    getWarnings: (annotations) => {
      const task = selectRelsTask(annotations, preferredTask);
      return getRelsSource(annotations, task) ? [] : getRelsWarnings(annotations, task);
    },
  };
}

/** In detection order: the first match wins, so formats with permissive tests come last. */
export const CORPUS_FORMATS: Readonly<
  Record<CorpusFormatName, FormatReader & FormatWriter> &
    Record<string, FormatReader | (FormatReader & FormatWriter)>
> = {
  lens: {
    extensions: [LENS_EXTENSION],
    matches: looksLikeLens,
    read: (content, name, _, onRowError) => readLens(content, name, onRowError),
    skipsMerging: true,
    ignoredContent: {
      'draft labels': /^(?:\?.*\| *[^|\s]|[=!].*\|(?:[^|\n]*[ ;])?\? )[^|\n]*$/m,
      disputes: /^[ \t]*>/m,
      'signals or edges that do not resolve': { test: hasBrokenLink },
      'connectives that are not in the text': { test: hasMissingConnective },
      comments: /^[ \t]*#(?!\s*(?:discourse-lens\s+\d|(?:language|status|passages|adjudication)\s*[:=]))/im,
    },
    layers: [...ENHANCED_TREE_LAYERS, 'senses', 'corrections'],
    // Documents with constraints are the passages of one `.lens` file, and are written to one file.
    write: (annotations, name) =>
      annotations.documents.every(({ confirmations }) => confirmations)
        ? [{ name: name + LENS_EXTENSION, content: writeLens(annotations.documents) }]
        : createPerDocumentWriter(LENS_EXTENSION, (document) => writeLens([document]))(annotations, name),
    getWarnings: getLensWarnings,
  },
  json: {
    extensions: [],
    matches: looksLikeJson,
    read: (content, _name, _rawTexts, onRowError) => readJson(content, onRowError),
    layers: [...ENHANCED_TREE_LAYERS, 'senses', 'connectives', 'pairs'],
    isStandoff: true,
    write: (annotations, name) => [{ name: `${name}.json`, content: writeJson(annotations) }],
  },
  rs3: { ...RS3_READER, ...createTreeWriter('rs3', writeRs3, getTreeWarnings) },
  rs4: { ...RS3_READER, ...createTreeWriter('rs4', writeRs4, getRs4Warnings), layers: ENHANCED_TREE_LAYERS },
  datt: {
    extensions: [],
    matches: looksLikeDatt,
    read: (...args) => [readDatt(...args)],
    formatSpecificContent: { 'modifiers, supplements and shared spans': /<(?:Mod|Supp\w+|Shared)>\s*<Span/ },
    layers: ['senses'],
    isStandoff: true,
    write: createStandoffWriter('datt', '.xml', writeDatt),
  },
  pcc: {
    extensions: [],
    matches: looksLikePcc,
    read: (content, name, _, onRowError) => [readPcc(content, name, onRowError)],
    layers: ['senses'],
    write: createPerDocumentWriter('.xml', writePcc),
    getWarnings: getPccWarnings,
  },
  conll16: {
    extensions: [],
    matches: looksLikeConll16,
    read: (content, _, rawTexts, onRowError) => readConll16(content, rawTexts, onRowError),
    formatSpecificContent: { 'token indexes': /"TokenList"\s*:\s*\[\s*[[\d]/ },
    layers: ['senses'],
    isStandoff: true,
    write: writeConll16,
    getWarnings: getConll16Warnings,
  },
  dis: {
    extensions: ['.dis'],
    matches: looksLikeDis,
    read: (content, name) => [readDis(content, name)],
    ...createTreeWriter('dis', writeDis, (annotations) =>
      getTreeWarnings(annotations, { requiresSingleRoot: true }),
    ),
  },
  pdtb: {
    extensions: ['.pipe'],
    matches: looksLikePdtbPipe,
    allowsEmptyFile: true,
    read: (...args) => [readPdtbPipe(...args)],
    formatSpecificContent: {
      attributions: ATTRIBUTION_SOURCE_PATTERN,
      'rejected rows': /\|Rejected\|/,
      links: /\|LINK\d+\s*$/m,
    },
    layers: ['senses'],
    isStandoff: true,
    write: createStandoffWriter('pdtb', '.pipe', writePdtbPipe),
  },
  pdtb2: {
    extensions: [],
    matches: looksLikePdtb2,
    read: readPdtb2,
    formatSpecificContent: { attributions: ATTRIBUTION_SOURCE_PATTERN },
    layers: ['senses'],
    isStandoff: true,
    write: createStandoffWriter('pdtb2', '.pipe', writePdtb2),
  },
  rels: createRelsFormat('relations'),
  'pdtb-rels': { ...createRelsFormat('senses'), layers: ['senses', 'pairs'] },
  rsd: {
    extensions: ['.rsd'],
    matches: looksLikeRsd,
    read: (content, name, _, onRowError) => [readRsd(content, name, onRowError)],
    formatSpecificContent: { signals: /^(?:[^\t\n]*\t){9}[a-z]+-/m },
    ...createTreeWriter('rsd', writeRsd, getRsdWarnings),
  },
  tok: {
    extensions: ['.tok', '.conllu'],
    matches: looksLikeTok,
    read: (content, name, _, onRowError) => readTok(content, name, onRowError),
    ignoredContent: { 'tags and syntax': /\t0\troot\t/ },
    layers: ['units', 'connectives'],
    write: ({ documents }, name) => [{ name: `${name}.tok`, content: documents.map(writeTok).join('') }],
  },
  csv: {
    extensions: ['.csv', '.tsv'],
    matches: looksLikeCsv,
    read: (content, name, _, onRowError) => readCsv(content, name, onRowError),
    layers: ['relations', 'senses', 'pairs'],
    write: (annotations, name) => [{ name: `${name}.csv`, content: writeCsv(annotations) }],
    getWarnings: getCsvWarnings,
  },
};

export const FORMAT_WRITERS: Readonly<Record<ExportFormatName, FormatWriter>> = {
  ...CORPUS_FORMATS,
  ...DIAGRAM_WRITERS,
};

/** Whether `target` writes the files that `source` reads. */
export function isSameFormat(source: FormatReader, target: ExportFormatName): boolean {
  return target in CORPUS_FORMATS && CORPUS_FORMATS[target].read === source.read;
}

/** Returns the kinds of content in a file of the format `source` that a conversion to `target` omits. */
export function listOmittedContent(
  source: FormatReader,
  content: string,
  target: ExportFormatName,
): string[] {
  return Object.entries({
    ...source.ignoredContent,
    ...(!isSameFormat(source, target) && source.formatSpecificContent),
  })
    .filter(([, pattern]) => pattern.test(content))
    .map(([description]) => description);
}

const DETECTION_PREFIX_LENGTH = 16_000;

/** Detects the format from `content`. `extension` breaks ties, and is the fallback if no format matches. */
export function detectFormat(extension: string, content: string): FormatReader | undefined {
  const prefix = content.slice(0, DETECTION_PREFIX_LENGTH);
  const formats = Object.values(CORPUS_FORMATS);
  const formatByExtension = formats.find(({ extensions }) => extensions.includes(extension.toLowerCase()));
  // Any tab-separated format, valid or corrupt, also matches CSV, so CSV is tested last.
  const candidates = [formatByExtension, ...formats].filter((format) => format !== CORPUS_FORMATS.csv);
  const formatByContent = candidates.find((format) => format?.matches(prefix));
  return (
    formatByContent ??
    formatByExtension ??
    (CORPUS_FORMATS.csv.matches(prefix) ? CORPUS_FORMATS.csv : undefined)
  );
}
