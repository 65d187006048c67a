import type { Position } from 'vscode-languageserver';

/** Sent by the server with the result of a search. A client that rejects it gets a picker instead. */
export type ShowHitsMethod = 'discourse/showHits';

export interface ListedHit {
  readonly uri: string;
  /** Undefined if the hit's position in its file is unknown. */
  readonly position?: Position;
  /** The words around the position. */
  readonly excerpt: string;
  /** The part of `excerpt` to highlight: the connective, or else the mark of the position. */
  readonly highlight: readonly [start: number, end: number];
  readonly labels: string;
  /** The two spans, shortened if they are long. */
  readonly left: string;
  readonly right: string;
}

export interface ShowHitsParams {
  /** The number of hits, and the query. */
  readonly summary: string;
  readonly hits: readonly ListedHit[];
}
