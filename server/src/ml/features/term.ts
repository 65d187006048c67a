/**
 * A word, tag or label with its precomputed hash. Feature extraction reads `hash`, and explanations read
 * `text`.
 */
export interface Term {
  readonly text: string;
  readonly hash: number;
}

/**
 * FNV-1a, truncated to 30 bits so that V8 stores it as a small integer. Trained models depend on its values.
 */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 2;
}

export function createTerm(text: string): Term {
  return { text, hash: hashText(text) };
}

/** Combines `value` into `hash`, order-sensitively. Trained models depend on its values. */
export function mixHash(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) ^ (mixed >>> 13);
}
