import { join, relative } from 'node:path';
import type { WorkspaceStorage } from '../workspace-storage';
import { type AnnotationPaths, listLensFiles } from './annotation-paths';

/** Returns the files of `owner`, and those without a name for the documents that `owner` has not annotated. */
export function listTrainingAnnotations({ annotations }: WorkspaceStorage, owner: AnnotationPaths): string[] {
  const ownPaths = new Set(listLensFiles(owner.directory));
  const unnamedPaths = listLensFiles(annotations.directory).filter(
    (path) => !ownPaths.has(join(owner.directory, relative(annotations.directory, path))),
  );
  return [...ownPaths, ...unnamedPaths];
}
