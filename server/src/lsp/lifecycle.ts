import {
  type Connection,
  ErrorCodes,
  ExitNotification,
  InitializeRequest,
  Message,
  type MessageStrategy,
  type RequestMessage,
  ResponseError,
} from 'vscode-languageserver';

/** A message strategy cannot send a response, so it routes a rejected request to the handler of this method. */
const REJECTION_METHOD = '$/discourse/reject';

/** Enforces the order `initialize`, other messages, `shutdown`, `exit`, which vscode-languageserver does not check. */
export class Lifecycle implements MessageStrategy {
  state: 'uninitialized' | 'running' | 'shutDown' = 'uninitialized';

  listen(connection: Connection): void {
    connection.onRequest(REJECTION_METHOD, ({ method }: { method: string }) => this.createError(method));
    connection.listen();
  }

  readonly handleMessage: MessageStrategy['handleMessage'] = (message, next) => {
    if (Message.isRequest(message) && !this.acceptsRequest(message.method)) {
      const params = { method: message.method };
      const rejection: RequestMessage = { ...message, method: REJECTION_METHOD, params };
      return next(rejection);
    }
    if (Message.isNotification(message) && !this.acceptsNotification(message.method)) return;
    return next(message);
  };

  private acceptsRequest(method: string): boolean {
    return this.state === (method === InitializeRequest.method ? 'uninitialized' : 'running');
  }

  private acceptsNotification(method: string): boolean {
    return this.state === 'running' || method === ExitNotification.method;
  }

  private createError(method: string): ResponseError {
    if (this.state === 'uninitialized') {
      return new ResponseError(ErrorCodes.ServerNotInitialized, `${method}: received before initialize`);
    }
    const previousMethod = this.state === 'running' ? 'initialize' : 'shutdown';
    return new ResponseError(ErrorCodes.InvalidRequest, `${method}: received after ${previousMethod}`);
  }
}
