import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  State,
  TransportKind,
  WorkDoneProgressCancelNotification,
} from 'vscode-languageclient/node';
import type { LearningMethod, SavedLearningMethod } from '../../server/src/protocol/learning-messages';
import type {
  InitializationOptions,
  LanguagesMethod,
  PickMethod,
  RefreshMethod,
  SupportedLanguage,
} from '../../server/src/protocol/messages';
import { ActiveDocument } from './active-document';
import { addTrainingCorpus } from './corpus-setting';
import { registerCueHover } from './cue-hover';
import { DecorationController } from './decoration-controller';
import { DisputeController } from './dispute-view';
import { DOCUMENT_SELECTOR } from './document-selectors';
import { LanguageOverrides } from './language-overrides';
import { LearningChart } from './learning-chart';
import { addCursorArgument, ProgressNotifications, showDocument } from './middleware';
import { chooseMode } from './mode-picker';
import { showPicker } from './picker';
import { registerProgressView } from './progress-view';
import { RoomyLayout } from './roomy-layout';
import { registerSearchView } from './search-view';
import { StatusItem } from './status-item';
import { showStatusMenu, toggleAnnotations } from './status-menu';
import { registerStructureViews } from './structure-views';

const LANGUAGES_METHOD: LanguagesMethod = 'discourse/languages';
const LEARNING_METHOD: LearningMethod = 'discourse/learning';
const PICK_METHOD: PickMethod = 'discourse/pick';
const REFRESH_METHOD: RefreshMethod = 'discourse/refresh';
const SAVED_LEARNING_METHOD: SavedLearningMethod = 'discourse/savedLearning';

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const getInitializationOptions = (): InitializationOptions => ({
    drawsLabels: true,
    hasPicker: true,
    hasOutline: true,
    untrusted: !vscode.workspace.isTrusted,
  });
  const progress = new ProgressNotifications(
    (token) => void client?.sendNotification(WorkDoneProgressCancelNotification.type, { token }),
  );
  const languageOverrides = new LanguageOverrides(context.workspaceState);
  const languageClient = new LanguageClient(
    'discourse',
    'Discourse Lens',
    {
      module: context.asAbsolutePath('dist/discourse-lens.mjs'),
      args: ['lsp'],
      transport: TransportKind.stdio,
    },
    {
      documentSelector: DOCUMENT_SELECTOR,
      initializationOptions: getInitializationOptions,
      middleware: {
        workspace: { configuration: languageOverrides.applyToConfiguration },
        window: { showDocument },
        // The server has no view of a document before this notification, so an earlier request gets null.
        didOpen: (document, next) => next(document).then(() => refresh()),
        executeCommand: (command, args, next): unknown =>
          disputeController.sequenceCommand(command, () =>
            addCursorArgument?.(command, activeDocument.resolveCommandArguments(args), next),
          ),
        handleWorkDoneProgress: progress.handle,
      },
    },
  );
  client = languageClient;
  const statusItem = new StatusItem();
  const layout = new RoomyLayout(context);
  const decorationController = new DecorationController(languageClient, statusItem, layout);
  const activeDocument = new ActiveDocument(languageClient);
  const chart = new LearningChart(() =>
    languageClient.sendRequest(SAVED_LEARNING_METHOD, { uri: activeDocument.document?.uri.toString() }),
  );
  const disputeController = new DisputeController(languageClient);
  const refresh = (): void => {
    disputeController.refresh();
    decorationController.refresh();
    activeDocument.refresh();
  };
  context.subscriptions.push(
    activeDocument,
    registerStructureViews(context, activeDocument),
    registerCueHover(languageClient),
    registerProgressView(languageClient, activeDocument),
    registerSearchView(languageClient),
    statusItem,
    decorationController,
    disputeController,
    languageOverrides,
    chart,
    vscode.commands.registerCommand('discourse.showLearning', () => chart.show()),
    languageClient.onNotification(LEARNING_METHOD, chart.update.bind(chart)),
    vscode.commands.registerCommand('discourse.toggle', toggleAnnotations),
    vscode.commands.registerCommand('discourse.showMenu', async () => {
      const uri = vscode.window.activeTextEditor?.document.uri.toString();
      await showStatusMenu(
        await languageClient.sendRequest<SupportedLanguage[]>(LANGUAGES_METHOD, { uri }),
        languageOverrides,
        statusItem.status,
      );
    }),
    vscode.commands.registerCommand('discourse.chooseMode', chooseMode),
    vscode.commands.registerCommand('discourse.addCorpus', addTrainingCorpus),
    vscode.commands.registerCommand('discourse.useRoomyLayout', () => layout.apply()),
    vscode.commands.registerCommand('discourse.restoreLayout', () => layout.restore()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => languageClient.restart()),
    languageClient.onRequest<unknown, never>(PICK_METHOD, showPicker),
    languageOverrides.onDidChange(() =>
      languageClient.sendNotification(DidChangeConfigurationNotification.type, { settings: null }),
    ),
    languageClient.onNotification(REFRESH_METHOD, refresh),
    languageClient.onDidChangeState(({ newState }) =>
      newState === State.Running ? refresh() : progress.endAll(),
    ),
  );
  await languageClient.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
