// The word lists of the writing checks. After a change, run `scripts/checks/main.ts` to fit and measure the checks again.
import { createWordSet } from '../text/word-set';

/** What a connective tells the reader about its sentence. Connectives of one meaning are interchangeable. */
export type ConnectiveMeaning =
  | 'contrast'
  | 'substitution'
  | 'result'
  | 'addition'
  | 'example'
  | 'similarity'
  | 'detail'
  | 'sequence'
  | 'alternative';

export interface CohesionWords {
  /**
   * Connectives that open a sentence, separated by `|`. One with a trailing comma counts only before a comma, as
   * "However," does but not "However small". The first two of a meaning are offered as replacements.
   */
  readonly connectives: Readonly<Partial<Record<ConnectiveMeaning, string>>>;
  /** Openers with several meanings, which are checked for repetition only. */
  readonly ambiguousConnectives: string;
  /** Lower-case words of three or more letters that say nothing about a topic. Only `unlinked-sentence` needs them. */
  readonly stopWords?: ReadonlySet<string>;
}

const ENGLISH: CohesionWords = {
  connectives: {
    contrast: `However,|Nevertheless|Nonetheless|In contrast,|By contrast,|On the other hand,|Conversely|But|Yet,|
      Even so,|Still,`,
    substitution: 'Instead,|Rather,|On the contrary,',
    result: 'Therefore|As a result,|Thus,|Hence,|Consequently|Accordingly|For this reason,|So,',
    addition: 'In addition,|Moreover|Furthermore|Additionally|Also,|Besides,',
    example: 'For example|For instance',
    similarity: 'Similarly,|Likewise',
    detail: 'In fact,|Specifically,|In particular,|In other words,|That is,|Indeed,',
    sequence: 'Then,|Afterwards|Afterward|Later,|Subsequently|Next,|Eventually',
    alternative: 'Alternatively|Otherwise,',
  },
  ambiguousConnectives: 'And|So|Then|Also|Yet|Thus|Meanwhile|Finally|Plus,',
  stopWords: createWordSet(`
    about above across after again against all almost along already also although always among and another any anyone
    anything are around back became because become becomes been before behind being below besides between beyond both
    but came can cannot come could did didn does doesn doing don done down during each either else enough even ever
    every everyone everything few find first for found four from further get give goes going got had has have having
    hence her here hers herself him himself his how however indeed instead into isn its itself just keep last least less
    like made make many may might more moreover most much must myself neither never next nor not nothing now off often
    once one only onto other others otherwise our ours out over own part per perhaps put rather said same say says see
    seem seemed seems several shall she should since some someone something sometimes still such take than that the
    their them themselves then there therefore these they thing things this those though three through throughout thus
    together too toward towards two under until upon very via was wasn way well went were what whatever when where
    whereas whether which while who whole whom whose why will with within without won would yet you your yourself`),
};

const PORTUGUESE: CohesionWords = {
  connectives: {
    contrast: `No entanto|Contudo|Porém|Todavia|Entretanto|Mas|Por outro lado|Em contrapartida,|Mesmo assim|Ainda assim|
      Apesar disso|Não obstante,`,
    substitution: 'Em vez disso|Pelo contrário,|Ao contrário,',
    result: `Portanto|Por isso|Assim,|Logo,|Desse modo|Deste modo|Dessa forma|Desta forma|Consequentemente|
      Por conseguinte|Com isso,|Sendo assim`,
    addition: 'Além disso|Ademais|Além do mais|Outrossim',
    example: 'Por exemplo',
    similarity: 'Da mesma forma,|Do mesmo modo,|Analogamente',
    detail: 'De fato,|Ou seja|De facto,|Isto é,|Na verdade,|Em outras palavras,|Com efeito,',
    sequence: 'Em seguida|Depois,|Mais tarde,|Posteriormente',
  },
  ambiguousConnectives: 'E|Então|Depois|Também|Assim|Aliás',
};

const TURKISH: CohesionWords = {
  connectives: {
    contrast: 'Ancak|Bununla birlikte|Ama|Fakat|Yine de|Öte yandan|Buna rağmen|Buna karşın|Oysa|Ne var ki',
    substitution: 'Bunun yerine|Aksine',
    result: 'Bu nedenle|Dolayısıyla|Bu yüzden|Bu sebeple|Böylece|Sonuç olarak',
    addition: 'Ayrıca|Üstelik|Dahası|Ek olarak',
    example: 'Örneğin|Mesela',
    similarity: 'Benzer şekilde|Aynı şekilde',
    detail: 'Yani|Başka bir deyişle|Aslında',
    sequence: 'Ardından|Daha sonra|Sonra',
    alternative: 'Alternatif olarak|Aksi takdirde|Aksi halde',
  },
  ambiguousConnectives: 'Ve|Çünkü',
};

/** By language code. */
export const COHESION_WORDS: ReadonlyMap<string, CohesionWords> = new Map([
  ['en', ENGLISH],
  ['pt', PORTUGUESE],
  ['tr', TURKISH],
]);
