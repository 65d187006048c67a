import { group, groups } from 'd3-array';
import { truncateSense } from '../../discourse/labels';
import { countFrequencies, formatFrequencies } from '../../evaluation/frequencies';
import type { ResultTable } from '../../evaluation/result-table';
import type { SenseOccurrence } from './label-occurrences';

const MAX_AMBIGUOUS_CONNECTIVES = 10;

/** Builds the tables of Appendix B and Table 4.2 in Kurfalı (2016). */
export function buildConnectiveTables(senseOccurrences: readonly SenseOccurrence[]): ResultTable[] {
  const occurrences = senseOccurrences.flatMap(({ connective, sense }) =>
    connective && sense ? { connective, sense } : [],
  );
  const byConnective = group(occurrences, ({ connective }) => connective);
  const bySense = group(occurrences, ({ sense }) => sense);
  const connectives = countFrequencies(occurrences.map(({ connective }) => connective)).map(
    ([connective, count]) => {
      const senses = byConnective.get(connective)?.map(({ sense }) => sense) ?? [];
      return { connective, count, senses, senseCount: new Set(senses).size };
    },
  );
  const unambiguous = connectives.filter(({ senseCount }) => senseCount === 1);
  const unambiguousNames = new Set(unambiguous.map(({ connective }) => connective));
  const ambiguous = connectives.filter(({ senseCount }) => senseCount > 1);
  const tabulateSenses = (entries: typeof connectives) => ({
    columns: ['connective', 'count', 'distinct senses', 'senses'],
    rows: entries.map(({ connective, count, senseCount, senses }) => [
      connective,
      count,
      senseCount,
      formatFrequencies(senses),
    ]),
  });
  return [
    {
      name: 'connective-senses',
      title: 'Senses of each explicit connective',
      caption: `${connectives.length} connective(s) with ${bySense.size} sense(s), in the ${occurrences.length} occurrence(s) whose connective is annotated.`,
      ...tabulateSenses(connectives),
    },
    {
      name: 'sense-connectives',
      title: 'Explicit connectives of each sense',
      columns: ['sense', 'count', 'connectives'],
      rows: [...bySense]
        .sort(([a], [b]) => a.localeCompare(b, 'en'))
        .map(([sense, members]) => [
          sense,
          members.length,
          formatFrequencies(members.map(({ connective }) => connective)),
        ]),
    },
    {
      name: 'unambiguous-connectives',
      title: 'Unambiguous connectives',
      caption: `${unambiguous.length} connective(s) have one sense in this corpus. A rare connective may have unattested senses.`,
      columns: ['connective', 'count', 'sense'],
      rows: unambiguous.map(({ connective, count, senses }) => [connective, count, senses[0]]),
    },
    {
      name: 'ambiguous-connectives',
      title: 'Most ambiguous connectives',
      ...tabulateSenses(
        ambiguous.sort((a, b) => b.senseCount - a.senseCount).slice(0, MAX_AMBIGUOUS_CONNECTIVES),
      ),
    },
    {
      name: 'ambiguity-by-class',
      title: 'Explicit senses signalled by an unambiguous connective',
      columns: ['class', 'unambiguous', 'all', 'share'],
      rows: groups(occurrences, ({ sense }) => truncateSense(sense, 1))
        .sort(([a], [b]) => a.localeCompare(b, 'en'))
        .map(([className, members]) => {
          const unambiguousCount = members.filter(({ connective }) =>
            unambiguousNames.has(connective),
          ).length;
          return [className, unambiguousCount, members.length, { value: unambiguousCount / members.length }];
        }),
    },
  ];
}
