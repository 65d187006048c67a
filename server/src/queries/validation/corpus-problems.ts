// Checks a file in a corpus format. The readers keep no source positions, so lines are found by searching the content.
import { range } from 'd3-array';
import { isSenseLabel } from '../../discourse/labels';
import { checkRelation, checkSense, type LabelViolation } from '../../discourse/scheme/label-check';
import { findSchemeLabel, type LabelScheme } from '../../discourse/scheme/scheme';
import type { AnnotatedDocument, PairSet } from '../../discourse/types';
import type { CorpusContent } from '../../formats/format';
import { createLineLocator } from '../../formats/lines';
import type { ValidationProblem } from './problem';

const QUOTED_WORD_COUNT = 5;

/** Checks a relation that has no nuclearity, as on a secondary edge. */
export function checkEdgeRelation(
  scheme: LabelScheme | undefined,
  relation: string,
): LabelViolation<unknown> | undefined {
  const nuclearity = findSchemeLabel(scheme?.relations, relation)?.nuclearity[0] ?? 'NS';
  return checkRelation(scheme, { nuclearity, relation });
}

/** `content` is the file that `documents` and `pairSets` were read from. */
export function findCorpusProblems(
  { documents, pairSets }: CorpusContent,
  content: string,
  scheme: LabelScheme | undefined,
): ValidationProblem[] {
  const getLine = createLineLocator(content);
  const violations = [
    ...documents.flatMap((document) => checkDocumentLabels(document, scheme)),
    ...pairSets.flatMap((pairSet) => checkPairLabels(pairSet, scheme)),
  ].flatMap(({ name, violation }) => (violation ? { name, message: violation.message } : []));
  return [
    ...documents.flatMap((document) => findTreeProblems(document, content, getLine)),
    ...Array.from(
      Map.groupBy(violations, ({ message }) => message),
      ([message, [{ name }, ...others]]) => {
        const offset = findLabelOffset(content, name);
        return {
          line: offset === undefined ? undefined : getLine(offset),
          kind: 'label' as const,
          message: others.length > 0 ? `${message}; it occurs ${others.length + 1} times` : message,
        };
      },
    ),
  ];
}

function checkDocumentLabels(
  { relations = [], senses = [], secondaryEdges = [] }: AnnotatedDocument,
  scheme: LabelScheme | undefined,
) {
  return [
    ...relations.map((label) => ({ name: label.relation, violation: checkRelation(scheme, label) })),
    ...secondaryEdges.map(({ relation }) => ({
      name: relation,
      violation: checkEdgeRelation(scheme, relation),
    })),
    ...senses.map((sense) => ({ name: sense.sense ?? sense.type, violation: checkSense(scheme, sense) })),
  ];
}

/** A DISRPT class is no label of the scheme, so only the corpus's own labels are checked. */
function checkPairLabels({ task, byClass, rows }: PairSet, scheme: LabelScheme | undefined) {
  const senseScheme = { senses: scheme?.senses };
  return rows.flatMap(({ label, ownLabel }) => {
    const name = byClass ? ownLabel : label;
    if (name === undefined) return [];
    if (task === 'relations') return { name, violation: checkEdgeRelation(scheme, name) };
    return {
      name,
      violation: isSenseLabel(name) ? checkSense(senseScheme, { type: 'Implicit', sense: name }) : undefined,
    };
  });
}

/** Returns the offset of the first use of a label, after any XML header that declares it. Readers normalise its separators. */
function findLabelOffset(content: string, name: string): number | undefined {
  const pattern = new RegExp(
    String.raw`(?<![\p{L}\p{N}.-])${name.match(/[\p{L}\p{N}]+/gu)?.join(String.raw`[^\p{L}\p{N}\n]*`) ?? '(?!)'}(?![\p{L}\p{N}.])`,
    'giu',
  );
  const matches = [...content.matchAll(pattern)].filter(({ index }) => index > content.indexOf('</header>'));
  // A match in running text is the last resort.
  const isField = ({ index }: RegExpExecArray) =>
    /(?:[\t|"',;]|rel2par )$/.test(content.slice(Math.max(0, index - 8), index));
  return (matches.find(isField) ?? matches.at(0))?.index;
}

function findTreeProblems(
  { name, text, units = [], relations, formatData }: AnnotatedDocument,
  content: string,
  getLine: (offset: number) => number,
): ValidationProblem[] {
  const problems: ValidationProblem[] = [];
  const { unresolvedElementCount = 0 } = formatData ?? {};
  if (unresolvedElementCount > 0) {
    const message = `${unresolvedElementCount} signal(s) or secondary edge(s) refer to no relation or token of the tree`;
    problems.push({ line: undefined, kind: 'tree', message });
  }
  const boundaries = new Set(relations?.map(({ boundary }) => boundary));
  if (!relations || boundaries.size >= units.length - 1) return problems;
  let offset = Math.max(0, content.indexOf('</header>'));
  for (const eduIndex of range(units.length)) {
    const words = text
      .slice(units[eduIndex].start, units[eduIndex].end)
      .split(/\s+/, QUOTED_WORD_COUNT)
      .join(' ');
    // Markup may escape any punctuation.
    const prefix = /[\p{L}\p{N}][\p{L}\p{N} ]*/u.exec(words)?.[0].trimEnd() ?? words;
    const index = content.indexOf(prefix, offset);
    if (index >= 0) offset = index + prefix.length;
    if (eduIndex === 0 || boundaries.has(eduIndex)) continue;
    const message = `the tree of ${name} is not connected: no relation joins the spans before and after the start of unit ${eduIndex + 1}, "${words}"`;
    problems.push({ line: index < 0 ? undefined : getLine(index), kind: 'tree', message });
  }
  return problems;
}
