// Corpora whose relations differ from the bundled model's, and so stand for a user's own guidelines.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groups } from 'd3-array';
import type { LabelScheme } from '../../server/src/discourse/scheme/scheme';
import { createSchemeFromUsage } from '../../server/src/discourse/scheme/scheme-building';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { readRsd } from '../../server/src/formats/rst/rsd';
import { listLabelUsage } from '../../server/src/formats/scheme/label-usage';
import { readCorpus } from '../../server/src/storage/corpora/corpus';

export interface GuidelineCorpus {
  readonly name: string;
  /** Workspaces are sampled from these documents, and settings were chosen on them. */
  readonly training: readonly AnnotatedDocument[];
  readonly heldOut: readonly AnnotatedDocument[];
  readonly workspaceSize: number;
  /** As "Create Label Scheme" derives it from the corpus. */
  readonly scheme: LabelScheme;
}

function createScheme(documents: readonly AnnotatedDocument[]): LabelScheme {
  return createSchemeFromUsage(listLabelUsage({ documents, pairSets: [] }));
}

/** Every third speech is held out, with all of its parts. */
export function readRstMulti(corporaDirectory: string): GuidelineCorpus {
  const { documents } = readCorpus([join(corporaDirectory, 'rstmulti/1')]);
  const speeches = groups(documents, ({ name }) => name.replace(/_\d+$/, ''));
  const [training, heldOut] = [false, true].map((isHeldOut) =>
    speeches.flatMap(([, parts], index) => ((index % 3 === 2) === isHeldOut ? parts : [])),
  );
  return { name: 'RSTmulti', training, heldOut, workspaceSize: 45, scheme: createScheme(documents) };
}

export function readSciDtb(corporaDirectory: string): GuidelineCorpus {
  const [training, heldOut] = ['train', 'dev'].map((partition) =>
    readDependencyTrees(join(corporaDirectory, `disrpt/eng.dep.scidtb/eng.dep.scidtb_${partition}`)),
  );
  return { name: 'SciDTB', training, heldOut, workspaceSize: 150, scheme: createScheme(training) };
}

/** Joins the units of a DISRPT `.tok` file by the dependencies of its `.rels` file. */
function readDependencyTrees(pathStem: string): AnnotatedDocument[] {
  const rows = readFileSync(`${pathStem}.rels`, 'utf8')
    .split('\n')
    .map((line) => line.split('\t'));
  const rowsByDocument = Map.groupBy(rows, ([name]) => name);
  return readCorpus([`${pathStem}.tok`]).documents.map(({ name, text, units = [] }) => {
    const firstTokens = units.map(({ start }) => text.slice(0, start).split(' ').length);
    // A discontinuous unit has several token ranges, as in `1-3,8-10`.
    const findUnitIds = (ranges: string) =>
      ranges.split(',').map((range) => firstTokens.indexOf(parseInt(range)) + 1);
    const dependencies = new Map<number, string>();
    for (const row of rowsByDocument.get(name) ?? []) {
      const [first, second] = [row[1], row[2]].map(findUnitIds);
      const [[dependent], [head]] = row[11] === '1>2' ? [first, second] : [second, first];
      dependencies.set(dependent, `${head}\t${row[13]}_${row[13] === 'joint' ? 'm' : 'r'}`);
      for (const [id, ...continuations] of [first, second]) {
        for (const continuation of continuations) dependencies.set(continuation, `${id}\tsame-unit_m`);
      }
    }
    const lines = units.map(
      ({ start, end }, index) =>
        `${index + 1}\t${text.slice(start, end)}\t_\t_\t_\t_\t${dependencies.get(index + 1) ?? '0\tROOT'}`,
    );
    return readRsd(lines.join('\n'), name, () => undefined);
  });
}
