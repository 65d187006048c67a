import { FEATURE_HASH_MASK } from './feature-scale';
import { mixHash, type Term } from './term';

/** One `subject.property` pair: the subject's index in `selectors`, and the property's getter. */
export interface FeatureAttribute {
  readonly subjectIndex: number;
  readonly read: (subject: never) => unknown;
}

export interface FeatureTemplate {
  /** The hash of the template's text. */
  readonly seed: number;
  /** The encoded feature scale, in the bits above `FEATURE_HASH_MASK`. */
  readonly scaleBits: number;
  /** Attribute indices. Only the last attribute may be a bag. */
  readonly parts: readonly number[];
}

/**
 * Writes the features of `context` to `buffer` from index 1 (index 0 is the bias), and returns the end index.
 */
export type FeatureExtractor<C> = (context: C, buffer: Int32Array) => number;

/** Odd multipliers that make the hash depend on each part's position in the template. */
const PART_MULTIPLIERS = [0x1b873593, 0x297a2d39, 0x2c1b3c6d];
const MISSING_VALUE_HASH = -1;

/**
 * Compiles `templates` into one straight-line function. Interpreting them in a loop takes about twice as
 * long, because V8 cannot inline a megamorphic call. The generated source contains only numbers and the
 * identifiers below.
 */
export function compileExtractor<C>(
  selectors: readonly ((context: C) => unknown)[],
  attributes: readonly FeatureAttribute[],
  templates: readonly FeatureTemplate[],
): FeatureExtractor<C> {
  const usedSubjects = [...new Set(attributes.map(({ subjectIndex }) => subjectIndex))];
  const source = `
    ${selectors.map((_, i) => `const select${i} = selectors[${i}];`).join('')}
    ${attributes.map((_, i) => `const read${i} = attributes[${i}].read;`).join('')}
    return (context, buffer) => {
      let count = 1;
      ${usedSubjects.map((i) => `const subject${i} = select${i}(context);`).join('')}
      ${attributes.map(emitAttributeRead).join('')}
      ${templates.map(emitFeatureWrite).join('')}
      return count;
    };`;
  // eslint-disable-next-line @typescript-eslint/no-implied-eval
  const createExtractor = new Function(
    'selectors',
    'attributes',
    'mixHash',
    'writeBagFeatures',
    'imul',
    source,
  ) as (...dependencies: unknown[]) => FeatureExtractor<C>;
  return createExtractor(selectors, attributes, mixHash, writeBagFeatures, Math.imul);
}

/** For a bag the generated `hash` is undefined, which `emitFeatureWrite` tests. */
function emitAttributeRead({ subjectIndex }: FeatureAttribute, i: number): string {
  return `
    const value${i} = subject${subjectIndex} === undefined ? undefined : read${i}(subject${subjectIndex});
    const hash${i} = value${i} === undefined ? ${MISSING_VALUE_HASH} : typeof value${i} === 'object' ? value${i}.hash : value${i} | 0;`;
}

function emitFeatureWrite({ seed, parts, scaleBits }: FeatureTemplate): string {
  const [lastPart, ...leadingParts] = parts.toReversed();
  const prefix = `(${[seed, ...leadingParts.map((part, position) => `imul(hash${part}, ${PART_MULTIPLIERS[position]})`)].join(' + ')}) | 0`;
  return `
    if (hash${lastPart} !== undefined) buffer[count++] = (mixHash(${prefix}, hash${lastPart}) & ${FEATURE_HASH_MASK}) | ${scaleBits};
    else count = writeBagFeatures(${prefix}, ${scaleBits}, value${lastPart}, buffer, count);`;
}

function writeBagFeatures(
  prefix: number,
  scaleBits: number,
  terms: readonly Term[],
  buffer: Int32Array,
  count: number,
): number {
  for (const { hash } of terms) buffer[count++] = (mixHash(prefix, hash) & FEATURE_HASH_MASK) | scaleBits;
  return count;
}
