// Takes annotation files along when their documents are renamed. Their content is not changed.
import { join, relative } from 'node:path';
import { LENS_EXTENSION } from '../../formats/lens/parser';
import { filterShared, setShared } from '../git/sharing';
import type { WorkspaceStorage } from '../workspace-storage';
import { AnnotationFiles } from './annotation-files';
import { type AnnotationPaths, type DocumentLocation, listLensFiles } from './annotation-paths';
import { CopyRegistry } from './copy-registry';
import { filterPublishable, listTrackedFiles } from './shared-annotations';

/** A document or directory, with the storage of its annotations. */
export interface StoredLocation extends DocumentLocation {
  readonly storage: WorkspaceStorage;
}

export interface AnnotationMove {
  readonly source: AnnotationFiles;
  readonly target: AnnotationFiles;
}

/** Moves the files of `owner` for a document, or for all in a directory, with their undo histories and sharing rules. */
export function moveAnnotationFiles(
  owner: AnnotationPaths,
  from: StoredLocation,
  to: StoredLocation,
): AnnotationMove[] {
  const directory = owner.getMirrorPath(from);
  const names = listLensFiles(directory).map((path) =>
    relative(directory, path).slice(0, -LENS_EXTENSION.length),
  );
  const targetOwner = to.storage.getAnnotations(owner.annotator);
  return ['', ...names].flatMap((name) => {
    const createFiles = (paths: AnnotationPaths, { storage, scheme, path }: StoredLocation) =>
      new AnnotationFiles(storage, paths.getAnnotationPath({ scheme, path: join(path, name) }));
    const [source, target] = [createFiles(owner, from), createFiles(targetOwner, to)];
    if (!source.exists()) return [];
    const isShared = from.storage === to.storage && filterShared(from.storage, [source.path]).length > 0;
    source.moveTo(target);
    new CopyRegistry(source.storage, source.owner).recordRename(source, target);
    setShared(from.storage, [source.path], false);
    setShared(to.storage, [target.path], isShared);
    return { source, target };
  });
}

/** A file that came with a clone is tracked without a sharing rule, so git would take its move for a deletion. */
export async function shareTrackedMoves(moves: readonly AnnotationMove[]): Promise<void> {
  const internalMoves = moves.filter(({ source, target }) => source.storage === target.storage);
  for (const [storage, storageMoves] of Map.groupBy(internalMoves, ({ source }) => source.storage)) {
    const trackedPaths = await listTrackedFiles(storage);
    const targets = storageMoves
      .filter(({ source }) => trackedPaths.has(source.path))
      .map(({ target }) => target);
    const publishable = await filterPublishable(storage, targets);
    setShared(
      storage,
      publishable.map(({ path }) => path),
      true,
    );
  }
}
