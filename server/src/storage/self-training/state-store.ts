// The state of self-training between runs. `state.json` is replaced atomically after each batch, and lists the batch's
// keys before they are flushed to the deduplication index, so a kill neither loses nor repeats a document.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { greatest } from 'd3-array';
import lockfile from 'proper-lockfile';
import * as z from 'zod/mini';
import { InputError } from '../../errors/input-error';
import { DRIFT_SIGNALS } from '../../ml/drift-detection';
import { LABEL_STAGES, PSEUDO_LABEL_SOURCES } from '../../training/self-training/pseudo-label';
import type { SelfTrainingState } from '../../training/self-training/self-trainer';
import { PARTITIONS } from '../../training/self-training/split';
import { writeFileAtomic } from '../files/atomic-write';
import { tryParseJson } from '../files/json';
import { toInputError, withPathContext } from '../files/path-errors';
import { globFiles } from '../files/read-files';
import { ignoreInGit } from '../git/gitignore';
import { DeduplicationIndex } from './deduplication-index';

const STATE_FILE = 'state.json';
const STATE_FORMAT_VERSION = 1;
/** In milliseconds. The lock of a killed process expires after `stale`. */
const LOCK_OPTIONS = { stale: 10_000, retries: { retries: 24, factor: 1, minTimeout: 500 } };

const [number, stage] = [z.number(), z.enum(LABEL_STAGES)];
const LOOP_SCHEMA = z.object({
  stage,
  initial: number,
  current: number,
  best: number,
  kept: number,
  discarded: number,
  drifts: number,
  control: z.object({ errors: number, count: number }),
  steps: z.array(
    z.object({
      iteration: number,
      tried: number,
      current: number,
      isKept: z.boolean(),
      signal: z.enum(DRIFT_SIGNALS),
    }),
  ),
  store: z.array(
    z.object({
      stage,
      text: z.string(),
      at: number,
      labels: z.array(z.string()),
      source: z.enum(PSEUDO_LABEL_SOURCES),
      kind: z.string(),
    }),
  ),
});
const STATE_FILE_SCHEMA = z.object({
  format: z.literal(STATE_FORMAT_VERSION),
  /** The keys of the last batch, which the deduplication index may lack. */
  unsettled: z.array(z.string().check(z.regex(/^[0-9a-f]+$/))),
  /** `SelfTrainingStateStore.isModelOutdated`. */
  hasNews: z.boolean(),
  state: z.object({
    iteration: number,
    documents: number,
    split: z.array(z.tuple([z.string(), z.enum(PARTITIONS)])),
    tracks: z.array(LOOP_SCHEMA),
  }),
});

function readStateFile(path: string) {
  const { data } = STATE_FILE_SCHEMA.safeParse(
    tryParseJson(withPathContext(path, () => readFileSync(path, 'utf8'))),
  );
  if (data) return data;
  throw new InputError(
    `${path}: invalid state file, or not format ${STATE_FORMAT_VERSION}; delete its directory to start again`,
  );
}

/** Returns the most recently saved state among the languages' subdirectories of `directory`. It takes no lock. */
export function readLatestState(directory: string): SelfTrainingState | undefined {
  const paths = existsSync(directory) ? globFiles(directory, `*/${STATE_FILE}`) : [];
  const latestPath = greatest(paths, (path) => statSync(path).mtimeMs);
  return latestPath === undefined ? undefined : readStateFile(latestPath).state;
}

export class SelfTrainingStateStore {
  readonly deduplicationIndex: DeduplicationIndex;
  readonly savedState: SelfTrainingState | undefined;
  /** Whether a batch has been accepted since the model was last written. */
  isModelOutdated: boolean;
  private readonly path: string;

  private constructor(
    directory: string,
    private readonly lock: { isCompromised: boolean },
  ) {
    this.path = join(directory, STATE_FILE);
    const saved = existsSync(this.path) ? readStateFile(this.path) : undefined;
    this.savedState = saved?.state;
    this.isModelOutdated = saved?.hasNews ?? false;
    this.deduplicationIndex = new DeduplicationIndex(join(directory, 'taken'), saved?.unsettled ?? []);
  }

  /** Runs `operation` with an exclusive lock on `directory`. */
  static async withLock<T>(
    directory: string,
    operation: (store: SelfTrainingStateStore) => Promise<T>,
  ): Promise<T> {
    // The state contains sentences of texts that may be licensed or private.
    ignoreInGit(directory, ['*']);
    const lock = { isCompromised: false };
    const options = {
      ...LOCK_OPTIONS,
      lockfilePath: join(directory, 'lock'),
      onCompromised: () => (lock.isCompromised = true),
    };
    const release = await lockfile.lock(directory, options).catch((error: unknown) => {
      throw (error as NodeJS.ErrnoException).code === 'ELOCKED'
        ? createLockedError(directory)
        : toInputError(directory, error);
    });
    try {
      return await operation(new SelfTrainingStateStore(directory, lock));
    } finally {
      if (!lock.isCompromised) await release();
    }
  }

  /** With `isBatchComplete` false, the pending keys are not persisted, since `state` lacks their documents. */
  saveState(state: SelfTrainingState, { isBatchComplete = true } = {}): void {
    if (this.lock.isCompromised) throw createLockedError(this.path);
    const unsettled = isBatchComplete ? this.deduplicationIndex.pendingKeys : [];
    writeFileAtomic(
      this.path,
      JSON.stringify({ format: STATE_FORMAT_VERSION, unsettled, hasNews: this.isModelOutdated, state }),
    );
    if (isBatchComplete) this.deduplicationIndex.flushKeys();
  }
}

function createLockedError(path: string): InputError {
  return new InputError(`${path}: locked by another self-training run`);
}
