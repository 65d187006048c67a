import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { MessageType } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import {
  type AnalyzedText,
  analyzeTextFile,
  createAnalyzedText,
  type EngineResolver,
} from '../../api/analyzed-text';
import type { SearchJobResult } from '../../api/search-job';
import { runInWorker } from '../../api/worker-client';
import { applyScheme } from '../../discourse/scheme/scheme-engine';
import { InputError } from '../../errors/input-error';
import type { ListedHit, ShowHitsMethod, ShowHitsParams } from '../../protocol/search-messages';
import { formatHitLabels, POSITION_MARK } from '../../queries/search/hit-formatting';
import type { Hit } from '../../queries/search/hits';
import { assertValidCategories, DISRPT_CLASSES, parseQuery } from '../../queries/search/query';
import { compileRegex } from '../../queries/user-regex';
import { isCorpusFile } from '../../storage/corpora/corpus-file';
import { findScheme } from '../../storage/scheme-files';
import type { ProgressCallback } from '../../training/adaptation/retrain';
import type { PickItem } from '../client-ui';
import { listWorkspaceTexts } from '../documents/workspace-texts';
import type { Session } from '../session';
import type { Settings } from '../settings';

export interface SearchArgument {
  readonly uri?: string;
  /** In the form of `parseQuery`. The user is asked for what is absent. */
  readonly query?: string;
  readonly scope?: SearchScope;
}

type SearchScope = 'document' | 'texts' | 'corpora';

/** An open document is named by its URI, so that an untitled one can be searched too. */
interface SearchTargets {
  readonly textUris: readonly string[];
  readonly corpusPaths: readonly string[];
}

const SHOW_HITS_METHOD: ShowHitsMethod = 'discourse/showHits';
const MAX_HIT_COUNT = 5000;
/** Most editors show a message's actions as a plain list. */
const MAX_PICKER_ITEM_COUNT = 200;
const MAX_SPAN_LENGTH = 600;
const MAX_HISTORY_LENGTH = 10;
/** A side bar shows few words, and the position must be among them. */
const WORDS_BEFORE_POSITION = 2;

/** Each session's queries, the latest first. */
const QUERY_HISTORIES = new WeakMap<Session, string[]>();

/** Asks for a scope and a query, searches in a worker thread, and lists the hits. */
export async function searchRelations(
  session: Session,
  argument: SearchArgument,
  requestSignal: AbortSignal,
): Promise<void> {
  const { ui, models } = session;
  const settings = await session.documents.getSettings(argument.uri);
  if (settings.blind) throw new InputError('search shows labels, so it is off while discourse.blind is set');
  const listTargets = await selectScope(session, argument, settings);
  const input = listTargets && (argument.query ?? (await promptForQuery(session)));
  if (!listTargets || input === undefined) return;
  const query = parseQuery(input);
  assertValidCategories(query);
  if (query.text !== undefined) compileRegex(query.text, 'i', 'text');

  const { textUris, corpusPaths } = listTargets();
  const problems: string[] = [];
  const uriByPath = new Map<string, string>();
  const result = await ui.withProgress(
    'Search',
    async (onProgress, signal) => {
      const texts: AnalyzedText[] = [];
      try {
        for await (const [uri, text] of analyzeTexts(session, textUris, settings, onProgress, signal)) {
          if (text instanceof InputError) problems.push(text.message);
          else {
            texts.push(text);
            uriByPath.set(text.path, uri);
          }
        }
      } catch (error) {
        if (!signal.aborted) throw error;
        return undefined;
      }
      const job = { query, corpusPaths, texts, maxHitCount: MAX_HIT_COUNT, maxSpanLength: MAX_SPAN_LENGTH };
      return runInWorker('search', job, models.bundled, onProgress, signal);
    },
    requestSignal,
  );
  if (!result) return;
  QUERY_HISTORIES.set(
    session,
    [...new Set([input, ...(QUERY_HISTORIES.get(session) ?? [])])].slice(0, MAX_HISTORY_LENGTH),
  );
  const warnings = [...problems, ...result.warnings];
  if (warnings.length > 0) {
    const remainder = warnings.length > 1 ? ` (and ${warnings.length - 1} more warning(s))` : '';
    ui.showMessage(`Search: ${warnings[0]}${remainder}`, MessageType.Warning);
  }
  await showHits(session, input, result, (path) => uriByPath.get(path) ?? URI.file(path).toString());
}

/** Returns a function, since listing a workspace is needless unless the user goes on. */
async function selectScope(
  { documents, storages, ui }: Session,
  { uri, scope }: SearchArgument,
  { files, training }: Settings,
): Promise<(() => SearchTargets) | undefined> {
  const storage = storages.getStorage(uri);
  const root = storage?.root;
  const items: (PickItem<() => SearchTargets> & { scope: SearchScope })[] = [];
  const addScope = (
    itemScope: SearchScope,
    label: string,
    description: string,
    list: () => Partial<SearchTargets>,
  ) =>
    items.push({
      scope: itemScope,
      label,
      description,
      value: () => ({ textUris: [], corpusPaths: [], ...list() }),
    });
  if (uri !== undefined) {
    const { scheme, fsPath } = URI.parse(uri);
    if (storage && scheme === 'file' && existsSync(fsPath) && isCorpusFile(fsPath)) {
      addScope('document', 'This file', basename(fsPath), () => ({ corpusPaths: [fsPath] }));
    } else if (documents.getLiveDocument(uri)) {
      addScope('document', 'This document', basename(fsPath), () => ({ textUris: [uri] }));
    }
  }
  if (storage && root !== undefined) {
    addScope('texts', 'All texts', 'predictions with your corrections', () => ({
      textUris: listWorkspaceTexts(root, files).map((path) => URI.file(path).toString()),
    }));
    addScope('corpora', 'All annotated files', 'corpus files, corrections and training corpora', () => ({
      corpusPaths: [root, ...training.corpora.map((path) => storage.resolvePath(path))],
    }));
  }
  const candidates = items.filter((item) => scope === undefined || item.scope === scope);
  if (candidates.length === 0) throw new InputError('open a text document or a trusted folder first');
  return candidates.length === 1
    ? candidates[0].value
    : ui.showPicker({ title: 'Search relations in', items: candidates });
}

function promptForQuery(session: Session): Promise<string | undefined> {
  const history = QUERY_HISTORIES.get(session) ?? [];
  const suggestions = DISRPT_CLASSES.map((name) => `class:${name}`).filter(
    (query) => !history.includes(query),
  );
  return session.ui.showPicker({
    title: 'Filters: relation: class: nuclearity: sense: type: connective: text:',
    items: [
      ...history.map((query) => ({ label: query, description: 'recent', value: query })),
      ...suggestions.map((query) => ({ label: query, value: query })),
    ],
    customInput: { name: 'query', read: (query) => query },
  });
}

/** Uses the editor's own engines, which yield to other requests, so that the hits have the labels on screen. */
async function* analyzeTexts(
  { documents, storages, models }: Session,
  uris: readonly string[],
  settings: Settings,
  onProgress: ProgressCallback,
  signal: AbortSignal,
): AsyncGenerator<[uri: string, text: AnalyzedText | InputError]> {
  for (const [index, uri] of uris.entries()) {
    const { scheme, fsPath } = URI.parse(uri);
    const path = scheme === 'file' ? fsPath : uri;
    onProgress(`analysing ${basename(fsPath)}`, index / uris.length);
    await yieldToEventLoop(undefined, { signal });
    const liveDocument = documents.getLiveDocument(uri);
    const storage = storages.getStorage(uri);
    const resolveEngine: EngineResolver = async (_, blocks) =>
      applyScheme(
        await models.loadRegistry(storage).withEngine(settings.engine).getEngine(settings.language, blocks),
        findScheme(path),
      );
    const pendingText = liveDocument
      ? liveDocument.readSnapshot<AnalyzedText | InputError>(
          ({ analysis, engine }) => createAnalyzedText(path, analysis, engine.modelInfo),
          ({ reason }) => new InputError(`${path}: ${reason}`),
          { signal },
        )
      : analyzeTextFile(
          path,
          resolveEngine,
          { annotator: storage && storages.getOwnAnnotations(storage).annotator },
          signal,
        );
    yield [
      uri,
      await pendingText.catch((error: unknown) => {
        if (error instanceof InputError) return error;
        throw error;
      }),
    ];
  }
}

async function showHits(
  { connection, ui }: Session,
  input: string,
  { hits, hitCount }: SearchJobResult,
  getUri: (path: string) => string,
): Promise<void> {
  const summarize = (listedCount: number) =>
    `${hitCount.toLocaleString('en')} hit(s) for ${input}${hitCount > listedCount ? `; the first ${listedCount.toLocaleString('en')} are listed` : ''}`;
  const params: ShowHitsParams = {
    summary: summarize(hits.length),
    hits: hits.map((hit) => toListedHit(hit, getUri(hit.file))),
  };
  if (
    await connection.sendRequest(SHOW_HITS_METHOD, params).then(
      () => true,
      () => false,
    )
  ) {
    return;
  }
  if (hitCount === 0) {
    ui.showMessage(summarize(0));
    return;
  }
  const items = params.hits.slice(0, MAX_PICKER_ITEM_COUNT).map((hit) => ({
    label: hit.excerpt,
    description: `${hit.labels}  ${basename(URI.parse(hit.uri).path)}${hit.position ? `:${hit.position.line + 1}` : ''}`,
    value: hit,
  }));
  const selected = await ui.showPicker({ title: summarize(items.length), items });
  const position = selected?.position ?? { line: 0, character: 0 };
  if (selected) await ui.showDocument(selected.uri, { start: position, end: position });
}

function toListedHit(hit: Hit, uri: string): ListedHit {
  const { line, column, before, after, left, right, connectives, source } = hit;
  const prefix = `${before.split(' ').slice(-WORDS_BEFORE_POSITION).join(' ')} ${POSITION_MARK} `;
  const connective = connectives.find((wording) => after.startsWith(wording));
  return {
    uri,
    position: line === null || column === null ? undefined : { line: line - 1, character: column - 1 },
    excerpt: prefix + after,
    highlight: connective
      ? [prefix.length, prefix.length + connective.length]
      : [prefix.length - 2, prefix.length - 1],
    labels: formatHitLabels(hit) + (source === 'predicted' ? ' (predicted)' : ''),
    left,
    right,
  };
}
