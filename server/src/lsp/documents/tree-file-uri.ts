// What the server needs to know of annotated files at start-up, without loading a corpus reader.
import type { CommandName } from '../../protocol/messages';

const FILE_COMMAND_NAMES = [
  'discourse.chooseRelation',
  'discourse.chooseNuclearity',
  'discourse.split',
  'discourse.merge',
] as const satisfies CommandName[];
export type FileCommandName = (typeof FILE_COMMAND_NAMES)[number];

/** Whether `uri` names an annotated file with an RST tree. */
export function isTreeFileUri(uri: string | undefined): uri is `${string}.${'rs3' | 'rs4' | 'rsd' | 'dis'}` {
  return /\.(?:rs[34d]|dis)$/i.test(uri ?? '');
}

/** Whether `command` also works with the cursor in such a file. */
export function isFileCommand(command: string): command is FileCommandName {
  return FILE_COMMAND_NAMES.some((name) => name === command);
}
