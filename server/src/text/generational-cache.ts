interface CacheEntry<V> {
  readonly key: string;
  readonly value: V;
  /** The generation in which the entry was last accessed. */
  generation: number;
  /** The entry that was accessed immediately after this one. */
  next?: CacheEntry<V>;
}

/** A cache that retains only the entries accessed in the last generation, usually one document version. */
export class GenerationalCache<V> {
  private readonly entries = new Map<string, CacheEntry<V>>();
  private lastAccessed: CacheEntry<V> | undefined;
  private generation = 0;

  getOrCompute(key: string, compute: (key: string) => V): V {
    // Access order is mostly stable, and comparing a paragraph-length key is much faster than hashing it.
    const predicted = this.lastAccessed?.next;
    const entry = predicted?.key === key ? predicted : (this.entries.get(key) ?? this.addEntry(key, compute));
    if (this.lastAccessed) this.lastAccessed.next = entry;
    this.lastAccessed = entry;
    entry.generation = this.generation;
    return entry.value;
  }

  /** Evicts the entries not accessed since the previous call, and starts a new generation. */
  evictUnused(): void {
    if (this.lastAccessed) this.lastAccessed.next = undefined;
    this.lastAccessed = undefined;
    for (const { key, generation } of this.entries.values()) {
      if (generation !== this.generation) this.entries.delete(key);
    }
    this.generation++;
  }

  private addEntry(lookupKey: string, compute: (key: string) => V): CacheEntry<V> {
    // Copy the key: a V8 sliced string would retain the whole document text.
    const key = structuredClone(lookupKey);
    const entry = { key, value: compute(key), generation: this.generation, next: undefined };
    this.entries.set(key, entry);
    return entry;
  }
}
