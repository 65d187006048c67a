import * as z from 'zod/mini';

const MAX_NAME_LENGTH = 200;
const NAME_SCHEMA = z.string().check(z.regex(/[\p{L}\p{N}]/u), z.maxLength(MAX_NAME_LENGTH));
const INDEX_SCHEMA = z.int().check(z.minimum(0));
const SPAN_SCHEMA = z.readonly(z.tuple([INDEX_SCHEMA, INDEX_SCHEMA]));
const SIGNALS_SCHEMA = z.readonly(
  z.array(
    z.object({
      type: NAME_SCHEMA,
      subtype: NAME_SCHEMA,
      ranges: z.readonly(z.array(z.object({ start: INDEX_SCHEMA, end: INDEX_SCHEMA }))),
      status: z.optional(NAME_SCHEMA),
      onNucleus: z.optional(z.boolean()),
    }),
  ),
);

export const SIGNALS_CORRECTION_SCHEMA = z.object({
  kind: z.literal('signals'),
  boundary: INDEX_SCHEMA,
  signals: SIGNALS_SCHEMA,
});

export const EDGE_CORRECTION_SCHEMA = z.object({
  kind: z.literal('edge'),
  source: SPAN_SCHEMA,
  target: SPAN_SCHEMA,
  relation: z.nullable(NAME_SCHEMA),
  signals: SIGNALS_SCHEMA,
});
