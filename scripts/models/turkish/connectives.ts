import type { ConnectiveLink } from '../../../server/src/engines/linear/senses/arguments';
import { getTokenAt } from '../../../server/src/engines/linear/syntax/token';
import { readDimlex } from '../../../server/src/formats/dimlex';
import { turkish } from '../../../server/src/languages/turkish';
import type { CorpusDirectory } from '../corpus-directory';
import { ConnectiveSenseCounts } from '../labelling/connective-sense-counts';
import { resolvePdtb3Sense } from '../labelling/pdtb3-senses';

/**
 * The Turkish Discourse Bank's counts in Kurfalı (2016), Appendix B, summed by PDTB 3 sense. Pragmatic
 * contrast counts as concession, as it does in TCL, and the bare "Expansion" of kadar as Degree.
 */
const TDB_SENSE_COUNTS = `
  ama: contrast 44, concession 69, conjunction 1, exception 4
  amacıyla: purpose 6
  ancak: contrast 12, concession 13, exception 2, condition 1
  ardından: precedence 3, succession 2
  aslında: concession 3, specification 5, conjunction 1, exception 1
  ayrıca: conjunction 20
  beraber: conjunction 1
  bir yandan: conjunction 2, synchronous 1
  birlikte: expectation 1
  böylece: result 7, justification 1, pragmatic-cause 1
  çünkü: reason 37
  dahası: specification 1, conjunction 2
  dolayı: reason 3
  dolayısıyla: result 9
  fakat: contrast 8, concession 3
  gene de: concession 2
  gibi: conjunction 1, manner 11
  halbuki: contrast 4
  halde: expectation 2, condition 1, manner 2
  hem: specification 1, conjunction 4
  için: purpose 72, reason 18
  iken: contrast 1, condition 1
  kadar: precedence 2, degree 11
  karşın: concession 1, expectation 8
  mesela: instantiation 2
  ne: conjunction 4
  ne ki, ne var ki: contrast 1
  nedeniyle: reason 4
  önce: precedence 9, succession 7, synchronous 1
  örneğin: instantiation 3
  oysa: contrast 8, concession 5
  rağmen: expectation 8
  sonra: precedence 26, succession 44
  ve: conjunction 195, result 21, precedence 12, synchronous 4, specification 1
  veya, ya: disjunction 1
  ya da: conjunction 6, disjunction 6
  yalnız: contrast 1
  yine de: concession 1
  yoksa: disjunction 2, condition 2
  zaman: condition 3, synchronous 3`;

/**
 * Written for this project: weights for common connectives and senses that TCL and TDB lack or undercount.
 */
const ADDITIONAL_SENSE_WEIGHTS = `
  aksine, tam aksine, tersine, tam tersine, bilakis: correction 5
  hem … hem, hem … hem de, ne … ne, hem de, ve de, aynı zamanda, ek olarak: conjunction 5
  bununla birlikte, bununla beraber, lakin: concession 5
  buna karşılık, diğer yandan, diğer taraftan: contrast 5
  o zaman, o halde, sonuç olarak, böylelikle: result 5
  kısacası, özetle: generalization 5
  başka bir deyişle, diğer bir deyişle: equivalence 5
  aksi halde, aksi takdirde: arg1-as-negcond 5
  takdirde, sürece: condition 5
  bu arada, bu sırada: synchronous 5
  yerine, -mAktAnsA: arg1-as-subst 5
  zira, -DIğIndAn: reason 5
  -Ip: conjunction 50
  -DIğIndA: synchronous 5
  -mAdAn: manner 5
  -mAdAn önce: precedence 5`;

export function loadTurkishConnectives(corpusDirectory: CorpusDirectory): ConnectiveSenseCounts {
  return new ConnectiveSenseCounts(turkish)
    .addLexicon(readDimlex(corpusDirectory.readFile('lexicons/TCL.xml')))
    .addTable(TDB_SENSE_COUNTS)
    .addTable(ADDITIONAL_SENSE_WEIGHTS)
    .removePhrases(
      'artık, şimdi, başka, bir kez, adeta, sanki, yalnızca, öğleden sonra, iki gün sonra, üç gün sonra, da … de, nasıl … sa, sadece … değil',
    );
}

/** Disambiguates a postposition by the form of the preceding verb. */
export function getSenseFromVerbForm({ connective, arg2, argumentPair }: ConnectiveLink): string | undefined {
  const verb =
    getTokenAt(arg2.sentence.tokens, connective.anchor.tokens[0].index - 1)?.lexeme.word.text ?? '';
  const isPostposed = arg2 === argumentPair.left;
  switch (connective.anchor.words[0]) {
    case 'için':
      return resolvePdtb3Sense(/(?:ğ|kl[ae]r)[ıiuü]/.test(verb.slice(-7)) ? 'reason' : 'purpose');
    case 'kadar':
      return resolvePdtb3Sense(/[ae]n[ae]$|c[ae]y[ae]$/.test(verb) ? 'precedence' : 'degree');
    case 'sonra':
    case 'ardından':
      return resolvePdtb3Sense(isPostposed ? 'succession' : 'precedence');
    case '-DIkçA':
      return /m[ae]d[ıi]kç[ae]$/.test(connective.anchor.tokens[0].lexeme.word.text)
        ? resolvePdtb3Sense('arg2-as-negcond')
        : undefined;
    case 'önce':
      return resolvePdtb3Sense(isPostposed ? 'precedence' : 'succession');
    default:
      return undefined;
  }
}
