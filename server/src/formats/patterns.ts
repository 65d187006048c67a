// DiZer-style lexical patterns (Pardo and Nunes 2006), one per line. docs/self-training.md has the syntax.
import { NUCLEARITIES, type Nuclearity } from '../discourse/types';
import { FormatError } from './format-error';
import { splitNumberedLines } from './lines';

export const PATTERN_UNITS = ['left', 'right', 'next'] as const;
export const PATTERN_POSITIONS = ['start', 'end', 'head', 'anywhere'] as const;
const PATTERN_SYNTAX = 'marker | unit | position | relation | nuclearity | sense';

export interface LexicalPattern {
  /** For each token, a conjunction of conditions. A condition is a list of alternative forms. */
  readonly marker: readonly (readonly string[])[][];
  /** Which of two EDUs in a sentence contains the marker, or `next` for the second of two sentences. */
  readonly unit: (typeof PATTERN_UNITS)[number];
  readonly position: (typeof PATTERN_POSITIONS)[number];
  /** The candidate relations. If empty, the pattern only blocks later patterns from matching. */
  readonly relations: readonly string[];
  readonly nuclearities: readonly Nuclearity[];
  readonly senses: readonly string[];
}

export function readPatterns(content: string): LexicalPattern[] {
  return splitNumberedLines(content).flatMap(({ number, text }) => {
    const line = text.normalize().trim();
    if (!line || line.startsWith('#')) return [];
    const cells = line.split('|').map((cell) => cell.trim());
    const [marker, unit, position, relations, nuclearities, senses = ''] = cells;
    if (cells.length < 5 || cells.length > 6 || !marker) {
      throw new FormatError(`expected "${PATTERN_SYNTAX}", where sense is optional`, number);
    }
    const parseOption = <T extends string>(options: readonly T[], cell: string): T => {
      const match = options.find((option) => option.toLowerCase() === cell.toLowerCase());
      if (!match) throw new FormatError(`"${cell}" is not one of ${options.join(', ')}`, number);
      return match;
    };
    return {
      marker: marker
        .replace(/\s*([/&])\s*/g, '$1')
        .split(/\s+/)
        .map((token) => token.split('&').map(splitAlternatives)),
      unit: parseOption(PATTERN_UNITS, unit),
      position: parseOption(PATTERN_POSITIONS, position),
      relations: splitAlternatives(relations),
      nuclearities: nuclearities
        ? splitAlternatives(nuclearities).map((cell) => parseOption(NUCLEARITIES, cell))
        : NUCLEARITIES,
      senses: splitAlternatives(senses),
    };
  });
}

function splitAlternatives(cell: string): string[] {
  return cell.split('/').flatMap((alternative) => alternative.trim() || []);
}
