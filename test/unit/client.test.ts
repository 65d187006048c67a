import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { type Memento, type QuickPickItem, type TextDocument, Uri } from 'vscode';
import { CancellationToken, CancellationTokenSource, Emitter, Range } from 'vscode-languageserver';
import { formatLabel, getLabelPosition } from '../../client/src/label-style';
import { LanguageOverrides } from '../../client/src/language-overrides';
import { LearningChart } from '../../client/src/learning-chart';
import { addCursorArgument, ProgressNotifications } from '../../client/src/middleware';
import { showPicker } from '../../client/src/picker';
import { editorEvents, fakeSettings, window } from '../support/fake-vscode';

beforeEach(() => {
  fakeSettings.clear();
  window.activeTextEditor = undefined;
  vi.resetAllMocks();
});

describe('labels', () => {
  test.each([
    [{}, 'below'],
    [{ 'editor.lineHeight': 2.2 }, 'above'],
    [{ 'editor.lineHeight': 28 }, 'above'],
    [{ 'editor.lineHeight': 28, 'editor.fontSize': 24 }, 'inline'],
    [{ 'editor.lineHeight': 2.2, 'discourse.labels.position': 'inline' }, 'inline'],
    [{ 'discourse.labels.position': 'constructor' }, 'below'],
  ])('with the settings %j are positioned %s', (settings, expected) => {
    for (const [name, value] of Object.entries(settings)) fakeSettings.set(name, value);
    expect(getLabelPosition({} as TextDocument)).toBe(expected);
  });

  test('can wrap only before the sense', () => {
    expect(formatLabel('← same-unit · Same time').split(' ')).toEqual([
      '←\u00a0same-\u2060unit',
      '·\u00a0Same\u00a0time',
    ]);
  });
});

describe('addCursorArgument', () => {
  const clickedUri = Uri.file('/clicked');
  const cursorArgument = { uri: 'file:///a.txt', range: Range.create(0, 1, 2, 3) };

  test.each([
    ['discourse.accept', [], cursorArgument],
    ['discourse.accept', [clickedUri], cursorArgument],
    ['discourse.accept', [{ uri: 'file:///b.txt' }], { uri: 'file:///b.txt' }],
    ['discourse.shareAnnotations', [clickedUri], { uri: 'file:///clicked' }],
  ])('%s with %j sends %j', (command, args, expected) => {
    window.activeTextEditor = { document: { uri: Uri.file('/a.txt') }, selection: cursorArgument.range };
    const next = vi.fn();
    addCursorArgument?.(command, args, next);
    expect(next).toHaveBeenCalledWith(command, [expected]);
  });
});

describe('showPicker', () => {
  function openPicker(customInputName?: string) {
    const [valueEmitter, acceptEmitter, hideEmitter] = [new Emitter(), new Emitter(), new Emitter()];
    const quickPick = {
      items: [] as QuickPickItem[],
      selectedItems: [] as QuickPickItem[],
      onDidChangeValue: valueEmitter.event,
      onDidAccept: acceptEmitter.event,
      onDidHide: hideEmitter.event,
      show: vi.fn(),
      dispose: vi.fn(),
    };
    window.createQuickPick.mockReturnValue(quickPick);
    const result = showPicker({ title: '', options: [{ label: '$(zap)' }, { label: 'b' }], customInputName });
    const acceptLastItem = (input: string) => {
      valueEmitter.fire(input);
      quickPick.selectedItems = quickPick.items.slice(-1);
      acceptEmitter.fire(undefined);
      return result;
    };
    return { quickPick, result, acceptLastItem, hideEmitter };
  }

  test.each([
    [undefined, 'excuse', 1],
    ['relation', ' excuse ', 'excuse'],
    ['relation', '?', 1],
  ])('with customInputName %s and input %j, the last item is %j', async (name, input, expected) => {
    expect(await openPicker(name).acceptLastItem(input)).toBe(expected);
  });

  test('escapes icons, and resolves to null when dismissed', async () => {
    const { quickPick, result, hideEmitter } = openPicker();
    expect(quickPick.items[0].label).toBe('\\$(zap)');
    hideEmitter.fire(undefined);
    expect(await result).toBeNull();
    expect(quickPick.dispose).toHaveBeenCalledOnce();
  });
});

describe('LanguageOverrides', () => {
  function createOverrides(): LanguageOverrides {
    const values = new Map<string, unknown>();
    const state = {
      keys: () => [...values.keys()],
      get: (key: string) => values.get(key),
      update: (key: string, value: unknown) => Promise.resolve(void values.set(key, value)),
    };
    const overrides = new LanguageOverrides(state as Memento);
    onTestFinished(() => overrides.dispose());
    return overrides;
  }

  test('replace the language setting of their document only', async () => {
    const overrides = createOverrides();
    await overrides.setOverride(Uri.file('/a.txt'), 'tr');
    const items = [{ scopeUri: 'file:///a.txt' }, { scopeUri: 'file:///b.txt' }];
    const section = { language: 'auto', enabled: true };
    expect(
      await overrides.applyToConfiguration?.({ items }, CancellationToken.None, () => [section, section]),
    ).toEqual([{ language: 'tr', enabled: true }, section]);
  });

  test('follow a renamed directory, and not one whose name has the same prefix', async () => {
    const overrides = createOverrides();
    for (const path of ['/old/a.txt', '/older/a.txt']) await overrides.setOverride(Uri.file(path), 'tr');
    editorEvents.renameFiles.fire({ files: [{ oldUri: Uri.file('/old'), newUri: Uri.file('/new') }] });
    await expect
      .poll(() => ['/old', '/older', '/new'].map((path) => overrides.getOverride(Uri.file(`${path}/a.txt`))))
      .toEqual([undefined, 'tr', 'tr']);
  });

  test('end when an untitled document closes, but not when its language mode changes', async () => {
    const overrides = createOverrides();
    const uri = Uri.parse('untitled:Untitled-1');
    await overrides.setOverride(uri, 'tr');
    editorEvents.closeDocument.fire({ uri, isUntitled: true, isClosed: false });
    expect(overrides.getOverride(uri)).toBe('tr');
    editorEvents.closeDocument.fire({ uri, isUntitled: true, isClosed: true });
    expect(overrides.getOverride(uri)).toBeUndefined();
  });
});

test('a progress notification reports increments, forwards cancellation, and closes when the server stops', async () => {
  const [report, cancel, next] = [vi.fn(), vi.fn(), vi.fn()];
  const cancellation = new CancellationTokenSource();
  window.withProgress.mockImplementation((_, task: (...args: unknown[]) => unknown) =>
    task({ report }, cancellation.token),
  );
  const notifications = new ProgressNotifications(cancel);
  notifications.handle?.('id', { kind: 'begin', title: 'Retraining' }, next);
  for (const percentage of [10, 35]) notifications.handle?.('id', { kind: 'report', percentage }, next);
  expect(report.mock.calls).toMatchObject([[{ increment: 10 }], [{ increment: 25 }]]);
  cancellation.cancel();
  expect(cancel).toHaveBeenCalledWith('id');
  notifications.endAll();
  await expect(window.withProgress.mock.results[0].value).resolves.toBeUndefined();
});

test('the learning chart escapes source errors, and stays closed until the next run', () => {
  const disposeEmitter = new Emitter<void>();
  const panel = { webview: { html: '' }, onDidDispose: disposeEmitter.event };
  window.createWebviewPanel.mockReturnValue(panel);
  const chart = new LearningChart(() => Promise.resolve(null));
  const params = { isRunning: true, status: '', problems: ['<img>'] };
  chart.update(params);
  expect(panel.webview.html).toContain('<li>&lt;img&gt;</li>');
  disposeEmitter.fire();
  chart.update(params);
  chart.update({ ...params, isRunning: false });
  expect(window.createWebviewPanel).toHaveBeenCalledOnce();
  chart.update(params);
  expect(window.createWebviewPanel).toHaveBeenCalledTimes(2);
});

test('the learning chart shows the saved run until one starts in this window', async () => {
  const panel = { webview: { html: '' }, onDidDispose: new Emitter<void>().event, reveal: vi.fn() };
  window.createWebviewPanel.mockReturnValue(panel);
  const chart = new LearningChart(() => Promise.resolve({ isRunning: false, status: 'saved', problems: [] }));
  await chart.show();
  expect(panel.webview.html).toContain('>saved<');
  chart.update({ isRunning: true, status: 'live', problems: [] });
  expect(panel.webview.html).toContain('>live<');
});
