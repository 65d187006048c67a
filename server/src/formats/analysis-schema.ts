// The source of `syntaxes/analysis.schema.json`. The product does not load this module.
import * as z from 'zod';
import { NUCLEARITIES, SENSE_TYPES } from '../discourse/types';
import type { AnalysisResult } from './analysis-result';
import { OFFSET_UNITS } from './offsets';

const INDEX = z.int().nonnegative().meta({ id: 'index' });
const RANGE = z.strictObject({ start: INDEX, end: INDEX });
const RANGES = z.array(RANGE).meta({ id: 'ranges', description: 'In text order; each end is exclusive.' });
const SPAN = z
  .tuple([INDEX, INDEX])
  .meta({ id: 'span', description: 'The indices of the first and the last unit.' });
const SENTENCE = RANGE.extend({ units: SPAN });
const SIGNAL = z.strictObject({
  type: z.string(),
  subtype: z.string(),
  ranges: RANGES,
  status: z.string().optional(),
});
const PREDICTION = z.strictObject({
  boundary: INDEX.describe('The index of the unit that starts at the boundary.'),
  confidence: z.number().min(0).max(1),
  confirmed: z.literal(true).optional().describe('Present if the user confirmed it.'),
});

const RELATION = PREDICTION.extend({
  left: SPAN,
  right: SPAN,
  nuclearity: z.enum(NUCLEARITIES),
  relation: z.string().describe('A label of the model, or of the label scheme.'),
  class: z.string().nullable().describe("One of DISRPT's 17 classes, same-unit, or null."),
}).meta({ id: 'relation', description: 'A node of the binary RST tree.' });

const SENSE = PREDICTION.extend({
  type: z.enum(SENSE_TYPES),
  sense: z.string().nullable().describe('Null for EntRel, Hypophora and NoRel.'),
  connective: RANGES,
  implicitConnective: z.string().optional().describe('For Implicit, a connective that would fit.'),
  arg1: RANGES,
  arg2: RANGES,
}).meta({ id: 'sense', description: 'A PDTB-style relation.' });

const RESULT = z.strictObject({
  language: z.string().describe('The language code.'),
  offsets: z.enum(OFFSET_UNITS).describe('What every start and end counts.'),
  units: z.array(RANGE.extend({ text: z.string().describe('The prose in the range, without markup.') })),
  relations: z.array(RELATION).describe('One for each boundary, in order.'),
  senses: z.array(SENSE).describe('Zero or more for each boundary, in order.'),
  sentences: z.array(SENTENCE).describe('Each unit is in exactly one sentence.'),
  paragraphs: z
    .array(
      SENTENCE.extend({
        kind: z.enum(['paragraph', 'item']),
        level: INDEX.describe('The list nesting depth; 0 outside lists.'),
      }),
    )
    .describe('Each unit is in exactly one paragraph or heading.'),
  headings: z.array(
    SENTENCE.extend({ level: INDEX.describe('A lower level is higher in the outline.'), text: z.string() }),
  ),
  signals: z.array(SIGNAL.extend({ boundary: INDEX, onNucleus: z.boolean().optional() })).optional(),
  secondaryEdges: z
    .array(z.strictObject({ source: SPAN, target: SPAN, relation: z.string(), signals: z.array(SIGNAL) }))
    .optional(),
}) satisfies z.ZodType<AnalysisResult>;

const ID = z.unknown().describe('The id of the input record, unchanged; null if it has none.');

const OUTPUT_LINE = z
  .union([
    RESULT.extend({
      file: z.string().optional().describe('The path as given; absent for a record.'),
      id: ID.optional(),
      name: z.string().optional().describe('With --units and no document, the name of the text.'),
      text: z.string().optional().describe('With --units and no document, the text that offsets count in.'),
    }).meta({ id: 'analysis' }),
    z
      .strictObject({ id: ID, error: z.string() })
      .meta({ id: 'failure', description: 'A record that could not be analysed.' }),
  ])
  .meta({ title: 'Discourse Lens analysis', description: 'One line of `analyze --format json`.' });

export function createAnalysisJsonSchema(): object {
  return z.toJSONSchema(OUTPUT_LINE);
}
