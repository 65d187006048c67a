import { once } from 'node:events';
import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver';

/** The signal's reason is the LSP error for a cancelled request, so a handler only has to let it propagate. */
export function toAbortSignal(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  const abort = () =>
    controller.abort(new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.'));
  if (token.isCancellationRequested) abort();
  else token.onCancellationRequested(abort);
  return controller.signal;
}

/** Rejects with `signal.reason` once `signal` aborts. The work behind `promise` continues, since requests share it. */
export async function waitUnlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  await Promise.race([promise, signal.aborted || once(signal, 'abort')]);
  signal.throwIfAborted();
  return promise;
}
