// The encoder's output on disk. It derives from private text, so only the user may read it.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { sort } from 'd3-array';

export interface VectorCacheOptions {
  readonly directory: string;
  readonly maxBytes: number;
}

/** Each shard has its share of the size limit, so a write lists one small directory, and processes need no index or lock. */
const SHARD_COUNT = 128;
const CHECKSUM_LENGTH = 4;
const DISK_BLOCK_SIZE = 4096;

/** A bounded store that evicts the least recently used entries. A damaged or inaccessible entry is a miss. */
export class VectorCache {
  constructor(private readonly options: VectorCacheOptions) {}

  read(key: string): Int8Array | undefined {
    const path = this.getPath(key);
    return ignoreFileErrors(() => {
      const bytes = readFileSync(path);
      const body = bytes.subarray(CHECKSUM_LENGTH);
      if (body.length === 0 || bytes.readUInt32LE() !== crc32(body)) return undefined;
      ignoreFileErrors(() => utimesSync(path, new Date(), new Date()));
      return new Int8Array(body);
    });
  }

  /** Not atomic, since the checksum rejects a partial entry. */
  write(key: string, vectors: Int8Array): void {
    const path = this.getPath(key);
    const bytes = Buffer.alloc(CHECKSUM_LENGTH + vectors.length);
    bytes.set(vectors, CHECKSUM_LENGTH);
    bytes.writeUInt32LE(crc32(bytes.subarray(CHECKSUM_LENGTH)));
    const remainingBytes = this.options.maxBytes / SHARD_COUNT - getDiskSize(bytes.length);
    if (remainingBytes < 0) return;
    ignoreFileErrors(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      shrinkShard(dirname(path), remainingBytes);
      writeFileSync(path, bytes, { mode: 0o600 });
    });
  }

  private getPath(key: string): string {
    const digest = createHash('sha256').update(key).digest();
    return join(this.options.directory, String(digest[0] % SHARD_COUNT), digest.toString('hex'));
  }
}

const getDiskSize = (byteCount: number) => DISK_BLOCK_SIZE * Math.ceil(byteCount / DISK_BLOCK_SIZE);

function shrinkShard(directory: string, maxBytes: number): void {
  const entries = readdirSync(directory).flatMap((name) => {
    const path = join(directory, name);
    // Another process may have evicted it.
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? { path, stats } : [];
  });
  let byteCount = 0;
  for (const { path, stats } of sort(entries, (entry) => -entry.stats.mtimeMs)) {
    byteCount += getDiskSize(stats.size);
    if (byteCount > maxBytes) rmSync(path, { force: true });
  }
}

/** A missing entry, or a full or read-only disk, only costs another encoding. */
function ignoreFileErrors<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
    return undefined;
  }
}
