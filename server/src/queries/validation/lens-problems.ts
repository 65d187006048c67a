// What keeps a .lens file from being published as it is.
import { checkRelation, checkSense } from '../../discourse/scheme/label-check';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { isDisputed, listDisputes } from '../../formats/lens/disputes';
import { findBrokenLinks } from '../../formats/lens/enhanced-layers';
import { getSuggestions, hasLabels, LINE_MARKS } from '../../formats/lens/line';
import type { LensFile, LensPassage, LocatedLensLine } from '../../formats/lens/parser';
import { findMissingConnectives } from '../../formats/lens/reader';
import { checkEdgeRelation } from './corpus-problems';
import type { ValidationProblem } from './problem';

export function findLensProblems(
  { passages, errors }: LensFile,
  scheme: LabelScheme | undefined,
): ValidationProblem[] {
  const createProblem = (line: number | undefined, kind: ValidationProblem['kind'], message: string) => ({
    line,
    kind,
    message,
  });
  return [
    ...errors.map(({ line, message }) => createProblem(line, 'format', message)),
    ...listDisputes(passages).map(({ kind, annotators, lines }) =>
      createProblem(
        lines[0].number,
        'draft',
        `unresolved ${kind} dispute between ${annotators.join(' and ')}`,
      ),
    ),
    ...passages.flatMap((passage) => [
      ...findDrafts(passage),
      // An invalid line is omitted from its passage, so the rest would show gaps that the file does not have.
      ...(errors.length > 0 ? [] : findTreeGaps(passage)),
      ...findBrokenLinks(passage).map(({ number, message }) => createProblem(number, 'tree', message)),
      ...findMissingConnectives(passage).map(({ number, wording = '' }) =>
        createProblem(number, 'text', `the connective "${wording}" is not in the text on either side`),
      ),
      ...passage.lines.flatMap((line) =>
        checkLabels(line, scheme).map((message) => createProblem(line.number, 'label', message)),
      ),
    ]),
  ];
}

function describeDraft(line: LocatedLensLine): string | undefined {
  if (isDisputed(line)) return undefined;
  if (line.mark === LINE_MARKS.draft) return 'draft: the line is marked ?';
  if (line.mark === LINE_MARKS.start) {
    return 'draft: the line is marked !, so the end of its unit is not confirmed';
  }
  return hasLabels(getSuggestions(line)) ? 'draft: the labels after ? are not confirmed' : undefined;
}

/** Adjacent lines with the same problem are reported once. */
function findDrafts({ lines }: LensPassage): ValidationProblem[] {
  const runs: { message: string; first: number; last: number }[] = [];
  let previousMessage: string | undefined;
  for (const line of lines) {
    const message = describeDraft(line);
    if (message && message === previousMessage) runs[runs.length - 1].last = line.number;
    else if (message) runs.push({ message, first: line.number, last: line.number });
    previousMessage = message;
  }
  return runs.map(({ message, first, last }) => ({
    line: first,
    kind: 'draft',
    message: last > first ? `${message} (also up to line ${last})` : message,
  }));
}

/** A passage without any relation or height annotates only units or senses, and needs no tree. */
function findTreeGaps({ lines, isComplete }: LensPassage): ValidationProblem[] {
  const boundaries = lines.filter(({ mark }) => mark !== LINE_MARKS.joined).slice(1);
  const confirmed = boundaries.filter((line) => !isDisputed(line) && !describeDraft(line));
  if (!isComplete && !confirmed.some(({ label, height }) => !!label || height !== undefined)) return [];
  return confirmed.flatMap(({ number, label, height }) => {
    const missing = [
      ...(label ? [] : ['relation']),
      ...(height === undefined && boundaries.length > 1 ? ['height'] : []),
    ];
    const message = `the tree is not connected: this boundary has no ${missing.join(' and no ')}`;
    return missing.length > 0 ? { line: number, kind: 'tree', message } : [];
  });
}

function checkLabels(
  { mark, label, senses = [], links = [] }: LocatedLensLine,
  scheme: LabelScheme | undefined,
): string[] {
  if (mark === LINE_MARKS.draft) return [];
  return [
    label && checkRelation(scheme, label),
    // `NoRel "words"` rejects a connective, whichever types the scheme has.
    ...senses
      .filter(({ type, wording }) => type !== 'NoRel' || !wording)
      .map((sense) => checkSense(scheme, sense)),
    ...links.map((link) => (link.kind === 'edge' ? checkEdgeRelation(scheme, link.relation) : undefined)),
  ].flatMap((violation) => violation?.message ?? []);
}
