import { InputError } from '../../errors/input-error';
import { FormatError } from '../../formats/format-error';

const ERRNO_MESSAGES: Readonly<Partial<Record<string, string>>> = {
  ENOENT: 'no such file or directory',
  EACCES: 'permission denied',
  ENOSPC: 'no space left on the disk',
  EROFS: 'read-only file system',
  ENOTDIR: 'a component of the path is not a directory',
  EISDIR: 'expected a file, got a directory',
};

/** Runs `operation`, and passes its error through `toInputError`. */
export function withPathContext<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw toInputError(path, error);
  }
}

/** Converts a format or system error to an `InputError` that names `path`. Returns other errors unchanged. */
export function toInputError(path: string, error: unknown): unknown {
  if (error instanceof FormatError) {
    return new InputError(`${path}${error.line ? `:${error.line}` : ''}: ${error.message}`);
  }
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  return code && syscall ? new InputError(`${path}: ${ERRNO_MESSAGES[code] ?? message}`) : error;
}
