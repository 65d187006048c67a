import type { Engine, EngineChoice } from '../../discourse/engine';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { applyScheme } from '../../discourse/scheme/scheme-engine';
import { ModelRegistry } from './model-registry';

const VIEWS = new WeakMap<ModelRegistry, WeakMap<LabelScheme, ModelRegistry>>();

/** Returns a view of `registry` whose engines predict the labels of `scheme`: the same object for the same arguments. */
export function withScheme(registry: ModelRegistry, scheme: LabelScheme | undefined): ModelRegistry {
  if (!scheme) return registry;
  const byScheme = VIEWS.get(registry) ?? new WeakMap<LabelScheme, ModelRegistry>();
  const view = byScheme.get(scheme) ?? new SchemeRegistry(registry, scheme);
  VIEWS.set(registry, byScheme.set(scheme, view));
  return view;
}

class SchemeRegistry extends ModelRegistry {
  constructor(
    base: ModelRegistry,
    private readonly scheme: LabelScheme,
  ) {
    super(base.bundledDirectory, base.languageCodes, { base, loaders: new Map(), engineChoice: 'auto' });
  }

  protected override async loadEngine(code: string, choice: EngineChoice): Promise<Engine | undefined> {
    const engine = await super.loadEngine(code, choice);
    return engine && applyScheme(engine, this.scheme);
  }
}
