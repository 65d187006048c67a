import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { FlatAnalysis } from '../../server/src/discourse/types';
import { CORPUS_FORMAT_NAMES } from '../../server/src/formats/format-names';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { saveFiles } from '../../server/src/storage/corpora/corpus-output';
import { quoteRanges } from '../../server/src/text/range';
import { createTempDirectory, runCli } from '../support/command';
import { createTokenFile, DIS, PDTB_PIPE, PDTB_RAW, RS3, RSD } from '../support/corpus-files';

function runWithFiles(files: Record<string, string>, command: string) {
  const cwd = createTempDirectory(files);
  return { cwd, ...runCli(command.split(' '), { cwd }) };
}

describe('convert', () => {
  test.each([
    ['dis', DIS],
    ['rsd', RSD],
  ])('prints %s', (format, stdout) =>
    expect(runWithFiles({ 'a.rs3': RS3 }, `convert a.rs3 --to ${format}`)).toMatchObject({
      stdout,
      stderr: '',
      status: 0,
    }),
  );

  test('warns about unsupported layers and ignored content', () => {
    const rs4WithSignals = RS3.replace('</body>', '<signals><signal source="2" type="dm"/></signals></body>');
    expect(runWithFiles({ 'a.rs4': rs4WithSignals }, 'convert a.rs4 --to tok')).toMatchObject({
      stderr: 'tok cannot represent RST relations or signals.\n',
      status: 0,
    });
  });

  test.each([
    ['= We go\n= so we run. | 1 NS result ? Explicit "so" Contingency', 'draft labels'],
    ['# language: en\n= We go\n# Or a sequence?\n= so we run. | 1 NS result', 'comments'],
    ['= We go\n\n---\n? We go\n? so we run. | 1 NS result', 'draft labels'],
    [
      '= We go\n= so we run. | 1 NS result; Explicit "os" Contingency',
      'connectives that are not in the text',
    ],
  ])('reports the ignored content of %j', (content, description) =>
    expect(runWithFiles({ 'a.lens': content }, 'convert a.lens --to json').stderr).toContain(
      `Not carried over from a.lens: ${description}.\n`,
    ),
  );

  test('preserves the permissions of a file that it overwrites', () => {
    const cwd = createTempDirectory({ 'a.rs3': RS3, 'a.dis': '' });
    const outputPath = join(cwd, 'a.dis');
    chmodSync(outputPath, 0o600);
    const { mode } = statSync(outputPath);
    runCli(['convert', 'a.rs3', '--to', 'dis', '--out', outputPath, '--force'], { cwd });
    expect([readFileSync(outputPath, 'utf8'), statSync(outputPath).mode]).toEqual([DIS, mode]);
  });

  test('escapes CSV cells that start like a formula', () => {
    const { stdout } = runWithFiles(
      { 'a.rs3': RS3.replace('We stayed', '=1+1 stayed') },
      'convert a.rs3 --to csv',
    );
    expect(stdout).toContain("\na,'=1+1 stayed at home,because it was raining .,causal-cause,NS,relations\n");
  });

  test('writes the raw text next to a standoff file', () => {
    const { cwd } = runWithFiles(
      { 'a.pipe': PDTB_PIPE, 'a.txt': PDTB_RAW },
      'convert a.pipe --to datt --out new/b.xml',
    );
    expect([readdirSync(join(cwd, 'new')), readFileSync(join(cwd, 'new/b.txt'), 'utf8')]).toEqual([
      ['b.txt', 'b.xml'],
      PDTB_RAW,
    ]);
  });

  const MULTI_DOCUMENT_FILES = {
    'a.tok': ['x', 'X', '../y'].map((name) => createTokenFile('Go/Seg=B-seg', name)).join(''),
  };

  test('writes each document to a unique file inside the output directory', () => {
    const { cwd } = runWithFiles(MULTI_DOCUMENT_FILES, 'convert a.tok --to rs3 --out trees');
    expect(readdirSync(join(cwd, 'trees')).sort()).toEqual(['X~2.rs3', '_._y.rs3', 'x.rs3']);
  });

  test.each([
    ['a.tok --to rs3', 'this makes 3 files: name a directory for them with --out'],
    ['a.rs3 --to pdtb', 'pdtb supports PDTB senses, but the input has only units and RST relations'],
    ['a.rs3 --to dis --out a.rs3', 'this is an input, so it is never replaced'],
    ['a.pipe --to datt --out other.xml', 'the raw text needs this name, but another text has it'],
    ['other.txt --to rs3', 'no known corpus format'],
    ['other.txt --to json', 'or JSON of the format json or conll16'],
    ['masked.tok --to rs3', 'text is replaced by underscores'],
  ])('rejects %s, and writes nothing', (args, message) => {
    const files = {
      ...MULTI_DOCUMENT_FILES,
      'a.rs3': RS3,
      'a.pipe': PDTB_PIPE,
      'a.txt': PDTB_RAW,
      'other.txt': 'Other words.',
      'masked.tok': createTokenFile('__/Seg=B-seg'),
    };
    const { cwd, stdout, stderr, status } = runWithFiles(files, `convert ${args}`);
    expect([stdout, stderr, status]).toEqual(['', expect.stringContaining(message), 1]);
    expect(
      Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'utf8')])),
    ).toEqual(files);
  });
});

describe('analyze', () => {
  const NOTE =
    '# The ferry\n\nWe stayed **at home** because it was [raining](rain.html).\n\n```\ncode()\n```\n\nThe café was closed.\n';
  const PROSE = 'The ferry\n\nWe stayed at home because it was raining.\n\nThe café was closed.';
  const runAnalyze = (args: string, files: Record<string, string> = { 'a.md': NOTE }) =>
    runWithFiles(files, `analyze --language en ${args}`);

  test.each(CORPUS_FORMAT_NAMES.filter((name) => name !== 'json'))(
    'prints %s that can be read back',
    (format) => {
      const { stdout, status } = runAnalyze(`a.md --format ${format}`);
      const { documents, pairSets, problems } = readCorpus([
        createTempDirectory({ 'a.out': stdout, 'a.txt': NOTE }),
      ]);
      expect([status, problems, documents.length + pairSets.length > 0]).toEqual([0, [], true]);
    },
  );

  test('exports the tree of its JSON, on prose without markup', () => {
    const { relations } = JSON.parse(runAnalyze('a.md --format json').stdout) as FlatAnalysis;
    const [document] = readCorpus([join(runAnalyze('a.md --format rs3 --out b.rs3').cwd, 'b.rs3')]).documents;
    expect(document.text).toBe(PROSE);
    expect(relations).toMatchObject(document.relations ?? []);
  });

  test('writes pipe offsets that refer to the source with its markup', () => {
    const [{ text, senses = [] }] = readCorpus([runAnalyze('a.md --format pdtb --out out/').cwd]).documents;
    expect([
      text,
      quoteRanges(
        text,
        senses.flatMap(({ connective }) => connective),
      ),
    ]).toEqual([NOTE, 'because']);
  });

  test('writes a file for each text of a directory', () => {
    const { cwd, status } = runAnalyze('. --format dis --out trees', { 'a.md': NOTE, 'b.txt': 'One unit.' });
    expect([status, readdirSync(join(cwd, 'trees'))]).toEqual([0, ['a.dis', 'b.dis']]);
  });

  test('does not write a draft over the corrections of its text', () => {
    const annotationPath = '.discourse/annotations/a.md.lens';
    const { cwd, status } = runAnalyze(`a.md --format lens --out ${annotationPath} --force`, {
      'a.md': NOTE,
      [annotationPath]: '= The ferry\n',
    });
    expect([status, readFileSync(join(cwd, annotationPath), 'utf8')]).toEqual([1, '= The ferry\n']);
  });

  test('saves a batch although an input file was deleted', () => {
    const directory = createTempDirectory({});
    const written = saveFiles([{ name: 'a.dis', content: DIS }], directory, {
      inputs: [join(directory, 'gone.txt')],
    });
    expect(written).toEqual([join(directory, 'a.dis')]);
  });

  test('prints an empty pipe file for a text without senses', () =>
    expect(runAnalyze('b.txt --format pdtb', { 'b.txt': 'One unit.' })).toMatchObject({
      stdout: '',
      status: 0,
    }));
});
