import { InputError } from '../../../errors/input-error';
import type { TreeEditParams } from '../../../protocol/structure-messages';
import { loadTreeFile } from '../../documents/tree-file';
import type { Session } from '../../session';
import { editTreeFile, STALE_FILE_MESSAGE } from './file-editing';
import { editProseTree } from './prose-tree';

/** Handles `discourse/editTree`. Errors are shown as messages, like those of commands. */
export async function editTree(session: Session, params: TreeEditParams, signal: AbortSignal): Promise<void> {
  await session.runAndReportErrors(() => {
    const live = session.documents.getLiveDocument(params.uri);
    if (live) return editProseTree(session, live, params, signal).finally(session.refresh);
    const file = loadTreeFile(session, params.uri);
    if (file.version !== (params.fileVersion ?? file.version)) throw new InputError(STALE_FILE_MESSAGE);
    return editTreeFile(session, file, params.action, signal);
  });
}
