// Fits the writing checks on one part of each language's texts, measures them on another, and keeps those that pass.
import { readFileSync, writeFileSync } from 'node:fs';
import { Argument, Command } from 'commander';
import { groups } from 'd3-array';
import { markdownTable } from 'markdown-table';
import type { CheckParameters } from '../../server/src/queries/writing/check-writing';
import { CHECK_NAMES } from '../../server/src/queries/writing/finding';
import { WritingLexicon } from '../../server/src/queries/writing/lexicon';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { fitMismatch, fitUnlinked } from './fitting';
import { measureCheck, type Outcome, summarizeOutcomes } from './measurement';
import { Sample } from './sample';
import { type SampleText, TEXT_SPLITTERS } from './texts';

const PARAMETERS_PATH = 'server/src/queries/writing/parameters.json';
const HEADER = [
  'check',
  'texts',
  'words',
  'faults',
  'caught',
  'false alarms',
  'in 2,000 words',
  'right fix',
  'passes',
];

function formatRow(check: string, name: string, outcomes: readonly Outcome[]): string[] {
  const summary = summarizeOutcomes(outcomes);
  const formatPercent = (fraction: number) => `${(100 * fraction).toFixed(1)}%`;
  return [
    check,
    name,
    summary.wordCount.toLocaleString('en'),
    summary.faultCount.toLocaleString('en'),
    formatPercent(summary.recall),
    summary.falseAlarmCount.toLocaleString('en'),
    summary.falseAlarmRate.toFixed(2),
    check === 'connective-mismatch' ? formatPercent(summary.fixRate) : '',
    summary.passes ? 'yes' : 'no',
  ];
}

/** Prints the figures, and returns the parameters of the checks that pass. */
async function fitLanguage(corporaDirectory: string, code: string): Promise<CheckParameters> {
  const engine = await new ModelRegistry('server/models').getEngine(code);
  const lexicon = WritingLexicon.forLanguage(code);
  if (!lexicon) throw new Error(`COHESION_WORDS has no entry for "${code}"`);
  const split = TEXT_SPLITTERS[code](corporaDirectory);
  const analyzeTexts = (texts: readonly SampleText[]) => Sample.analyzeTexts(texts, engine, lexicon);
  const tuning = split.tuning && (await analyzeTexts(split.tuning));
  const parameters: CheckParameters = {
    'connective-mismatch': tuning && (await fitMismatch(tuning)),
    'repeated-connective': true,
    'unlinked-sentence': tuning && (await fitUnlinked(tuning)),
  };
  const heldOut = await analyzeTexts(split.heldOut);
  const rows = [HEADER];
  const passed = [];
  for (const check of CHECK_NAMES.filter((name) => parameters[name])) {
    const outcomes = await measureCheck(heldOut, check, parameters);
    rows.push(
      formatRow(check, 'all', outcomes),
      ...groups(outcomes, ({ genre }) => genre).map(([genre, members]) => formatRow(check, genre, members)),
    );
    if (summarizeOutcomes(outcomes).passes) passed.push([check, parameters[check]]);
  }
  console.log(`${lexicon.language.name}\n\n${markdownTable(rows)}\n`);
  return Object.fromEntries(passed) as CheckParameters;
}

const languageCodes = Object.keys(TEXT_SPLITTERS);

await new Command('scripts/checks/main.ts')
  .argument('<corpora>', 'the directory of corpora that docs/writing-checks.md describes')
  .addArgument(new Argument('[language...]').choices(languageCodes).default(languageCodes))
  .action(async (corporaDirectory: string, codes: string[]) => {
    for (const code of codes) {
      const parameters = await fitLanguage(corporaDirectory, code);
      const stored = JSON.parse(readFileSync(PARAMETERS_PATH, 'utf8')) as object;
      writeFileSync(PARAMETERS_PATH, `${JSON.stringify({ ...stored, [code]: parameters })}\n`);
    }
  })
  .parseAsync();
