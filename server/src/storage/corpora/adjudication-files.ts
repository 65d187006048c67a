// A written adjudication has a checksum of its content, which tells an untouched file from an adjudicator's work.
import { createHash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { catchInputError } from '../../errors/input-error';
import { parseLens } from '../../formats/lens/parser';
import { writeFileAtomic } from '../files/atomic-write';
import { withPathContext } from '../files/path-errors';
import { readTextFile } from '../files/read-files';

export interface SavedAdjudication {
  /**
   * `kept`: the file was written from the same annotations. `outdated`: it was edited, and the annotations have changed
   * since. `foreign`: it is not an adjudication of this text.
   */
  readonly outcome: 'written' | 'kept' | 'outdated' | 'foreign';
  /** Of the file as it is now; empty if it is foreign. */
  readonly content: string;
}

const FOREIGN_FILE: SavedAdjudication = { outcome: 'foreign', content: '' };
const CHECKSUM_LINE = /^# adjudication: ([\da-f]{16})\n/m;

const computeChecksum = (content: string) => createHash('sha256').update(content).digest('hex').slice(0, 16);
const getCompactText = (content: string) =>
  parseLens(content)
    .passages.map(({ text }) => text.replace(/\s/g, ''))
    .join();

/** Writes `content`, a `.lens` file, unless that would replace anything but an untouched adjudication of its text. */
export function saveAdjudication(path: string, content: string): SavedAdjudication {
  const checksum = computeChecksum(content);
  const stats = withPathContext(path, () => lstatSync(path, { throwIfNoEntry: false }));
  if (stats) {
    const source = stats.isFile() && catchInputError(() => readTextFile(path));
    // Git may have converted the line endings.
    const stored = typeof source === 'string' ? source.replaceAll('\r\n', '\n') : '';
    const storedChecksum = CHECKSUM_LINE.exec(stored)?.[1];
    if (!storedChecksum) return FOREIGN_FILE;
    if (storedChecksum === checksum) return { outcome: 'kept', content: stored };
    const isEdited = computeChecksum(stored.replace(CHECKSUM_LINE, '')) !== storedChecksum;
    if (isEdited) return { outcome: 'outdated', content: stored };
    if (getCompactText(stored) !== getCompactText(content)) return FOREIGN_FILE;
  }
  writeFileAtomic(path, content.replace('\n', `\n# adjudication: ${checksum}\n`));
  return { outcome: 'written', content };
}
