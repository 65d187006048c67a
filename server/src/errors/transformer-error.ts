import { InputError } from './input-error';

/** The transformer's model or runtime is missing or cannot be loaded. The linear engine needs neither. */
export class TransformerUnavailableError extends InputError {
  constructor(readonly reason: string) {
    super(`the transformer engine is unavailable: ${reason}; --engine linear selects the linear engine`);
  }
}
