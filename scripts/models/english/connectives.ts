// Connectives that are common in essays but too rare in GUM to be learnt from it.
import { parseRstLabel } from '../../../server/src/discourse/labels';
import type {
  AnnotatedDocument,
  LocatedConstraint,
  RstLabel,
  SenseConstraint,
} from '../../../server/src/discourse/types';
import type { LinearAnalyzer } from '../../../server/src/engines/linear/analyzer';
import { readDimlex } from '../../../server/src/formats/dimlex';
import { english } from '../../../server/src/languages/english';
import { UNKNOWN_LABEL } from '../../../server/src/training/gold-oracle';
import type { CorpusDirectory } from '../corpus-directory';
import { ConnectiveSenseCounts } from '../labelling/connective-sense-counts';
import { resolvePdtb3Sense } from '../labelling/pdtb3-senses';

/**
 * Written for this project. Format: `phrases: PDTB sense, GUM label when the phrase starts the right EDU`.
 */
const SUBORDINATORS = parseConnectiveTable(`
  provided that, providing that, assuming that, on condition that, so long as, in case: condition, NS contingency-condition
  lest: arg2-as-negcond, NS purpose-goal
  in order that: purpose, NS purpose-goal
  given that, now that, insofar as, inasmuch as: reason, NS causal-cause
  as soon as: succession, NS context-circumstance
  whenever: synchronous, NS context-circumstance
  as though: similarity, NS mode-manner
  except that: exception, NS adversative-concession`);
const ADVERBIALS = parseConnectiveTable(`
  conversely, in contrast, by contrast, by comparison: contrast, NN adversative-contrast
  on the contrary, rather: chosen-alternative, SN adversative-antithesis
  nevertheless, nonetheless, even so: concession, SN adversative-concession
  accordingly, consequently: result, NS causal-result
  afterwards, afterward, thereafter, subsequently: precedence, NN joint-sequence
  meanwhile, in the meantime, simultaneously: synchronous, NN joint-list
  similarly, likewise: similarity, NN joint-list
  moreover, furthermore, additionally, besides: conjunction, NN joint-list
  alternatively: disjunction, NN joint-disjunction
  in other words: equivalence, NN restatement-repetition
  in short, in sum, in summary: generalization, NS restatement-partial
  specifically, in particular: specification, NS elaboration-additional`);

/** Phrases that may be verbs unless a comma precedes them, as in "the act provided that". */
const REQUIRES_COMMA = /^(?:provid|assuming|given|now|except)/;
/** Following text which shows that a subordinator introduces no clause. */
const NON_CLAUSAL_CONTINUATION = /^ (?:of|possible|necessary|practicable|\d|[^a-z])/;
/** Preceding text which shows that the EDU starts before the subordinator. */
const EARLIER_EDU_START =
  /\b(?:and|or|but|that|only|just|even|almost|especially|is|was|seems?|seemed|appears?|appeared) $/;

function parseConnectiveTable(table: string) {
  return table
    .trim()
    .split(/\s*\n\s*/)
    .flatMap((line) => {
      const [phrases, [sense, label]] = line.split(': ').map((list) => list.split(', '));
      return phrases.map((phrase) => ({ phrase, sense, label: parseRstLabel(label) }));
    });
}

export const RARE_CONNECTIVES = [...SUBORDINATORS, ...ADVERBIALS];

export function loadEnglishConnectives(corpusDirectory: CorpusDirectory): ConnectiveSenseCounts {
  const senseCounts = new ConnectiveSenseCounts(english).addLexicon(
    readDimlex(corpusDirectory.readFile('lexicons/en_dimlex.xml')),
  );
  // Eng-DiMLex uses PDTB 2 senses, so these weights must exceed its counts.
  return senseCounts.addTable(
    RARE_CONNECTIVES.map(({ phrase, sense }) => `${phrase}: ${sense} 1000`).join('\n'),
  );
}

interface ConnectiveOccurrence {
  /** The offset of the connective. */
  readonly start: number;
  /** The offset at which the right argument starts. */
  readonly boundary: number;
  readonly label: RstLabel;
}

/** Finds the last occurrence of `phrase` in `text`, if punctuation alone determines its arguments. */
function findOccurrence(
  text: string,
  { phrase, label }: (typeof RARE_CONNECTIVES)[number],
): ConnectiveOccurrence | undefined {
  const start = text.toLowerCase().lastIndexOf(` ${phrase}`) + 1;
  const [textBefore, textAfter] = [text.slice(0, start), text.slice(start + phrase.length)];
  const isSentenceInitial = /[.!?] $/.test(textBefore);
  if (start === 0 || /^\p{L}/u.test(textAfter)) return undefined;
  if (!SUBORDINATORS.some((entry) => entry.phrase === phrase)) {
    return isSentenceInitial && textAfter.startsWith(',') ? { start, boundary: start, label } : undefined;
  }
  if (NON_CLAUSAL_CONTINUATION.test(textAfter) || !textAfter.startsWith(' ')) return undefined;
  if (isSentenceInitial) {
    const boundary = text.indexOf(', ', start) + 2;
    return textAfter.split(', ').length === 2
      ? { start, boundary, label: { ...label, nuclearity: 'SN' } }
      : undefined;
  }
  const startsEdu = REQUIRES_COMMA.test(phrase)
    ? textBefore.endsWith(', ')
    : !EARLIER_EDU_START.test(textBefore);
  return startsEdu && !textAfter.includes(', ') ? { start, boundary: start, label } : undefined;
}

/**
 * Analyses a passage under rule-based constraints at its rare connectives. Other relations are set to
 * unknown.
 */
export function labelEnglishByRule(
  { name, text }: AnnotatedDocument,
  analyzer: LinearAnalyzer,
): AnnotatedDocument {
  const constraints = RARE_CONNECTIVES.flatMap((entry): LocatedConstraint[] => {
    const occurrence = findOccurrence(text, entry);
    if (!occurrence) return [];
    const { start, boundary, label } = occurrence;
    const senses: SenseConstraint[] = [
      { type: 'Explicit', sense: resolvePdtb3Sense(entry.sense) ?? null, wording: entry.phrase },
    ];
    // The range extends into the next word, so that no EDU boundary directly follows the connective.
    const eduConstraint = { start, end: start + entry.phrase.length + 3, startsUnit: true };
    const relationConstraint = { label, senses };
    return boundary === start
      ? [{ ...eduConstraint, ...relationConstraint }]
      : [eduConstraint, { start: boundary, end: boundary, startsUnit: true, ...relationConstraint }];
  });
  if (constraints.length === 0) return { name, text };
  const block = { start: 0, text };
  const { units, relations, senses } = analyzer
    .analyze(text, { blocks: [block], constraints: new Map([[block, constraints]]) })
    .flatten();
  return {
    name,
    text,
    units,
    relations: relations.map((node) =>
      node.confirmed ? node : { ...node, relation: UNKNOWN_LABEL.relation },
    ),
    senses,
  };
}
