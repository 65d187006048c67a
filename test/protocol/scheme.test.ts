import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { readScheme } from '../../server/src/formats/scheme/reader';
import { getLensCodeActions } from '../../server/src/lsp/providers/lens-code-actions';
import { getLensCompletions, getLensDiagnostics } from '../../server/src/lsp/providers/lens-labels';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { createTempDirectory } from '../support/command';
import { EditorWindow } from '../support/editor-window';

const TEXT = 'We stayed at home because it was raining. The old café by the river was closed all day.\n';
const SCHEME = JSON.stringify(
  {
    version: 1,
    relations: {
      Grund: { nuclearity: ['NS', 'SN'], definition: 'Says [why](command:x).', from: ['causal-cause'] },
      Liste: { nuclearity: ['NN'], from: ['joint-list'] },
      Beleg: { nuclearity: ['NS'] },
    },
    senses: { 'Contingency.Cause': { definition: 'One causes the other.' }, Expansion: {} },
  },
  undefined,
  2,
);

async function openProject(files: Record<string, string> = { 'discourse-scheme.json': SCHEME }) {
  const directory = createTempDirectory({ 'a.txt': TEXT, ...files });
  const window = await EditorWindow.startWithFile(directory, 'a.txt', TEXT);
  return { directory, window, schemePath: join(directory, 'discourse-scheme.json') };
}

test('labels, hovers, pickers and drafts use the scheme', async () => {
  const { directory, window } = await openProject();
  expect(await window.getLabelAt('because')).toBe('← Grund · Cause');
  expect(await window.getHover(0, 20)).toContain(String.raw`— Says \[why\](command:x).`);

  await window.runCommand('discourse.chooseRelation', 'because', /Beleg/);
  await window.runCommand('discourse.chooseNuclearity', 'because');
  await window.runCommand('discourse.chooseSense', 'because');
  const [relations, nuclearities, senses] = window.pickRequests.map(({ options }) =>
    options.map(({ label }) => label),
  );
  expect(relations).toEqual(['Grund', 'Liste', 'Beleg']);
  expect(nuclearities.toSorted()).toEqual(['← Beleg (NS)', '→ Grund (SN)', '↔ Liste (NN)']);
  expect(senses).toEqual(['Contingency.Cause', 'Expansion', 'No connective']);
  expect(window.pickRequests.map(({ customInputName }) => customInputName)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);

  await window.runCommand('discourse.annotate');
  const draft = readFileSync(join(directory, '.discourse/annotations/a.txt.lens'), 'utf8');
  expect(draft).toMatch(
    /NS Beleg.*Explicit "because" Contingency\.Cause\n.*NN Liste; Implicit "and" Expansion\n/,
  );
});

test('an edit of the scheme applies at once, and an invalid one is reported once and changes nothing', async () => {
  const { window, schemePath } = await openProject();
  await window.runCommand('discourse.accept', 'The old');
  writeFileSync(schemePath, SCHEME.replace('Grund', 'Ursache').replace('Liste', 'Reihe'));
  expect(await window.getLabelAt('because')).toBe('← Ursache · Cause');
  expect(await window.getHover(0, 45)).toContain(
    '**Liste** ✓ confirmed — relation "Liste" is not in the label scheme',
  );

  writeFileSync(schemePath, SCHEME.replace('"NN"', '"N"'));
  expect([await window.getLabelAt('because'), await window.getLabelAt('because')]).toEqual([
    '← Ursache · Cause',
    '← Ursache · Cause',
  ]);
  expect(window.messages).toEqual([
    expect.stringMatching(
      /discourse-scheme\.json:16: relations\.Liste\.nuclearity: expected one of .* last valid version/,
    ),
  ]);

  rmSync(schemePath);
  expect(await window.getLabelAt('because')).toBe('← cause · Reason');
  expect(await window.getLabelAt('The old')).toContain('Liste ✓');
});

test('Create Label Scheme writes and opens the file, and never replaces one', async () => {
  const { window, schemePath } = await openProject({});
  await window.runCommand('discourse.createScheme', '', /Classic/, /PDTB 2/);
  expect(readScheme(readFileSync(schemePath, 'utf8')).name).toBe('Classic RST + PDTB 2');
  expect(await window.getLabelAt('The old')).toBe('↔ list? · Conjunction');

  writeFileSync(schemePath, SCHEME);
  await window.runCommand('discourse.createScheme', '', /GUM/, /PDTB 3/);
  expect(readFileSync(schemePath, 'utf8')).toBe(SCHEME);
  expect(window.shownUris).toEqual([
    window.getUri('discourse-scheme.json'),
    window.getUri('discourse-scheme.json'),
  ]);
});

test('an annotation file gets diagnostics, quick fixes and completions from the scheme', async () => {
  const lines = [
    '# discourse-lens 2',
    '= We said NS Grnud',
    '= because of NS Grnud; it rained. | NS Grnud; Explicit "because" Contingency.Couse',
    '  + 1 edge Belge',
    '  + 1 source-end',
    '= It was late, | ns  Grnud ? Implicit Temporal',
    '  + 1 target',
    '  + 1 target-end',
    '? and dark. | SN Beleg',
  ];
  const document = TextDocument.create('file:///a.lens', 'discourse-lens', 1, lines.join('\n'));
  const [scheme, registry] = [readScheme(SCHEME), new ModelRegistry('absent')];
  const diagnostics = await getLensDiagnostics(document, registry, scheme);
  expect(
    diagnostics.map(({ range, severity, message }) => [document.getText(range), severity, message]),
  ).toEqual([
    ['NS Grnud', 2, 'Relation "Grnud" is not in the label scheme (did you mean "Grund"?).'],
    [
      'Contingency.Couse',
      2,
      'Sense "Contingency.Couse" is not in the label scheme (did you mean "Contingency.Cause"?).',
    ],
    ['Belge', 2, 'Relation "Belge" is not in the label scheme (did you mean "Beleg"?).'],
    ['ns  Grnud', 2, 'Relation "Grnud" is not in the label scheme (did you mean "Grund"?).'],
    ['Temporal', 3, 'Sense "Temporal" is not in the label scheme.'],
    ['SN Beleg', 3, 'The label scheme allows "Beleg" as NS, not as SN.'],
  ]);

  const [one, all] = getLensCodeActions(document, diagnostics[0].range, scheme);
  expect([one.title, all.title]).toEqual([
    'Change “NS Grnud” to “NS Grund”',
    'Change all 2 “NS Grnud” in this file to “NS Grund”',
  ]);
  expect(TextDocument.applyEdits(document, all.edit?.changes?.[document.uri] ?? []).split('\n')).toEqual(
    lines
      .with(2, '= because of NS Grnud; it rained. | NS Grund; Explicit "because" Contingency.Couse')
      .with(5, '= It was late, | NS Grund ? Implicit Temporal'),
  );

  const completions = await getLensCompletions(document, { line: 8, character: 14 }, registry, scheme);
  expect(completions.map(({ label }) => label).filter((label) => /^[NS]{2} /.test(label))).toEqual([
    'NS Grund',
    'SN Grund',
    'NN Liste',
    'NS Beleg',
  ]);
});
