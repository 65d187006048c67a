import * as z from 'zod/mini';
import { ENGINE_CHOICES } from '../discourse/engine';
import { NON_PROSE_GLOBS } from '../storage/documents/prose-files';
import { AUTO_LANGUAGE } from '../storage/models/model-registry';
import { LEARNERS } from '../training/adaptation/options';
import {
  DEFAULT_BATCH_SIZE,
  DEFAULT_SELF_TRAINING_CONFIG,
  MAX_BATCH_SIZE,
} from '../training/self-training/config';

/** A missing or invalid setting takes its default, without affecting the others. */
function createSectionSchema<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  const schema = z.object(shape);
  return z.catch(schema, () => schema.parse({}));
}

const PROBABILITY_SCHEMA = z.number().check(z.minimum(0), z.maximum(1));

const SETTINGS_SCHEMA = createSectionSchema({
  enabled: z.catch(z.boolean(), true),
  mode: z.catch(z.enum(['annotator', 'writer']), 'annotator'),
  language: z.catch(z.string(), AUTO_LANGUAGE),
  engine: z.catch(z.enum(ENGINE_CHOICES), 'auto'),
  annotator: z.catch(z.string(), ''),
  blind: z.catch(z.boolean(), false),
  labels: createSectionSchema({
    show: z.catch(z.enum(['both', 'relation', 'sense', 'none']), 'both'),
    scope: z.catch(z.enum(['document', 'paragraph']), 'document'),
    position: z.catch(z.enum(['auto', 'above', 'below', 'inline']), 'auto'),
  }),
  highlightSpans: z.catch(z.boolean(), true),
  diagnostics: createSectionSchema({
    threshold: z.catch(z.nullable(z.number()), null),
    severity: z.catch(z.enum(['error', 'warning', 'information', 'hint', 'off']), 'information'),
    maxPerFile: z.catch(z.number().check(z.minimum(0)), 100),
  }),
  checks: createSectionSchema({
    show: z.catch(z.enum(['writer', 'always', 'never']), 'writer'),
    disabled: z.catch(z.array(z.string()), []),
  }),
  training: createSectionSchema({
    corpora: z.catch(z.array(z.string()), []),
    language: z.catch(z.string(), AUTO_LANGUAGE),
    learner: z.catch(z.enum(LEARNERS), 'maxent'),
    fromScratch: z.catch(z.boolean(), false),
  }),
  selfTraining: createSectionSchema({
    sources: z.catch(z.array(z.string()), []),
    batchSize: z.catch(z.int().check(z.minimum(1), z.maximum(MAX_BATCH_SIZE)), DEFAULT_BATCH_SIZE),
    confidence: z.catch(PROBABILITY_SCHEMA, DEFAULT_SELF_TRAINING_CONFIG.confidence),
    tolerance: z.catch(PROBABILITY_SCHEMA, DEFAULT_SELF_TRAINING_CONFIG.tolerance),
  }),
  files: createSectionSchema({
    include: z.catch(z.array(z.string()), ['**']),
    exclude: z.catch(z.array(z.string()), [...NON_PROSE_GLOBS]),
  }),
});

export type Settings = z.infer<typeof SETTINGS_SCHEMA>;

/** Reads the `discourse` section of a client's configuration. */
export function parseSettings(section: unknown): Settings {
  return SETTINGS_SCHEMA.parse(section);
}
