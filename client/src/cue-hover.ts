import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { CuesMethod } from '../../server/src/protocol/messages';
import { PROSE_SELECTOR } from './document-selectors';

const CUES_METHOD: CuesMethod = 'discourse/cues';

/** Adds the cues that were not ready for the server's hover. The editor shows each provider's part as it arrives. */
export function registerCueHover(client: LanguageClient): vscode.Disposable {
  return vscode.languages.registerHoverProvider(PROSE_SELECTOR, {
    async provideHover(document, position, token) {
      if (!client.isRunning()) return undefined;
      const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
      const cues = await client.sendRequest<string | null>(CUES_METHOD, params, token);
      return cues === null
        ? undefined
        : new vscode.Hover(new vscode.MarkdownString('*Cues:* ').appendText(cues));
    },
  });
}
