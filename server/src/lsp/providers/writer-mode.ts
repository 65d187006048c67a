import type { Snapshot } from '../documents/snapshot';

/** Blind mode takes precedence, since it leaves no prediction to show. */
export function isWriterMode({ settings }: Pick<Snapshot, 'settings'>): boolean {
  return settings.mode === 'writer' && !settings.blind;
}
