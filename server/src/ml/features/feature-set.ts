import {
  compileExtractor,
  type FeatureAttribute,
  type FeatureExtractor,
  type FeatureTemplate,
} from './extractor';
import { encodeFeatureScale } from './feature-scale';
import { hashText, type Term } from './term';

/** A number must be a small integer. An array is a bag, which produces one feature per term. */
export type FeatureValue = Term | readonly Term[] | number | boolean | undefined;

/** Property getters by name, such as a token's `tag`. */
export type FeatureProperties<S> = Readonly<Record<string, (subject: S) => FeatureValue>>;

/** An object that is selected from the decision context, such as the token on top of the stack. */
export interface FeatureSubject<C> {
  readonly select: (context: C) => unknown;
  readonly properties: FeatureProperties<never>;
}

export function defineSubject<C, S>(
  select: (context: C) => S | undefined,
  properties: FeatureProperties<S>,
): FeatureSubject<C> {
  return { select, properties };
}

/** Defines a subject that is the decision context itself. */
export function defineContextSubject<C>(properties: FeatureProperties<C>): FeatureSubject<C> {
  return defineSubject((context: C) => context, properties);
}

/** The value of one template part, for example subject `left`, property `firstWord`, value "because". */
export interface FeatureObservation {
  readonly subject: string;
  readonly property: string;
  readonly value: Exclude<FeatureValue, readonly Term[]>;
}

export interface DescribedFeature {
  readonly feature: number;
  readonly observations: readonly FeatureObservation[];
}

interface NamedAttribute extends FeatureAttribute {
  readonly subject: string;
  readonly property: string;
  readonly read: (subject: never) => FeatureValue;
}

const MAX_TEMPLATE_PARTS = 4;
const MAX_FEATURE_COUNT = 1024;

/**
 * Extracts hashed features from a decision context.
 *
 * `templates` is whitespace-separated. A template conjoins up to four `subject.property` parts with `+`, and
 * only the last may be a bag. `{a,b}` is brace expansion. The suffix `*2` trains the template as if its
 * features had the value 2, so that many weak features do not outweigh a few informative ones.
 *
 * A template's text seeds its hashes, so subject and property names are part of the model format: renaming
 * one invalidates every trained model.
 */
export class FeatureSet<C> {
  private readonly attributes: NamedAttribute[] = [];
  private readonly templates: readonly FeatureTemplate[];
  private readonly extractor: FeatureExtractor<C>;
  private readonly buffer = new Int32Array(MAX_FEATURE_COUNT);
  private readonly views = new Array<Int32Array | undefined>(MAX_FEATURE_COUNT + 1);

  constructor(
    private readonly subjects: Readonly<Record<string, FeatureSubject<C>>>,
    templates: string,
  ) {
    const expandedTemplates = templates.trim().split(/\s+/).flatMap(expandBraces);
    this.templates = expandedTemplates.map((template) => {
      const [name, scale = 1] = template.split('*');
      const parts = name.split('+').map((part) => this.resolveAttribute(part));
      if (parts.length > MAX_TEMPLATE_PARTS) {
        throw new Error(
          `Feature template "${name}" has ${parts.length} parts: expected at most ${MAX_TEMPLATE_PARTS}.`,
        );
      }
      return { seed: hashText(name), parts, scaleBits: encodeFeatureScale(Number(scale)) };
    });
    const selectors = Object.values(subjects).map(({ select }) => select);
    this.extractor = compileExtractor(selectors, this.attributes, this.templates);
  }

  /** The feature count per context, including the bias, if no template has a bag. */
  get minFeatureCount(): number {
    return this.templates.length + 1;
  }

  /** Returns the features, bias first, in a buffer that the next call overwrites. */
  extract(context: C): Int32Array {
    const count = this.extractor(context, this.buffer);
    return (this.views[count] ??= this.buffer.subarray(0, count));
  }

  /** Returns the features of `extract`, without the bias, each with its observed values. */
  describe(context: C): DescribedFeature[] {
    const attributeObservations = this.attributes.map(({ subject, property, read }) => {
      const selected = this.subjects[subject].select(context);
      const values = [selected === undefined ? undefined : read(selected as never)].flat();
      return values.map((value): FeatureObservation => ({ subject, property, value }));
    });
    const featureObservations = this.templates.flatMap(({ parts }) => {
      const leadingObservations = parts.slice(0, -1).flatMap((part) => attributeObservations[part]);
      return attributeObservations[parts[parts.length - 1]].map((last) => [...leadingObservations, last]);
    });
    return Array.from(this.extract(context).subarray(1), (feature, i) => ({
      feature,
      observations: featureObservations[i],
    }));
  }

  private resolveAttribute(name: string): number {
    const [subject, property] = name.split('.');
    const existingIndex = this.attributes.findIndex((a) => a.subject === subject && a.property === property);
    if (existingIndex >= 0) return existingIndex;
    const subjectIndex = Object.keys(this.subjects).indexOf(subject);
    if (subjectIndex < 0 || !(property in this.subjects[subject].properties)) {
      throw new Error(`Unknown subject or property in feature template part "${name}".`);
    }
    const read = this.subjects[subject].properties[property];
    return this.attributes.push({ subject, property, subjectIndex, read }) - 1;
  }
}

function expandBraces(template: string): string[] {
  const braceGroup = /\{(.*?)\}/.exec(template);
  if (!braceGroup) return [template];
  return braceGroup[1]
    .split(',')
    .flatMap((alternative) => expandBraces(template.replace(braceGroup[0], alternative)));
}

/** Buckets `count`: exact up to 4, then logarithmic with base 1.48, up to bucket 14. */
export function bucketizeCount(count: number): number {
  return count <= 4 ? count : Math.min(14, 1 + Math.floor(Math.log(count) / Math.log(1.48)));
}
