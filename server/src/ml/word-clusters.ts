const ITERATION_COUNT = 8;

/** For each word, a map from context id to co-occurrence count. */
type Neighbours = Map<number, number>[];

/**
 * Clusters words by distribution, with the bidirectional predictive exchange algorithm. `wordIds` is the
 * corpus as frequency ranks, 0 being the most frequent; negative ids are ignored. Returns each word's
 * cluster.
 */
export function clusterWords(
  wordIds: ArrayLike<number>,
  wordCount: number,
  clusterCount: number,
): Uint16Array {
  const clusters = Uint16Array.from({ length: wordCount }, (_, word) => word % clusterCount);
  const contexts = countContexts(wordIds, wordCount);
  const wordTotals = contexts.map((counts) => counts.reduce((sum, count, i) => sum + (i % 2) * count, 0));
  const xLogX = Float64Array.from({ length: 2 * wordIds.length + 1 }, (_, x) => x && x * Math.log(x));
  const contextClusterCounts = new Int32Array(2 * wordCount * clusterCount);
  const clusterTotals = new Int32Array(clusterCount);
  const gains = new Float64Array(clusterCount);

  function updateCounts(word: number, sign: 1 | -1): void {
    const counts = contexts[word];
    for (let i = 0; i < counts.length; i += 2) {
      contextClusterCounts[counts[i] * clusterCount + clusters[word]] += sign * counts[i + 1];
    }
    clusterTotals[clusters[word]] += sign * wordTotals[word];
  }

  function findBestCluster(word: number): number {
    for (let cluster = 0; cluster < clusterCount; cluster++) {
      gains[cluster] = xLogX[clusterTotals[cluster]] - xLogX[clusterTotals[cluster] + wordTotals[word]];
    }
    const counts = contexts[word];
    for (let i = 0; i < counts.length; i += 2) {
      const row = counts[i] * clusterCount;
      const count = counts[i + 1];
      for (let cluster = 0; cluster < clusterCount; cluster++) {
        gains[cluster] +=
          xLogX[contextClusterCounts[row + cluster] + count] - xLogX[contextClusterCounts[row + cluster]];
      }
    }
    return gains.indexOf(Math.max(...gains));
  }

  for (let word = 0; word < wordCount; word++) updateCounts(word, 1);
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) {
    for (let word = 0; word < wordCount; word++) {
      updateCounts(word, -1);
      clusters[word] = findBestCluster(word);
      updateCounts(word, 1);
    }
  }
  return clusters;
}

/**
 * Returns interleaved (context id, count) pairs for each word. A left neighbour's context id is its word id,
 * and a right neighbour's is its word id plus `wordCount`.
 */
function countContexts(wordIds: ArrayLike<number>, wordCount: number): Int32Array[] {
  const neighbours: Neighbours = Array.from({ length: wordCount }, () => new Map<number, number>());
  const increment = (word: number, context: number) =>
    neighbours[word].set(context, (neighbours[word].get(context) ?? 0) + 1);
  for (let i = 1; i < wordIds.length; i++) {
    if (wordIds[i - 1] < 0 || wordIds[i] < 0) continue;
    increment(wordIds[i], wordIds[i - 1]);
    increment(wordIds[i - 1], wordCount + wordIds[i]);
  }
  return neighbours.map((counts) => Int32Array.from([...counts].flat()));
}
