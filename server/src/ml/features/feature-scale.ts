// A feature's top four bits, which no weight table indexes, encode the scale of its template.

const SCALE_SHIFT = 28;
const SCALE_LEVEL_COUNT = 16;
const LEVELS_PER_UNIT = 4;

export const FEATURE_HASH_MASK = 2 ** SCALE_SHIFT - 1;

/** The scale of each level, in steps of 0.25: 1 to 4, then 0.25 to 0.75. */
export const FEATURE_SCALES = Array.from(
  { length: SCALE_LEVEL_COUNT },
  (_, level) => (((level + LEVELS_PER_UNIT - 1) % SCALE_LEVEL_COUNT) + 1) / LEVELS_PER_UNIT,
);

export function encodeFeatureScale(scale: number): number {
  if (!FEATURE_SCALES.includes(scale)) {
    throw new Error(`Invalid feature scale ${scale}: expected one of ${FEATURE_SCALES.join(', ')}.`);
  }
  return FEATURE_SCALES.indexOf(scale) << SCALE_SHIFT;
}

export function getScaleLevel(feature: number): number {
  return feature >>> SCALE_SHIFT;
}
