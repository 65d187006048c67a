import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkRelation, checkSense } from '../../server/src/discourse/scheme/label-check';
import { BUILT_IN_SCHEME_NAMES, BUILT_IN_SCHEMES } from '../../server/src/discourse/scheme/built-in-schemes';
import { mergeSchemes } from '../../server/src/discourse/scheme/scheme-building';
import { getDisrptClass, parseRstLabel } from '../../server/src/discourse/labels';
import { readScheme } from '../../server/src/formats/scheme/reader';
import { createJsonSchema } from '../../server/src/formats/scheme/schema';
import { writeScheme } from '../../server/src/formats/scheme/writer';
import { findScheme } from '../../server/src/storage/scheme-files';
import { importScheme } from '../../server/src/storage/scheme-import';
import { createTempDirectory } from '../support/command';

const formatFile = (relations: string) => `{\n"version": 1,\n"relations": {\n${relations}\n}\n}`;

describe('a scheme file', () => {
  test.each(BUILT_IN_SCHEME_NAMES)(
    'holds the built-in scheme %s, with a definition and a class for each label',
    (name) => {
      const scheme = readScheme(writeScheme(BUILT_IN_SCHEMES[name]));
      expect(scheme).toEqual(BUILT_IN_SCHEMES[name]);
      expect(
        [...(scheme.relations ?? []), ...(scheme.senses ?? [])].filter(
          ({ name, definition }) => !definition || !getDisrptClass(name),
        ),
      ).toEqual([]);
    },
  );

  test('of version 1 opens whole', () => {
    expect(findScheme('test/stored/scheme-1')).toEqual({
      name: 'Editorials',
      relations: [
        {
          name: 'cause',
          nuclearity: ['NS', 'SN'],
          definition: 'One part brings the other about.',
          from: ['causal-cause', 'causal-result'],
        },
        { name: 'series', nuclearity: ['NN'], from: ['joint-list', 'joint-other'] },
        { name: 'time', nuclearity: ['NS', 'SN', 'NN'], class: 'temporal' },
      ],
      senses: [{ name: 'Contingency.Cause' }, { name: 'Comparison' }, { name: 'Expansion' }],
      senseTypes: ['Explicit', 'AltLex'],
    });
  });

  test('may have comments and trailing commas, and allows all nuclearities by default', () => {
    expect(readScheme(formatFile('// Ours\n"neden": {},')).relations).toEqual([
      { name: 'neden', nuclearity: ['NS', 'SN', 'NN'] },
    ]);
  });

  test.each([
    ['', 1, 'invalid JSON: value expected'],
    [formatFile('"a": {}\n"b": {}'), 5, 'invalid JSON: comma expected'],
    ['[]', 1, 'expected object, got []'],
    ['{}', 1, 'version: expected 1, got nothing'],
    ['{\n"version": 2, "later": true }', 2, 'the scheme has version 2, but this release reads up to 1'],
    [formatFile('"cause": {},\n"Cause": {}'), 5, '"Cause" is declared twice'],
    [
      formatFile('"a": {\n"nuclearity": ["N"] }'),
      5,
      'relations.a.nuclearity: expected one of NS, SN, NN, got "N"',
    ],
    [formatFile('"a": { "nuclearity": [] }'), 4, 'relations.a.nuclearity: expected at least one item'],
    [formatFile('"a": { "from": "b" }'), 4, 'relations.a.from: expected array, got "b"'],
    [
      formatFile('"a": {\n"defintion": "" }'),
      5,
      'relations.a: unknown property "defintion" (did you mean "definition"?)',
    ],
    [formatFile('"a;b": {}'), 4, 'relations.a;b: a name is words'],
    [formatFile('"span": {}'), 4, 'relations: "span" is a reserved name'],
    [formatFile(''), 3, 'relations: expected at least one label'],
  ])('is rejected with its line and cause: %j', (content, line, message) => {
    expect(() => readScheme(content)).toThrow(
      expect.objectContaining({ line, message: expect.stringContaining(message) as string }) as Error,
    );
  });

  test('has an up-to-date JSON schema; `npx tsx scripts/scheme-schema.ts` writes it', () => {
    expect(JSON.parse(readFileSync('syntaxes/discourse-scheme.schema.json', 'utf8'))).toEqual(
      createJsonSchema(),
    );
  });

  test('applies to its directory tree, and to the annotations of the documents in it', () => {
    const directory = createTempDirectory({
      'discourse-scheme.json': formatFile('"outer": {}'),
      'pilot/discourse-scheme.json': formatFile('"inner": {}'),
      '.discourse/annotators/a/pilot/x.txt.lens': '',
    });
    const paths = ['x.txt', 'main/x.txt', 'pilot', 'pilot/x.txt', '.discourse/annotators/a/pilot/x.txt.lens'];
    const names = paths.map((path) => findScheme(join(directory, path))?.relations?.[0].name);
    expect(names).toEqual(['outer', 'outer', 'inner', 'inner', 'inner']);
  });
});

describe('checking a label', () => {
  const scheme = mergeSchemes([BUILT_IN_SCHEMES.classic, BUILT_IN_SCHEMES.pdtb2]);

  test.each([
    ['NS Evidence', undefined],
    ['NS evidense', { nuclearity: 'NS', relation: 'evidence' }],
    ['SN elab', { nuclearity: 'SN', relation: 'elaboration' }],
    ['NS seqeunce', { nuclearity: 'NN', relation: 'sequence' }],
    ['NS list', { nuclearity: 'NN', relation: 'list' }],
    ['NS elaboration-attribute', { nuclearity: 'NS', relation: 'elaboration' }],
  ])('%s has the suggestion %j', (text, expected) => {
    expect(checkRelation(scheme, parseRstLabel(text))?.suggestion).toEqual(expected);
  });

  test('suggests nothing for an unrelated name', () => {
    expect(checkRelation(scheme, parseRstLabel('NS zzz'))).toEqual({
      message: 'relation "zzz" is not in the label scheme',
    });
  });

  test.each([
    ['Contingency.Cause', undefined],
    ['Contingency.Cause.Raeson', 'Contingency.Cause.Reason'],
    ['reason', 'Contingency.Cause.Reason'],
    ['Temporal.Synchronous', 'Temporal.Synchrony'],
  ])('%s has the suggestion %j', (sense, expected) => {
    expect(checkSense(scheme, { type: 'Implicit', sense })?.suggestion).toBe(expected);
  });

  test('restricts types, and no layer that the scheme lacks', () => {
    expect(checkSense(scheme, { type: 'Hypophora', sense: null })?.message).toContain('no type Hypophora');
    expect(checkSense(BUILT_IN_SCHEMES.gum, { type: 'Implicit', sense: 'zzz' })).toBeUndefined();
    expect(checkRelation(BUILT_IN_SCHEMES.pdtb3, parseRstLabel('NS zzz'))).toBeUndefined();
  });
});

describe('importing', () => {
  const HEADER = `<header><relations><rel name="Cause" type="rst"/><rel name="cause-e" type="rst"/><rel name="" type="rst"/>
    <rel name="contrast" type="rst"/><rel name="contrast" type="multinuc"/></relations></header>`;
  const describeLabels = (files: Record<string, string>, path: string) => {
    const { relations = [], senses = [] } = importScheme([join(createTempDirectory(files), path)]);
    return [
      ...relations.map(({ name, nuclearity }) => `${name} ${nuclearity.join()}`),
      ...senses.map(({ name }) => name),
    ];
  };

  test('reads a header without a body', () => {
    expect(describeLabels({ 'a.rel': HEADER }, 'a.rel')).toEqual(['cause NS,SN', 'contrast NS,SN,NN']);
  });

  test('reads the declared and the used labels of a corpus, but no drafts', () => {
    const files = {
      'a.rs3': `<rst>${HEADER}<body><segment id="1">Tea & cake,</segment><segment id="2" parent="1" relname="aside">at last.</segment></body></rst>`,
      'b.lens':
        '# discourse-lens 1\n\n= We left\n= and walked. | NN then; Explicit "and" Temporal.Later\n? It rained. | NS draft\n',
    };
    expect(describeLabels(files, '.')).toEqual([
      'aside NS,SN',
      'cause NS,SN',
      'contrast NS,SN,NN',
      'then NN',
      'Temporal.Later',
    ]);
  });
});
