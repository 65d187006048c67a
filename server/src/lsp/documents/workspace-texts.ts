import { URI } from 'vscode-uri';
import { compileGlobs, listProseFiles } from '../../storage/documents/prose-files';
import type { Settings } from '../settings';

/** Returns the sorted paths of the prose files below `root` that the settings `discourse.files.*` include. */
export function listWorkspaceTexts(root: string, { include, exclude }: Settings['files']): string[] {
  const [isIncluded, isExcluded] = [include, exclude].map(compileGlobs);
  return listProseFiles(root).filter((filePath) => {
    const { path } = URI.file(filePath);
    return isIncluded(path) && !isExcluded(path);
  });
}
