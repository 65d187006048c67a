import { getAttribute, findElements, readXml } from './xml';

export interface DimlexEntry {
  /** The headword. Dots mark the gap in a discontinuous connective such as "either … or". */
  readonly word: string;
  /** The parts of each spelling. A suffix starts with a hyphen. */
  readonly spellings: readonly (readonly string[])[];
  /** The lexicon's own sense labels, with their corpus frequencies if given. */
  readonly senses: readonly { readonly sense: string; readonly count: number | undefined }[];
}

/** Reads a connective lexicon in DiMLex's XML. */
export function readDimlex(content: string): DimlexEntry[] {
  return findElements(readXml(content), 'entry').map((entry) => ({
    word: getAttribute(entry, 'word') ?? '',
    spellings: findElements(entry, 'orth').map((spelling) =>
      findElements(spelling, 'part').map(
        (part) => (getAttribute(part, 'type') === 'suffixal' ? '-' : '') + part.text.trim(),
      ),
    ),
    senses: [...findElements(entry, 'pdtb2_relation'), ...findElements(entry, 'pdtb3_relation')].map(
      (relation) => ({
        sense: getAttribute(relation, 'sense') ?? '',
        count: Number(getAttribute(relation, 'pdtb_freq') ?? getAttribute(relation, 'freq')) || undefined,
      }),
    ),
  }));
}
