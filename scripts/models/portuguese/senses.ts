import { getDisrptClass } from '../../../server/src/discourse/labels';
import type { ConnectiveLink } from '../../../server/src/engines/linear/senses/arguments';
import { readDimlex } from '../../../server/src/formats/dimlex';
import { portuguese } from '../../../server/src/languages/portuguese';
import type { CorpusDirectory } from '../corpus-directory';
import { ConnectiveSenseCounts } from '../labelling/connective-sense-counts';
import { resolvePdtb3Sense } from '../labelling/pdtb3-senses';
import { SenseDeriver, type SenseEvidence } from '../labelling/sense-deriver';

/**
 * Written for this project. LDM-PT has no counts, so these weights select the default sense. They also add
 * missing connectives, many of them Brazilian.
 */
const ADDITIONAL_SENSE_WEIGHTS = `
  e: conjunction 20
  mas: concession 10, contrast 4
  quando, enquanto: synchronous 10
  porque, pois, por: reason 4
  portanto, então: result 4
  depois, em seguida, logo depois, mais tarde, posteriormente: precedence 5
  entretanto: concession 2
  apesar de, apesar do, apesar da, mesmo quando, mesmo se: expectation 9
  apesar disso, ainda assim: concession 9
  a menos que, a não ser que: arg2-as-negcond 9
  caso: condition 5
  ou, ou … ou: disjunction 9
  nem, não só … mas também, não apenas … mas também: conjunction 5
  a fim de, com o objetivo de, com o intuito de: purpose 5
  por exemplo: instantiation 5
  na verdade, especialmente, sobretudo: specification 5
  ou seja, isto é, em outras palavras: equivalence 2
  de fato: reason+belief 1
  com isso, dessa forma, desta forma, desse modo, deste modo: result 5
  de modo que, de forma que, de maneira que: result 5, purpose 1
  enquanto isso: synchronous 5
  pelo contrário, ao contrário: chosen-alternative 5`;

export function loadPortugueseConnectives(corpusDirectory: CorpusDirectory): ConnectiveSenseCounts {
  return new ConnectiveSenseCounts(portuguese)
    .addLexicon(readDimlex(corpusDirectory.readFile('lexicons/ldm-pt_d.xml')))
    .addTable(ADDITIONAL_SENSE_WEIGHTS)
    .removePhrases(
      'mais, sim, ainda, já, agora, antes, no final, obrigar, provocar, reduzir, bem … mas, não … mas sim, tanto … como',
    );
}

/** In PDTB 3, an "although" clause is Arg1-as-denier. LDM-PT uses the opposite direction. */
function getConcessiveClauseSense(
  senseCounts: ConnectiveSenseCounts,
  { connective }: ConnectiveLink,
): string | undefined {
  const isSubordinator = ['mark', 'case'].includes(connective.anchor.headPhrase.head.deprel.text);
  const isConcessive = senseCounts
    .getSenseCounts(connective.phrase.text)
    .every(([sense]) => sense.endsWith('denier'));
  return isSubordinator && isConcessive ? resolvePdtb3Sense('expectation') : undefined;
}

/** "De modo que" signals purpose with the subjunctive, and otherwise result. */
function getSenseFromMood({ connective, arg2 }: ConnectiveLink): string | undefined {
  if (!/^de (?:modo|forma|maneira) que$/.test(connective.phrase.text)) return undefined;
  const { end } = connective.anchor.tokens[0];
  const verb = arg2.tokens.find(({ start, tag }) => start > end && tag.isVerb);
  return resolvePdtb3Sense(verb?.tag.text.endsWith('Sub') ? 'purpose' : 'result');
}

export function createPortugueseSenseDeriver(senseCounts: ConnectiveSenseCounts): SenseDeriver {
  return new SenseDeriver(
    senseCounts,
    (link) => getConcessiveClauseSense(senseCounts, link) ?? getSenseFromMood(link),
  );
}

/** Maps a CSTNews relation to its sense for nuclearity NS and, if different, SN. */
const SENSES_BY_RELATION: Readonly<Partial<Record<string, readonly string[]>>> = {
  elaboration: ['specification', 'generalization'],
  list: ['conjunction'],
  joint: ['conjunction'],
  sequence: ['precedence'],
  circumstance: ['synchronous'],
  explanation: ['reason', 'result'],
  'volitional-cause': ['reason', 'result'],
  'non-volitional-cause': ['reason', 'result'],
  'volitional-result': ['result', 'reason'],
  'non-volitional-result': ['result', 'reason'],
  evidence: ['reason+belief', 'result+belief'],
  justify: ['reason+belief', 'result+belief'],
  purpose: ['purpose'],
  concession: ['concession'],
  contrast: ['contrast'],
  antithesis: ['contrast'],
  comparison: ['contrast'],
  condition: ['condition'],
  restatement: ['equivalence'],
  conclusion: ['generalization'],
  means: ['manner'],
};

const mapRelationToSense: SenseEvidence['getNonExplicitLabel'] = ({ relation }) => {
  const senses = relation && SENSES_BY_RELATION[relation.label.relation];
  return senses && resolvePdtb3Sense(senses.at(relation.label.nuclearity === 'SN' ? -1 : 0) ?? '');
};

/** Derives sense evidence from the relations of a gold RST tree. */
export const GOLD_TREE_EVIDENCE: SenseEvidence = {
  getLikelyClasses: (argumentPair, paragraphIndex) =>
    [mapRelationToSense(argumentPair, paragraphIndex), argumentPair.relation?.label.relation].map((label) =>
      label ? getDisrptClass(label) : null,
    ),
  getNonExplicitLabel(argumentPair, paragraphIndex) {
    // PDTB does not annotate noun-modifying clauses, which most intra-sentential elaborations are.
    const isIntraSentential = argumentPair.left.sentence === argumentPair.right.sentence;
    const modifiesNoun =
      argumentPair.relation?.label.relation === 'elaboration' ||
      !argumentPair.right.headPhrase.isClause ||
      /^acl/.test(argumentPair.right.headPhrase.head.deprel.text);
    return isIntraSentential && modifiesNoun ? undefined : mapRelationToSense(argumentPair, paragraphIndex);
  },
};
