import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  getRelationDefinition,
  getSenseDefinition,
  getShortSenseName,
} from '../../server/src/discourse/glossary';
import { SENSE_TYPES } from '../../server/src/discourse/types';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';

const SECTIONS = readFileSync('docs/labels.md', 'utf8').split(/^## /m);
const registry = new ModelRegistry('server/models');
const EXAMPLE: unknown = expect.stringMatching(/[_‖]/);

/** Returns the cells of each row of the table under `heading`, by the label in the first cell. */
function parseTable(heading: string): Record<string, string[]> {
  const section = SECTIONS.find((text) => text.startsWith(heading)) ?? '';
  const rows = [...section.matchAll(/^\| `(.+?)` *\|(.*)\|$/gm)];
  return Object.fromEntries(
    rows.map(([, name, cells]) => [name, cells.split('|').map((cell) => cell.trim())]),
  );
}

test.each(registry.languageCodes)(
  'docs/labels.md defines each label of the %s model as the hover does',
  async (code) => {
    const { language, relationLabels, explicitSenses, nonExplicitSenses } = (await registry.getEngine(code))
      .modelInfo;
    expect(parseTable(`${language.name} relations`)).toMatchObject(
      Object.fromEntries(
        relationLabels.map(({ relation }) => [relation, [getRelationDefinition(relation), EXAMPLE]]),
      ),
    );
    const getExpectedRow = (sense: string) => {
      const relation = { type: 'Explicit', sense } as const;
      return [getShortSenseName(relation), getSenseDefinition(relation), EXAMPLE];
    };
    expect(parseTable('Senses')).toMatchObject(
      Object.fromEntries(
        [...explicitSenses, ...nonExplicitSenses].map((sense) => [sense, getExpectedRow(sense)]),
      ),
    );
  },
);

test('docs/labels.md lists every type of sense', () => {
  expect(Object.keys(parseTable('Types of sense'))).toEqual(SENSE_TYPES);
});
