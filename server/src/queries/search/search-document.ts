import { group } from 'd3-array';
import type { Engine } from '../../discourse/engine';
import { findIndexAtOffset } from '../../text/range';
import {
  type DetectedConnective,
  findWordings,
  listSentences,
  predictConnectives,
} from './connective-detection';
import { type ConnectiveSource, createHit, type Hit, type SourcedDocument } from './hits';
import {
  type Connective,
  createLabelFilter,
  hasConnectiveSignals,
  type Match,
  MatchIndex,
  normalizeWording,
  selectLayer,
} from './matches';
import type { SearchQuery } from './query';

export interface SearchContext {
  readonly query: SearchQuery;
  readonly contextWordCount: number;
  /** Returns the matches of which one span satisfies `query.text`. */
  readonly filterByText: (matches: readonly Match[], source: SourcedDocument) => readonly Match[];
  /** Returns undefined if the document's language has no model. */
  readonly getEngine: (source: SourcedDocument) => Promise<Engine | undefined>;
  readonly signal: AbortSignal;
}

/** Returns the hits of one document in text order. They are built on demand, since their spans overlap. */
export async function searchDocument(
  source: SourcedDocument,
  context: SearchContext,
): Promise<Iterable<Hit>> {
  const search = new DocumentSearch(source, context);
  const matches = await search.findMatches();
  return matches
    .toSorted((a, b) => a.offset - b.offset)
    .values()
    .map((match) => createHit(match, source, search.connectiveSource, context.contextWordCount));
}

class DocumentSearch {
  connectiveSource: ConnectiveSource;
  private readonly index: MatchIndex;
  private readonly wordings: readonly string[] | undefined;

  constructor(
    private readonly source: SourcedDocument,
    private readonly context: SearchContext,
  ) {
    this.index = new MatchIndex(source.document);
    this.wordings = context.query.connective?.map(normalizeWording);
    this.connectiveSource = source.document.predicted ? 'predicted' : 'gold';
  }

  async findMatches(): Promise<readonly Match[]> {
    const { document } = this.source;
    const layer = selectLayer(this.context.query, document);
    const needsDetection = !document.predicted && !document.senses?.length && !hasConnectiveSignals(document);
    if (layer === 'pdtb') return this.filterByLabelAndText(this.filterByConnective(this.listPdtbMatches()));
    if (layer === 'connective') {
      return this.filterByLabelAndText(
        this.filterByConnective(await this.listConnectiveMatches(needsDetection)),
      );
    }
    const matches = [
      ...this.listRstMatches(),
      ...(this.context.query.secondary ? this.index.listSecondaryMatches() : []),
    ];
    if (!needsDetection) return this.filterByLabelAndText(this.filterByConnective(matches));
    const candidates = this.filterByLabelAndText(matches);
    const detected = await this.detectConnectives(candidates.flatMap(({ boundary }) => boundary ?? []));
    const byBoundary = group(detected, (item) => this.index.findRelationBetween(item)?.boundary ?? NaN);
    return this.filterByConnective(
      candidates.map((match) => {
        const items = match.connectives.length > 0 ? undefined : byBoundary.get(match.boundary ?? -1);
        return items ? { ...match, connectives: items.map(({ connective }) => connective) } : match;
      }),
    );
  }

  private listRstMatches(): Match[] {
    const { pair } = this.source;
    const matches = this.index.listRstMatches();
    if (!pair) return matches;
    return matches.map((match) => ({
      ...match,
      label: match.label && { ...match.label, nuclearity: pair.nuclearity },
    }));
  }

  private listPdtbMatches(): Match[] {
    const { pair } = this.source;
    const matches = this.index.listPdtbMatches();
    if (!pair || pair.type) return matches;
    return matches.map((match) => ({
      ...match,
      senses: match.senses.map((sense) => (sense.sense === null ? sense : { ...sense, type: undefined })),
    }));
  }

  /** Returns one match for each connective, with the RST relation that it signals. */
  private async listConnectiveMatches(needsDetection: boolean): Promise<Match[]> {
    const { connectives } = this.source.document;
    if (needsDetection && connectives) {
      return connectives.map((range) => this.index.createConnectiveMatch([range]));
    }
    const anchor = (match: Match, connective: Connective) => ({
      ...match,
      offset: connective[0].start,
      connectives: [connective],
    });
    const rstMatches = this.listRstMatches();
    if (!needsDetection) {
      return [...rstMatches, ...this.index.listSecondaryMatches()].flatMap((match) =>
        match.connectives.map((connective) => anchor(match, connective)),
      );
    }
    if (!this.wordings) return [];
    const byBoundary = new Map(rstMatches.map((match) => [match.boundary, match]));
    return (await this.detectConnectives()).map((item) => {
      const match = byBoundary.get(this.index.findRelationBetween(item)?.boundary);
      return match ? anchor(match, item.connective) : this.index.createConnectiveMatch(item.connective);
    });
  }

  /** Visits the sentences that contain one of `unitIndices`, if given, and one of the query's connectives, if it has any. */
  private async detectConnectives(unitIndices?: readonly number[]): Promise<DetectedConnective[]> {
    const { document } = this.source;
    const { text, units = [] } = document;
    if (this.context.query.findConnectives === false) return [];
    const allSentences = listSentences(document);
    const firstWords = this.wordings?.map((wording) => ` ${wording.split(' ')[0]} `);
    const candidates = unitIndices
      ? new Set(
          unitIndices.map(
            (unitIndex) => allSentences[findIndexAtOffset(allSentences, units[unitIndex].start)],
          ),
        )
      : allSentences;
    const sentences = [...candidates].filter(({ start, end }) => {
      const words = firstWords && ` ${normalizeWording(text.slice(start, end))} `;
      return !words || firstWords.some((word) => words.includes(word));
    });
    if (sentences.length === 0) return [];
    const engine = await this.context.getEngine(this.source);
    this.connectiveSource = engine ? 'predicted' : 'wording';
    if (!engine) {
      return sentences.flatMap((sentence) => findWordings(document, sentence, this.wordings ?? []));
    }
    const detected: DetectedConnective[] = [];
    for (const sentence of sentences) {
      detected.push(...(await predictConnectives(document, sentence, engine, this.context.signal)));
    }
    return detected;
  }

  private filterByLabelAndText(matches: readonly Match[]): readonly Match[] {
    const { query, filterByText } = this.context;
    return filterByText(matches.filter(createLabelFilter(query, this.source.getClass)), this.source);
  }

  /** A paired connective, such as "either … or", also matches by either part. */
  private filterByConnective(matches: readonly Match[]): readonly Match[] {
    const { wordings } = this;
    if (!wordings) return matches;
    const isSelected = (ranges: Connective) =>
      wordings.includes(normalizeWording(this.source.quoteRanges(ranges)));
    return matches.filter(({ connectives }) =>
      connectives.some(
        (parts) => isSelected(parts) || (parts.length > 1 && parts.some((part) => isSelected([part]))),
      ),
    );
  }
}
