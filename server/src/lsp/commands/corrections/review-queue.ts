import { basename, dirname, relative } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { InputError } from '../../../errors/input-error';
import {
  createClosedDocument,
  findOpenDocument,
  waitForOpenDocument,
} from '../../documents/closed-documents';
import type { LiveDocument } from '../../documents/live-document';
import { listWorkspaceTexts } from '../../documents/workspace-texts';
import type { Session } from '../../session';

/** The documents that a review continues with: those after the first one in path order, then those before it. */
export class ReviewQueue {
  hasSkipped = false;
  /** The next one is last. Listed on first use, so that a review starts at once in a workspace of any size. */
  private pendingPaths: string[] | undefined;

  constructor(
    private readonly session: Session,
    private readonly firstUri: string,
    private readonly needsReview: (live: LiveDocument, signal: AbortSignal) => Promise<boolean>,
  ) {}

  /** Asks before it opens a document. Returns undefined if none is left that needs a review. */
  async openNextDocument(signal: AbortSignal): Promise<LiveDocument | 'dismissed' | undefined> {
    const { ui, storages } = this.session;
    if (!ui.capabilities.window?.showDocument?.support) return undefined;
    const pendingPaths = (this.pendingPaths ??= await this.listPaths());
    while (pendingPaths.length > 0) {
      const result = await this.findNextPath(pendingPaths, signal);
      if (!result || result === 'dismissed') return result;
      const { path } = result;
      const uri = URI.file(path).toString();
      const description = relative(storages.getStorage(uri)?.root ?? '', dirname(path));
      const shouldOpen = await ui.showPicker({
        title: 'Another document has uncertain relations',
        items: [
          { label: `Continue in ${basename(path)}`, description, value: true },
          { label: `Skip ${basename(path)}`, value: false },
        ],
      });
      if (shouldOpen === undefined) return 'dismissed';
      if (shouldOpen) {
        await ui.showDocument(uri, Range.create(0, 0, 0, 0));
        return waitForOpenDocument(this.session, path);
      }
      this.hasSkipped = true;
    }
    return undefined;
  }

  private async listPaths(): Promise<string[]> {
    const { documents, storages } = this.session;
    const paths = new Set<string>();
    for (const { root } of storages.workspaceStorages) {
      if (root === undefined) continue;
      const { files } = await documents.getSettings(URI.file(root).toString());
      for (const path of listWorkspaceTexts(root, files)) paths.add(path);
    }
    const ordered = [...paths];
    const firstIndex = ordered.indexOf(URI.parse(this.firstUri).fsPath);
    return [...ordered.slice(firstIndex + 1), ...ordered.slice(0, Math.max(0, firstIndex))].reverse();
  }

  /** Analyses the documents one at a time, and removes them from `pendingPaths`, until one needs a review. */
  private findNextPath(pendingPaths: string[], requestSignal: AbortSignal) {
    const initialCount = pendingPaths.length;
    return this.session.ui.withProgress(
      'Review',
      async (onProgress, signal) => {
        try {
          for (let path = pendingPaths.pop(); path !== undefined; path = pendingPaths.pop()) {
            onProgress(`analysing ${basename(path)}`, 1 - (pendingPaths.length + 1) / initialCount);
            await yieldToEventLoop(undefined, { signal });
            if (await this.checkDocument(path, signal)) return { path };
          }
          return undefined;
        } catch (error) {
          if (!signal.aborted) throw error;
          return 'dismissed' as const;
        }
      },
      requestSignal,
    );
  }

  /** Returns false for a file that cannot be read or analysed, and for one in a folder with blind mode. */
  private async checkDocument(path: string, signal: AbortSignal): Promise<boolean> {
    if ((await this.session.documents.getSettings(URI.file(path).toString())).blind) return false;
    let closedDocument: LiveDocument | undefined;
    try {
      const live =
        findOpenDocument(this.session, path) ?? (closedDocument = createClosedDocument(this.session, path));
      return await this.needsReview(live, signal);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return false;
    } finally {
      closedDocument?.close();
    }
  }
}
