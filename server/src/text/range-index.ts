import type { Range } from './range';

const BUCKET_LENGTH = 128;

/** Finds items by their ranges, which may overlap and be in any order. */
export class RangeIndex<Item> {
  private readonly entriesByBucket = new Map<number, (Range & { readonly itemIndex: number })[]>();

  constructor(
    private readonly items: readonly Item[],
    getRanges: (item: Item) => readonly Range[],
  ) {
    items.forEach((item, itemIndex) => {
      for (const { start, end } of getRanges(item)) {
        const entry = { start, end, itemIndex };
        for (const bucket of listBuckets(entry)) {
          if (!this.entriesByBucket.get(bucket)?.push(entry)) this.entriesByBucket.set(bucket, [entry]);
        }
      }
    });
  }

  /** Returns the items that overlap or touch any of `ranges`, in their original order. */
  findItems(ranges: readonly Range[]): Item[] {
    const itemIndexes = new Set<number>();
    for (const range of ranges) {
      for (const bucket of listBuckets(range)) {
        for (const { start, end, itemIndex } of this.entriesByBucket.get(bucket) ?? []) {
          if (start <= range.end && range.start <= end) itemIndexes.add(itemIndex);
        }
      }
    }
    return [...itemIndexes].sort((a, b) => a - b).map((itemIndex) => this.items[itemIndex]);
  }
}

function* listBuckets({ start, end }: Range): Generator<number> {
  for (let bucket = Math.floor(start / BUCKET_LENGTH); bucket * BUCKET_LENGTH <= end; bucket++) yield bucket;
}
