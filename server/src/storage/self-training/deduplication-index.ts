import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withPathContext } from '../files/path-errors';
import { computeChecksum } from '../models/model-files';

const KEY_LENGTH = 16;
const SHARD_PREFIX_LENGTH = 2;

/** A set of processed paragraphs, files and pages. Their hashes are sharded on disk, so memory stays constant. */
export class DeduplicationIndex {
  private readonly unflushedKeys = new Set<string>();

  /** `recoveredKeys` are those of the last batch, which a killed process may not have flushed. */
  constructor(
    private readonly directory: string,
    recoveredKeys: readonly string[],
  ) {
    for (const key of recoveredKeys) if (!this.isOnDisk(key)) this.unflushedKeys.add(key);
    this.flushKeys();
  }

  /** The keys added since the last flush. */
  get pendingKeys(): string[] {
    return [...this.unflushedKeys];
  }

  has(item: string): boolean {
    const key = computeKey(item);
    return this.unflushedKeys.has(key) || this.isOnDisk(key);
  }

  /** Returns false if `item` was already present. */
  add(item: string): boolean {
    return !this.has(item) && !!this.unflushedKeys.add(computeKey(item));
  }

  flushKeys(): void {
    withPathContext(this.directory, () => {
      mkdirSync(this.directory, { recursive: true });
      for (const key of this.unflushedKeys) appendFileSync(this.getShardPath(key), `${key}\n`);
    });
    this.unflushedKeys.clear();
  }

  private isOnDisk(key: string): boolean {
    const path = this.getShardPath(key);
    return existsSync(path) && withPathContext(path, () => readFileSync(path).includes(key));
  }

  private getShardPath(key: string): string {
    return join(this.directory, key.slice(0, SHARD_PREFIX_LENGTH));
  }
}

function computeKey(item: string): string {
  return computeChecksum(Buffer.from(item)).slice(0, KEY_LENGTH);
}
