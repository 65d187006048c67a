// An entry is a text line with the option and link lines under it.
import { formatOptionLine } from './disputes';
import { formatLensLine, type LensLine } from './line';
import { formatLinkLine } from './links';

export type LineDetails = Pick<LensLine, 'options' | 'links'>;

export function hasDetails({ options, links }: LineDetails): boolean {
  return !!options?.length || !!links?.length;
}

/** The lines are separated by `\n`. */
export function formatLensEntry(line: LensLine): string {
  const { options = [], links = [] } = line;
  return [formatLensLine(line), ...options.map(formatOptionLine), ...links.map(formatLinkLine)].join('\n  ');
}
