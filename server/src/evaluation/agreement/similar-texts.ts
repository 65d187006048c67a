import { group, rollup } from 'd3-array';
import { listProbes, type NormalizedLetters } from './text-alignment';

type NormalizedTexts = readonly NormalizedLetters[];

/** For each of `firstTexts`, the sorted indexes of the `secondTexts` that `alignLetters` may accept. */
export function findSimilarTexts(firstTexts: NormalizedTexts, secondTexts: NormalizedTexts): number[][] {
  const similarIndexes = findContainedTexts(firstTexts, secondTexts).map((indexes) => new Set(indexes));
  findContainedTexts(secondTexts, firstTexts).forEach((firstIndexes, secondIndex) => {
    for (const firstIndex of firstIndexes) similarIndexes[firstIndex].add(secondIndex);
  });
  return similarIndexes.map((indexes) => [...indexes].sort((a, b) => a - b));
}

/** For each of `containers`, the indexes of the `texts` of which it contains at least half of the probes. */
function findContainedTexts(containers: NormalizedTexts, texts: NormalizedTexts): number[][] {
  const probesByText = texts.map(({ letters }) => {
    const probes = listProbes(letters).map(({ probe }) => probe);
    return probes.length > 0 ? probes : [letters];
  });
  const entriesByProbe = group(
    probesByText.flatMap((probes, textIndex) => probes.map((probe) => ({ probe, textIndex }))),
    ({ probe }) => probe,
  );
  const probeLengths = new Set(entriesByProbe.keys().map(({ length }) => length));
  return containers.map(({ letters }) => {
    const foundProbes = new Set<string>();
    for (const length of probeLengths) {
      for (let start = 0; start + length <= letters.length; start++) {
        const substring = letters.slice(start, start + length);
        if (entriesByProbe.has(substring)) foundProbes.add(substring);
      }
    }
    const foundCounts = rollup(
      [...foundProbes].flatMap((probe) => entriesByProbe.get(probe) ?? []),
      ({ length }) => length,
      ({ textIndex }) => textIndex,
    );
    return [...foundCounts].flatMap(([textIndex, count]) =>
      2 * count >= probesByText[textIndex].length ? textIndex : [],
    );
  });
}
