// The messages between the tree webview and the extension.
import type {
  PickWordsParams,
  PickWordsResult,
  TreeContent,
  TreeEditParams,
  TreeScope,
} from '../../server/src/protocol/structure-messages';

export interface TreeOptions {
  readonly scope: TreeScope;
  readonly compare: boolean;
}

/** What the editor stores for the webview, to restore it after a reload. */
export interface TreeState {
  readonly uri: string;
  readonly options: TreeOptions;
}

export interface TreeMessage extends TreeState {
  readonly kind: 'tree';
  readonly tree: TreeContent;
}

export type ViewMessage =
  | TreeMessage
  | { readonly kind: 'empty'; readonly reason: string }
  | { readonly kind: 'cursor'; readonly offset: number };

export type ExtensionMessage = ViewMessage | { readonly kind: 'pickWords'; readonly params: PickWordsParams };

/** Offsets and EDU indexes are relative to the document. */
export type WebviewMessage =
  | { readonly kind: 'ready' | 'undo' | 'redo' | 'save' }
  | { readonly kind: 'setOptions'; readonly options: Partial<TreeOptions> }
  | { readonly kind: 'select'; readonly start: number; readonly end: number }
  | { readonly kind: 'accept'; readonly offset: number; readonly analysisId: string }
  | ({ readonly kind: 'edit' } & Omit<TreeEditParams, 'uri'>)
  | { readonly kind: 'words'; readonly result: PickWordsResult };
