import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { analyzeTextFile } from '../../server/src/api/analyzed-text';
import { Search, type SearchOptions } from '../../server/src/api/search';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { createConcordanceFormatter, CSV_FORMATTER } from '../../server/src/queries/search/hit-formatting';
import type { Hit } from '../../server/src/queries/search/hits';
import { parseQuery } from '../../server/src/queries/search/query';
import { buildCorpus } from '../../server/src/storage/corpora/corpus';
import { readMixedInputs } from '../../server/src/storage/corpora/mixed-inputs';
import { NoModelError } from '../../server/src/storage/models/model-registry';
import { createTempDirectory } from '../support/command';
import { DIS, RS3, RSD } from '../support/corpus-files';
import { FakeRegistry } from '../support/fake-engine';

const REGISTRY = new FakeRegistry('server/models');
const LENS = `= We stayed at home
= because it was raining. | 1 NS causal-cause; Explicit "because" Contingency.Cause.Reason
= The shops were shut. | 2 NN joint-list; Implicit "and" Expansion.Conjunction
`;
const RS4 = RS3.replace(
  '</body>',
  `<secedges><secedge id="3-1" source="3" target="1" relname="causal-result"/></secedges>
   <signals><signal source="2" type="dm" subtype="dm" tokens="5"/></signals></body>`,
);

/** Searches the directory of `files`. */
async function search(files: Record<string, string>, query: string, options: Partial<SearchOptions> = {}) {
  const directory = createTempDirectory(files);
  const resolveEngine = () => REGISTRY.getEngine('en');
  const job = new Search(
    {
      query: parseQuery(query),
      contextWordCount: 2,
      resolveEngine,
      resolveScheme: () => undefined,
      ...options,
    },
    NEVER_ABORTED,
  );
  const inputs = readMixedInputs([directory]);
  const texts = await Promise.all(
    inputs.textPaths.map((path) => analyzeTextFile(path, resolveEngine, {}, NEVER_ABORTED)),
  );
  const hits: Hit[] = [];
  for await (const documentHits of job.findHits(buildCorpus(inputs), texts)) hits.push(...documentHits);
  return { hits, warnings: [...inputs.warnings, ...job.listWarnings()] };
}

const findHits = async (...args: Parameters<typeof search>) => (await search(...args)).hits;

function readAtPosition({ file, line, column }: Hit): string {
  const lines = readFileSync(file, 'utf8').split(/\r?\n/);
  return lines[Number(line) - 1].slice(Number(column) - 1);
}

describe('filters', () => {
  test.each([
    ['', ['because it', 'The shops']],
    ['relation:causal-cause', ['because it']],
    ['relation:CAUSAL', ['because it']],
    ['relation:cause,list', ['because it', 'The shops']],
    ['relation:concession', []],
    ['class:conjunction', ['The shops']],
    ['nuclearity:nn', ['The shops']],
    ['sense:Contingency.Cause', ['because it']],
    ['sense:reason', ['because it']],
    ['type:implicit', ['The shops']],
    ['type:implicit sense:reason', []],
    ['relation:joint sense:conjunction', ['The shops']],
    ['relation:joint sense:reason', []],
    ['connective:Because', ['because it']],
    ['connective:and', []],
    ['text:^because', ['because it']],
    ['text:home\\sbecause', ['The shops']],
  ])('%j', async (query, expected) =>
    expect((await findHits({ 'a.lens': LENS }, query)).map(({ after }) => after)).toEqual(expected),
  );

  test.each([
    ['relation:casual-cause', 'unknown relation "casual-cause" (did you mean "causal-cause"?)'],
    ['sense:Reson', 'unknown sense "Reson" (did you mean "Reason"?)'],
    ['class:concesion', 'unknown class "concesion" (did you mean "concession"?)'],
    ['relation:constructor', 'unknown relation "constructor": expected one of causal-cause, joint-list'],
    ['nuclearity:SS', 'unknown nuclearity "SS": expected one of NN, NS, SN'],
    ['relaton:cause', 'unknown filter "relaton" (did you mean "relation"?)'],
    ['text:(', 'text: invalid regular expression "(": unterminated group'],
  ])('rejects %j', (query, message) => expect(search({ 'a.lens': LENS }, query)).rejects.toThrow(message));

  test('stops a regular expression that backtracks without end', () =>
    expect(search({ 'a.lens': LENS }, 'text:^(.*.*)*x$', { regexTimeoutMs: 50 })).rejects.toThrow(
      'ran for more than 0.05 s',
    ));

  test('takes the classes and labels of a scheme', async () => {
    const relations = [
      { name: 'weil', nuclearity: ['NS'], class: 'causal' },
      { name: 'unused', nuclearity: ['NS'] },
    ] as const;
    const files = { 'a.lens': LENS.replace('causal-cause', 'weil') };
    const options = { resolveScheme: () => ({ relations }) };
    expect(await findHits(files, 'class:causal', options)).toMatchObject([
      { relation: 'weil', class: 'causal' },
    ]);
    expect(await findHits(files, 'relation:unused', options)).toEqual([]);
  });

  test('warns about documents without the layer', async () =>
    expect(await search({ 'a.rs3': RS3 }, 'type:Explicit')).toEqual({
      hits: [],
      warnings: ['1 of 1 document(s) have no senses'],
    }));
});

describe('hits', () => {
  test.each([
    ['a.rs3', RS3],
    ['a.rs3', RS3.replaceAll('\n', '\r\n')],
    ['a.dis', DIS],
    ['a.rsd', RSD],
  ])('have both whole spans and their position in %s', async (name, content) => {
    const hits = await findHits({ [name]: content }, 'relation:joint');
    expect(hits).toMatchObject([
      {
        source: 'gold',
        left: 'We stayed at home because it was raining .',
        right: 'The café & bar were closed .',
      },
    ]);
    expect(readAtPosition(hits[0])).toMatch(/^The café/);
  });

  test('of raw text have prose without markup, at its position in the source', async () => {
    const hits = await findHits(
      { 'a.md': '```\ncode\n```\n\nWe *stayed* because it **rained**.' },
      'connective:because',
    );
    expect(hits).toMatchObject([
      { source: 'predicted', line: 5, column: 13, before: 'We stayed', after: 'because it' },
    ]);
  });

  test('of a partial file are its confirmed lines', async () => {
    const hits = await findHits({ 'a.lens': LENS.replace('= The shops', '? The shops') }, '');
    expect(hits).toMatchObject([{ relation: 'causal-cause', connectives: ['because'], line: 2 }]);
  });

  test('of a spreadsheet have no position', async () =>
    expect(
      await findHits({ 'a.csv': 'arg1,arg2,relation\nWe stayed,it rained,cause\n' }, 'text:rained'),
    ).toMatchObject([
      { relation: 'cause', left: 'We stayed', right: 'it rained', line: null, offset: null },
    ]));

  test('count a text once if several files annotate it, and skip the prose beside them', async () => {
    const { hits, warnings } = await search(
      { 'a.rs3': RS3, 'a.dis': DIS, 'notes.md': 'We left because it rained.' },
      'class:causal',
    );
    expect(hits.map(({ file }) => basename(file))).toEqual(['a.dis']);
    expect(warnings).toEqual([expect.stringContaining('skipped 1 raw text(s) among annotated files')]);
  });

  test('include secondary edges on request', async () => {
    expect(await findHits({ 'a.rs4': RS4 }, 'relation:result')).toEqual([]);
    expect(await findHits({ 'a.rs4': RS4 }, 'relation:result secondary:yes')).toMatchObject([
      { kind: 'secondary', left: 'We stayed at home' },
    ]);
  });

  test('of a named text are added to those of a corpus', () => {
    const directory = createTempDirectory({ 'a.rs3': RS3, 'b.txt': 'We left.' });
    expect(readMixedInputs([directory, join(directory, 'b.txt')])).toMatchObject({
      files: [{ path: join(directory, 'a.rs3') }],
      textPaths: [join(directory, 'b.txt')],
      warnings: [],
    });
  });
});

describe('connectives in a corpus of trees', () => {
  const expectedHit = { relation: 'causal-cause', connectives: ['because'], source: 'gold' };

  test.each(['connective:because', 'relation:cause', 'relation:cause connective:because'])(
    'are predicted for %j',
    async (query) =>
      expect(await findHits({ 'a.rs3': RS3 }, query)).toMatchObject([
        { ...expectedHit, connectiveSource: 'predicted' },
      ]),
  );

  test('are its signals, without a model', async () => {
    const resolveEngine = () => Promise.reject(new Error('no engine expected'));
    expect(await findHits({ 'a.rs4': RS4 }, 'connective:because', { resolveEngine })).toMatchObject([
      { ...expectedHit, connectiveSource: 'gold' },
    ]);
  });

  test('are found by their words in a language without a model', async () => {
    const resolveEngine = () => Promise.reject(new NoModelError('de', 'German', ['en']));
    const files = {
      'a.lens': '= Es war spät.\n= Weil es regnete, | 2 NN list\n= blieben wir. | 1 SN cause\n',
    };
    expect(await search(files, 'connective:weil', { resolveEngine })).toMatchObject({
      hits: [{ relation: 'cause', connectives: ['Weil'], connectiveSource: 'wording' }],
      warnings: [expect.stringContaining('no model for German')],
    });
  });
});

describe('output', () => {
  const FILES = { 'a.lens': '= =SUM(A1), "x"\n= @cmd; \u001b[2Jgo | 1 NN list\n' };

  test('CSV cells do not start like a formula', async () => {
    const [hit] = await findHits(FILES, '');
    const rows = parse(CSV_FORMATTER.header + CSV_FORMATTER.formatHit(hit), { bom: true, columns: true });
    expect(rows).toMatchObject([
      { line: '2', left: `'=SUM(A1), "x"`, right: expect.stringMatching(/^'@cmd; /) as string },
    ]);
  });

  test('the concordance aligns hits and has no control characters', async () => {
    const hits = [...(await findHits(FILES, '')), ...(await findHits({ 'a.lens': LENS }, ''))];
    const lines = hits.map(createConcordanceFormatter(2).formatHit);
    expect(lines.map((line) => line.indexOf('‖'))).toEqual([15, 15, 15]);
    expect(lines[0]).not.toContain('\u001b');
    expect(lines[1]).toMatch(
      /at home ‖ because it .*a\.lens:2:3 {2}NS causal-cause, Explicit Contingency.Cause.Reason {2}"because"\n$/,
    );
  });
});
