import { type BigIntStats, existsSync, fstatSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { InputError } from '../../errors/input-error';
import { withPathContext } from './path-errors';

export interface OverwritePolicy {
  /** Whether existing files may be replaced. */
  readonly force?: boolean;
  /** Paths or descriptors of the files that the command reads. They are never replaced, even with `force`. */
  readonly inputs: readonly (string | number)[];
}

/** Decides for every output of every subcommand whether it may be written. It writes nothing itself. */
export class OverwriteGuard {
  private readonly force: boolean;
  private readonly inputIds: ReadonlySet<string>;

  constructor({ force = false, inputs }: OverwritePolicy) {
    this.force = force;
    this.inputIds = new Set(
      inputs.flatMap((input) => {
        if (typeof input === 'number') return getFileId(fstatSync(input, { bigint: true }));
        return existsSync(input) ? getFileId(statSync(input, { bigint: true })) : [];
      }),
    );
  }

  /**
   * Throws an `InputError` unless all of `paths` may be written. Returns them with symbolic links resolved, so that
   * an atomic write replaces a link's target and keeps the link.
   */
  resolveWritablePaths(paths: readonly string[]): string[] {
    const targets = paths.map((path) => withPathContext(path, () => this.resolveExistingFile(path)));
    const existing = paths.filter((_, index) => targets[index] !== undefined);
    if (existing.length > 0 && !this.force) {
      throw new InputError(
        existing.length === 1
          ? `${existing[0]}: file exists; pass --force to replace it`
          : `${existing[0]} and ${existing.length - 1} more: files exist; pass --force to replace them`,
      );
    }
    return paths.map((path, index) => targets[index] ?? path);
  }

  /** Undefined if nothing is at `path`. Throws for what `force` does not allow to replace. */
  private resolveExistingFile(path: string): string | undefined {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stats) throw new InputError(`${path}: symbolic link to a file that does not exist`);
    if (!stats.isFile()) throw new InputError(`${path}: not a regular file, so it is never replaced`);
    if (this.inputIds.has(getFileId(stats))) {
      throw new InputError(`${path}: this is an input, so it is never replaced`);
    }
    return realpathSync(path);
  }
}

/** Equal for all names of one file: symbolic links, hard links, and other letter cases. */
function getFileId({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}
