// The structure of a label scheme file. `scripts/scheme-schema.ts` generates its JSON schema.
import * as z from 'zod/mini';
import { LABELS_BY_DISRPT_CLASS } from '../../discourse/disrpt-classes';
import { SAME_UNIT } from '../../discourse/labels';
import { NUCLEARITIES, SENSE_TYPES } from '../../discourse/types';

/** Every later release must read all earlier versions. */
export const SCHEME_FORMAT_VERSION = 1;

/** A name must survive a `.lens` line unchanged. */
const NAME = z.string().check(
  z.regex(/^[^\s;|"“”?]+(?: [^\s;|"“”?]+)*$/, {
    error: 'a name is words with single spaces between them, without ; | ? or quotation marks',
  }),
);

function createLabelShape(fromDescription: string) {
  return {
    definition: z.optional(z.string()).check(z.describe('Shown in pickers and hovers.')),
    from: z.optional(z.array(z.string())).check(z.describe(fromDescription)),
    class: z
      .optional(z.enum([...Object.keys(LABELS_BY_DISRPT_CLASS), SAME_UNIT]))
      .check(
        z.describe(
          "The DISRPT class, if it does not follow from the name. The model's unmapped labels of this class are shown as this label.",
        ),
      ),
  };
}

const RELATION = z.strictObject({
  nuclearity: z
    .optional(z.array(z.enum(NUCLEARITIES)).check(z.minLength(1)))
    .check(
      z.describe(
        'NS: the first span is the nucleus. SN: the second is. NN: both are. By default, all three are allowed.',
      ),
    ),
  ...createLabelShape(
    'The model\'s relations that are shown as this one, such as "causal-cause", or "NN joint" for one nuclearity only.',
  ),
});

const SENSE = z.strictObject(
  createLabelShape(
    'The model\'s senses that are shown as this one. "Contingency.Cause" includes its subsenses.',
  ),
);

export const SCHEME_FILE_SCHEMA = z
  .strictObject({
    $schema: z.optional(z.string()),
    version: z.literal(SCHEME_FORMAT_VERSION).check(z.describe('The version of this file format.')),
    name: z.optional(z.string()).check(z.describe('Shown in hovers and reports.')),
    relations: z
      .optional(z.record(NAME, RELATION))
      .check(z.describe("The RST relations, by name. Without this property, the model's are used.")),
    senses: z
      .optional(z.record(NAME, SENSE))
      .check(
        z.describe(
          "The PDTB senses, by name, with full stops between levels. Without this property, the model's are used.",
        ),
      ),
    senseTypes: z
      .optional(z.array(z.enum(SENSE_TYPES)).check(z.minLength(1)))
      .check(z.describe('The allowed types of PDTB relation. By default, all are allowed.')),
  })
  .check(z.meta({ title: 'Discourse Lens label scheme' }));

/** `allowComments` and `allowTrailingCommas` are extensions of VS Code's, which supports draft 7 best. */
export function createJsonSchema(): object {
  return {
    ...z.toJSONSchema(SCHEME_FILE_SCHEMA, { target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
}
