// Separate from the registry, so that the command line can list the options without loading the experiments.

/** The papers whose experiments are implemented, by first author. */
export const PAPERS = ['maziero', 'kurfali'] as const;
export type Paper = (typeof PAPERS)[number];

export const DEFAULT_SEED_COUNT = 5;
