import en from 'zod/v4/locales/en.js';
import { URI } from 'vscode-uri';
import * as z from 'zod/mini';
import { InputError } from '../../errors/input-error';
import { EXPORT_FORMAT_NAMES } from '../../formats/format-names';
import type { CommandName } from '../../protocol/messages';
import type { Range } from '../../text/range';
import { toAbortSignal } from '../cancellation';
import type { Picker } from '../client-ui';
import type { LiveDocument } from '../documents/live-document';
import { fromLspRange, requireBoundaryAt, requireEduAt, type Snapshot } from '../documents/snapshot';
import { isFileCommand, isTreeFileUri } from '../documents/tree-file-uri';
import { createConfirmLinesEdit } from '../providers/lens-code-actions';
import type { Session } from '../session';
import { DISPUTE_COMMAND_HANDLERS } from './adjudication/handlers';
import { showLocalStorageNotice, shareAnnotations, unshareAnnotations } from './annotation-sharing';
import { chooseModel } from './choose-model';
import { undoCorrection, writeDraft } from './corrections/apply-correction';
import { createAttachmentPicker } from './corrections/attachment-picker';
import { assertRelationChosen, withBlindOrder, withBlindRelations } from './corrections/blind-pickers';
import { type Correction, CORRECTION_SCHEMA, requireValidCorrection } from './corrections/correction';
import { markComplete } from './corrections/mark-complete';
import {
  createNuclearityPicker,
  createRelationCorrection,
  createRelationPicker,
  getRelationNodeAt,
} from './corrections/relation-picker';
import { createSensePicker } from './corrections/sense-picker';
import { correctAndOfferSimilar } from './corrections/similar-corrections';
import { listStaleCorrections } from './corrections/stale-corrections';
import { shareModel, unshareModel } from './model-sharing';
import { runRetrainCommand } from './retrain';

const POSITION_SCHEMA = z.object({ line: z.int(), character: z.int() });
const DOCUMENT_START = { line: 0, character: 0 };
const ARGUMENT_SCHEMA = z.object({
  uri: z.optional(z.string()),
  range: z._default(z.object({ start: POSITION_SCHEMA, end: POSITION_SCHEMA }), {
    start: DOCUMENT_START,
    end: DOCUMENT_START,
  }),
  correction: z.optional(CORRECTION_SCHEMA),
  analysisId: z.optional(z.string()),
  format: z.optional(z.enum(EXPORT_FORMAT_NAMES)),
  query: z.optional(z.string()),
  scope: z.optional(z.enum(['document', 'texts', 'corpora'])),
});
type CommandArgument = z.infer<typeof ARGUMENT_SCHEMA>;
type CommandHandler = (session: Session, argument: CommandArgument, signal: AbortSignal) => Promise<unknown>;

function parseArgument(command: string, rawArgument: unknown): CommandArgument {
  const result = ARGUMENT_SCHEMA.safeParse(rawArgument, { error: en().localeError });
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new InputError(
    `${command}: invalid argument${path.length > 0 ? ` "${path.join('.')}"` : ''}: ${message.replace('Invalid input: ', '')}`,
  );
}

function requireLiveDocument({ documents, storages }: Session, { uri }: CommandArgument): LiveDocument {
  storages.requireStorage(uri);
  const liveDocument = uri === undefined ? undefined : documents.getLiveDocument(uri);
  if (!liveDocument) throw new InputError('open a text document first');
  return liveDocument;
}

/** Creates a command that applies a correction at the cursor, after a picker if `createPlan` returns one. */
function createCorrectionCommand(
  createPlan: (snapshot: Snapshot, selection: Range) => Correction | Picker<Correction>,
  { needsCompleteTree = false } = {},
): CommandHandler {
  return async (session, argument, signal) => {
    const liveDocument = requireLiveDocument(session, argument);
    const near = needsCompleteTree ? undefined : fromLspRange(liveDocument.document, argument.range);
    const { analysisId, plan } = await liveDocument.requireSnapshot(
      (snapshot) => ({
        analysisId: snapshot.analysisId,
        plan: createPlan(snapshot, fromLspRange(snapshot.document, argument.range)),
      }),
      { analysisId: argument.analysisId, near, signal },
    );
    const correction = 'items' in plan ? await session.ui.showPicker(plan) : plan;
    if (!correction) return;
    await correctAndOfferSimilar(session, liveDocument, requireValidCorrection(correction), {
      analysisId,
      signal,
    });
  };
}

const acceptRelation = createCorrectionCommand((snapshot, { start }) => {
  const boundary = requireBoundaryAt(snapshot, start);
  return createRelationCorrection(boundary, getRelationNodeAt(snapshot, boundary).label);
});

const COMMAND_HANDLERS: Readonly<Record<CommandName, CommandHandler>> = {
  ...DISPUTE_COMMAND_HANDLERS,
  'discourse.accept': (session, argument, signal) => {
    const lensDocument = session.documents.getLensDocument(argument.uri);
    if (!lensDocument) return acceptRelation(session, argument, signal);
    if (!session.ui.capabilities.workspace?.applyEdit) {
      throw new InputError('this editor lacks workspace/applyEdit, so the lines were not confirmed');
    }
    return session.connection.workspace.applyEdit(createConfirmLinesEdit(lensDocument, argument.range));
  },
  'discourse.chooseRelation': createCorrectionCommand(withBlindRelations(createRelationPicker)),
  'discourse.chooseNuclearity': createCorrectionCommand((snapshot, selection) => {
    assertRelationChosen(snapshot, selection);
    return withBlindOrder(createNuclearityPicker)(snapshot, selection);
  }),
  'discourse.chooseSense': createCorrectionCommand(withBlindOrder(createSensePicker)),
  'discourse.attach': createCorrectionCommand(createAttachmentPicker, { needsCompleteTree: true }),
  'discourse.split': createCorrectionCommand((_, { start }) => ({ kind: 'split', offset: start })),
  'discourse.merge': createCorrectionCommand((snapshot, { start }) => ({
    kind: 'merge',
    boundary: requireEduAt(snapshot, start),
  })),
  'discourse.withdraw': createCorrectionCommand((_, { start }) => ({ kind: 'withdraw', offset: start })),
  'discourse.correct': async (session, argument, signal) =>
    argument.correction &&
    correctAndOfferSimilar(session, requireLiveDocument(session, argument), argument.correction, {
      analysisId: argument.analysisId,
      signal,
    }),
  'discourse.undo': (session, argument) => undoCorrection(requireLiveDocument(session, argument)),
  'discourse.listStaleCorrections': (session, argument, signal) => {
    const liveDocument = requireLiveDocument(session, argument);
    return listStaleCorrections(
      liveDocument,
      session.ui,
      liveDocument.document.offsetAt(argument.range.start),
      signal,
    );
  },
  'discourse.shareAnnotations': (session, { uri }) => shareAnnotations(session, uri),
  'discourse.unshareAnnotations': (session, { uri }) => unshareAnnotations(session, uri),
  'discourse.review': async (session, argument, signal) =>
    (await import('./corrections/review')).reviewRelations(
      session,
      requireLiveDocument(session, argument),
      signal,
    ),
  'discourse.annotate': async (session, argument, signal) => {
    const liveDocument = requireLiveDocument(session, argument);
    const { blind } = await session.documents.getSettings(argument.uri);
    await writeDraft(liveDocument, session.ui, signal, blind);
    await session.ui.showDocument(URI.file(liveDocument.resources.annotations.files.path).toString());
  },
  'discourse.markComplete': (session, argument, signal) =>
    markComplete(requireLiveDocument(session, argument), session.ui, signal),
  'discourse.export': async (session, argument, signal) => {
    if (!session.storages.isTrusted) throw new InputError('exporting needs a trusted workspace');
    const uri = isTreeFileUri(argument.uri)
      ? argument.uri
      : requireLiveDocument(session, argument).document.uri;
    await (await import('./export')).exportDocument(session, uri, signal, argument.format);
  },
  'discourse.createScheme': async (session, { uri }, signal) =>
    (await import('./create-scheme')).createScheme(session, uri, signal),
  'discourse.search': async (session, argument, signal) =>
    (await import('./search')).searchRelations(session, argument, signal),
  'discourse.retrain': (session, { uri }, signal) => runRetrainCommand(session, uri, signal),
  'discourse.chooseModel': (session, { uri }) => chooseModel(session, uri),
  'discourse.shareModel': (session, { uri }) => shareModel(session, uri),
  'discourse.unshareModel': (session, { uri }) => unshareModel(session, uri),
  'discourse.startLearning': async (session, { uri }) =>
    (await import('./self-training')).startSelfTraining(session, uri),
  'discourse.stopLearning': async (session) => (await import('./self-training')).stopSelfTraining(session),
  'discourse.experiment': async (session, { uri }, signal) =>
    (await import('./experiment')).runExperiment(session, uri, signal),
};

/** These commands read annotation files, so the annotations of open documents are flushed first. */
const TRAINING_COMMANDS = new Set<string>([
  'discourse.retrain',
  'discourse.startLearning',
  'discourse.experiment',
  'discourse.search',
] satisfies CommandName[]);

/** Returns the names of the commands. */
export function registerCommandHandler(session: Session): string[] {
  session.connection.onExecuteCommand(async ({ command, arguments: [rawArgument = {}] = [] }, token) => {
    const signal = toAbortSignal(token);
    const startTime = performance.now();
    await session.runAndReportErrors(async () => {
      if (!Object.hasOwn(COMMAND_HANDLERS, command)) throw new InputError(`unknown command "${command}"`);
      const argument = parseArgument(command, rawArgument);
      await session.documents.loadUserSettings();
      if (TRAINING_COMMANDS.has(command)) await session.annotationSync.flushAll();
      if (isTreeFileUri(argument.uri) && isFileCommand(command)) {
        const { runFileCommand } = await import('./tree-editing/file-commands');
        return runFileCommand(session, command, argument.uri, argument.range.start, signal);
      }
      await COMMAND_HANDLERS[command as CommandName](session, argument, signal);
      showLocalStorageNotice(session, argument.uri);
    });
    session.logger.debug(`${command}: ${Math.round(performance.now() - startTime)} ms`);
    session.refresh();
    return null;
  });
  return Object.keys(COMMAND_HANDLERS);
}
