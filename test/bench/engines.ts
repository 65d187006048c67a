import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { EngineChoice } from '../../server/src/discourse/engine';
import { hasTransformerModel } from '../../server/src/storage/models/transformer-files';

export type EngineName = Exclude<EngineChoice, 'auto'>;

const CACHE_HOME = mkdtempSync(join(tmpdir(), 'discourse-bench-cache-'));
process.on('exit', () => rmSync(CACHE_HOME, { recursive: true, force: true }));

export function listInstalledEngines(): EngineName[] {
  return hasTransformerModel('server/models/transformer') ? ['linear', 'transformer'] : ['linear'];
}

/** The processes that start after this call use `engine` and, on Linux, a temporary cache directory. */
export function selectEngine(engine: EngineName): void {
  Object.assign(process.env, { DISCOURSE_LENS_ENGINE: engine, XDG_CACHE_HOME: CACHE_HOME });
}

export function clearVectorCache(): void {
  rmSync(join(CACHE_HOME, 'discourse-lens/vectors'), { recursive: true, force: true });
}
