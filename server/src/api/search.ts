import { DocumentAnalysis } from '../discourse/document-analysis';
import { getDisrptClass } from '../discourse/labels';
import { findSchemeLabel, getSchemeLabelClass, type LabelScheme } from '../discourse/scheme/scheme';
import type { Hit, SourcedDocument } from '../queries/search/hits';
import { addConfirmedLabels, convertPairToDocument } from '../queries/search/partial-documents';
import {
  assertKnownLabels,
  assertValidCategories,
  type LabelInventory,
  type SearchQuery,
} from '../queries/search/query';
import { type SearchContext, searchDocument } from '../queries/search/search-document';
import { compileRegex } from '../queries/user-regex';
import { createTimedRegexRunner, DEFAULT_REGEX_TIMEOUT_MS } from '../runtime/regex-timeout';
import type { Corpus } from '../storage/corpora/corpus';
import { createFileLocator, createPositionLocator } from '../storage/corpora/file-positions';
import { removeRedundantPairs } from '../storage/corpora/training-corpus';
import { NoModelError } from '../storage/models/model-registry';
import { quoteRanges } from '../text/range';
import type { AnalyzedText, EngineResolver } from './analyzed-text';

export interface SearchOptions {
  readonly query: SearchQuery;
  readonly contextWordCount: number;
  readonly encoding?: string;
  /** Finds the connectives of documents that have only a tree. */
  readonly resolveEngine: EngineResolver;
  readonly resolveScheme: (path: string) => LabelScheme | undefined;
  /** The longest time for which `query.text` may run on one document of up to a million characters. */
  readonly regexTimeoutMs?: number;
}

const CHARACTERS_PER_TIMEOUT = 1e6;
/** In characters. */
const LANGUAGE_SAMPLE_LENGTH = 4000;

/** One query over any number of documents. The command line and the editor both run it. */
export class Search {
  private readonly context: SearchContext;
  private readonly counts = { documents: 0, withoutTree: 0, withoutSenses: 0, pairsWithoutConnective: 0 };
  private readonly classResolvers = new Map<string, SourcedDocument['getClass']>();
  private readonly languagesWithoutModel = new Set<string>();

  /** Throws an `InputError` for an invalid query, before anything is read. */
  constructor(
    private readonly options: SearchOptions,
    signal: AbortSignal,
  ) {
    const { query, contextWordCount, regexTimeoutMs = DEFAULT_REGEX_TIMEOUT_MS } = options;
    assertValidCategories(query);
    this.context = {
      query,
      contextWordCount,
      signal,
      filterByText:
        query.text === undefined ? (matches) => matches : createTextFilter(query.text, regexTimeoutMs),
      getEngine: (source) => this.resolveConnectiveEngine(source),
    };
  }

  /** Yields the hits of each document, those of `corpus` first. Rejects an unknown label before the first hit. */
  async *findHits(
    corpus: Corpus,
    texts: AsyncIterable<AnalyzedText> | Iterable<AnalyzedText>,
  ): AsyncGenerator<Iterable<Hit>> {
    const goldDocuments = this.listGoldDocuments(corpus);
    let hasSearchedGold = false;
    for await (const text of texts) {
      // The first text supplies the model's labels.
      if (!hasSearchedGold) yield* this.searchGoldDocuments(goldDocuments, text.inventory);
      hasSearchedGold = true;
      yield await this.searchSource(this.createTextSource(text));
    }
    if (!hasSearchedGold && goldDocuments.length > 0) yield* this.searchGoldDocuments(goldDocuments);
  }

  /** What limited the search so far. */
  listWarnings(): string[] {
    const { relation, nuclearity, sense, type, connective } = this.options.query;
    const { documents, withoutTree, withoutSenses, pairsWithoutConnective } = this.counts;
    return [
      (relation ?? nuclearity) &&
        withoutTree > 0 &&
        `${withoutTree} of ${documents} document(s) have no RST relations`,
      (sense ?? type) && withoutSenses > 0 && `${withoutSenses} of ${documents} document(s) have no senses`,
      connective &&
        pairsWithoutConnective > 0 &&
        `${pairsWithoutConnective} labelled pair(s) have a sense but no annotated connective`,
      ...[...this.languagesWithoutModel].map((language) =>
        connective
          ? `there is no model for ${language}, so every occurrence of the words counts as a connective`
          : undefined,
      ),
    ].filter((warning) => typeof warning === 'string');
  }

  private async *searchGoldDocuments(sources: readonly SourcedDocument[], modelInventory?: LabelInventory) {
    const schemes = [
      ...new Set([...new Set(sources.map(({ path }) => path))].map(this.options.resolveScheme)),
    ];
    const collectLabels = (
      layer: keyof LabelInventory,
      listLabels: (source: SourcedDocument) => string[],
    ) => [
      ...(modelInventory?.[layer] ?? []),
      ...schemes.flatMap((scheme) => scheme?.[layer]?.map(({ name }) => name) ?? []),
      ...(this.options.query[layer === 'relations' ? 'relation' : 'sense']
        ? sources.flatMap(listLabels)
        : []),
    ];
    assertKnownLabels(this.options.query, {
      relations: collectLabels('relations', ({ document: { relations = [], secondaryEdges = [] } }) =>
        [...relations, ...secondaryEdges].map(({ relation }) => relation),
      ),
      senses: collectLabels('senses', ({ document: { senses = [] } }) =>
        senses.flatMap(({ sense }) => sense ?? []),
      ),
    });
    for (const source of sources) yield await this.searchSource(source);
  }

  private searchSource(source: SourcedDocument): Promise<Iterable<Hit>> {
    this.context.signal.throwIfAborted();
    const { document, pair } = source;
    if (pair) this.counts.pairsWithoutConnective += document.senses?.length ?? 0;
    else {
      this.counts.documents++;
      if (!document.relations) this.counts.withoutTree++;
      if (!document.senses) this.counts.withoutSenses++;
    }
    return searchDocument(source, this.context);
  }

  private listGoldDocuments(corpus: Corpus): SourcedDocument[] {
    const createSource = (document: SourcedDocument['document'], path: string) => ({
      document,
      path,
      quoteRanges: (ranges: Parameters<typeof quoteRanges>[1]) => quoteRanges(document.text, ranges),
      getClass: this.getClassResolver(path),
    });
    const documents = corpus.documents.map((document) => ({
      ...createSource(addConfirmedLabels(document), corpus.getPath(document)),
      locateOffset: createFileLocator(corpus.getSource(document), document, this.options.encoding),
    }));
    const pairs = corpus.pairSets.flatMap((pairSet) => {
      const path = corpus.getPath(pairSet);
      const rows = removeRedundantPairs({ documents: corpus.documents, pairSets: [pairSet] }).flatMap(
        ({ rows }) => rows,
      );
      return rows.map((row) => ({
        ...createSource(convertPairToDocument(row, pairSet.task), path),
        locateOffset: () => ({ path }),
        pair: { nuclearity: row.nuclearity, type: row.type },
      }));
    });
    return [...documents, ...pairs];
  }

  private createTextSource({ path, document, prose }: AnalyzedText): SourcedDocument {
    const analysis = new DocumentAnalysis(document.text, prose);
    const locatePosition = createPositionLocator(document.text);
    return {
      document,
      path,
      quoteRanges: (ranges) => analysis.quoteRanges(ranges),
      getClass: this.getClassResolver(path),
      locateOffset: (offset) => ({ path, ...locatePosition(offset) }),
    };
  }

  private getClassResolver(path: string): SourcedDocument['getClass'] {
    let resolver = this.classResolvers.get(path);
    if (!resolver) {
      const scheme = this.options.resolveScheme(path);
      const classes = new Map<string, string | null>();
      resolver = (label) => {
        if (!classes.has(label)) {
          const declared =
            findSchemeLabel(scheme?.relations, label) ?? findSchemeLabel(scheme?.senses, label);
          classes.set(label, declared ? getSchemeLabelClass(declared) : getDisrptClass(label));
        }
        return classes.get(label) ?? null;
      };
      this.classResolvers.set(path, resolver);
    }
    return resolver;
  }

  private async resolveConnectiveEngine({ path, document }: SourcedDocument) {
    const sample = [{ start: 0, text: document.text.slice(0, LANGUAGE_SAMPLE_LENGTH) }];
    try {
      return await this.options.resolveEngine(path, sample, document.language);
    } catch (error) {
      if (!(error instanceof NoModelError)) throw error;
      this.languagesWithoutModel.add(error.languageName);
      return undefined;
    }
  }
}

function createTextFilter(text: string, timeoutMs: number): SearchContext['filterByText'] {
  const pattern = compileRegex(text, 'i', 'text');
  const runWithTimeout = createTimedRegexRunner(text);
  return (matches, source) => {
    if (matches.length === 0) return matches;
    const filterMatches = () =>
      matches.filter(({ left, right }) =>
        [left, right].some((ranges) => pattern.test(source.quoteRanges(ranges).trim().normalize())),
      );
    const timeoutCount = Math.ceil(source.document.text.length / CHARACTERS_PER_TIMEOUT);
    return runWithTimeout(filterMatches, source.path, timeoutMs * timeoutCount);
  };
}
