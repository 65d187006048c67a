import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyzeFile } from '../../server/src/cli/analyze-file';
import type { FlatAnalysis } from '../../server/src/discourse/types';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { createTempDirectory } from '../support/command';

const registry = new ModelRegistry('server/models');
const TEXT = 'We stayed at home because it was raining. Nobody “minded”.';
const UNITS = ['We stayed', 'at home because it was raining. Nobody', '“minded”.'];
const RS3 = `<rst><header/><body><segment id="1">We stayed</segment><segment id="2">at home because it was raining . Nobody</segment><segment id="3">" minded " .</segment></body></rst>`;

/** Returns the units of each analysed text, or the error message. Without `document`, `units` gives the text. */
async function analyzeUnits(files: Record<string, string>, units: string, document?: string) {
  const directory = createTempDirectory(files);
  const result = await analyzeFile(join(directory, document ?? units), registry, {
    format: 'json',
    language: 'en',
    corrections: true,
    units: join(directory, units),
    readsUnitFiles: !document,
  });
  if ('errorMessage' in result) return result.errorMessage.replaceAll(`${directory}/`, '');
  return result.stdout
    .trim()
    .split('\n')
    .flatMap((line) => {
      const { text = files[document ?? ''], ...analysis } = JSON.parse(line) as FlatAnalysis & {
        text?: string;
      };
      expect(analysis.relations).toHaveLength(analysis.units.length - 1);
      return analysis.units.map(({ start, end }) => text.slice(start, end));
    });
}

test.each([
  ['u.txt', { 'u.txt': UNITS.join('\r\n') }],
  ['u.rs3', { 'u.rs3': RS3 }],
  ['units', { 'units/a.rs3': RS3, 'units/b.txt': 'Other text' }],
  ['u.lens', { 'u.lens': `= Other text\n---\n= ${UNITS.join('\n= ')}` }],
])('the units of %s replace the model’s', async (units, files) => {
  expect(await analyzeUnits({ 'a.txt': TEXT, ...files }, units, 'a.txt')).toEqual(UNITS);
});

test('a unit file gives the text if there is no other', async () => {
  expect(await analyzeUnits({ 'u.txt': `${UNITS.join('\n')}\n\nThe end` }, 'u.txt')).toEqual([
    ...UNITS,
    'The end',
  ]);
  expect(await analyzeUnits({ 'u.rs3': RS3 }, 'u.rs3')).toHaveLength(3);
});

test('units omit markup, and may span paragraphs or be longer than any sentence', async () => {
  const long = 'word '.repeat(450).trim();
  const files = {
    'a.md': `# A *new* title\n\n- One, and\n- two \`x\`\n\n${long}`,
    'u.txt': `A new\ntitle One,\nand two x\n${long}`,
  };
  expect(await analyzeUnits(files, 'u.txt', 'a.md')).toEqual([
    'A *new',
    'title\n\n- One,',
    'and\n- two `x`',
    long,
  ]);
});

test.each([
  [
    'We stayed\nat work because',
    'u.txt:2: the unit has "work because", but a.txt:1 has "home because it was raining. N…"',
  ],
  ['We stayed\n\nat home', 'u.txt:3: the units end here, but a.txt:1 has "because it was raining. Nobody…"'],
  [`${TEXT}\nMore.`, 'u.txt:2: the unit has "More.", but a.txt ends before it'],
  [TEXT.replace('stayed', 'stay\ned'), 'u.txt:2: no unit can start at "ed at home'],
  [' \n', 'u.txt: this file has no units'],
])('the units %j are refused', async (content, message) => {
  expect(await analyzeUnits({ 'a.txt': TEXT, 'u.txt': content }, 'u.txt', 'a.txt')).toContain(message);
});

test.each([
  [{ 'units/b.txt': TEXT }, 'got none'],
  [{ 'units/a.txt': TEXT, 'units/a.rs3': RS3 }, 'got units/a.rs3, units/a.txt'],
])('a directory needs exactly one file for each document', async (files, message) => {
  expect(await analyzeUnits({ 'a.txt': TEXT, ...files }, 'units', 'a.txt')).toContain(message);
});
