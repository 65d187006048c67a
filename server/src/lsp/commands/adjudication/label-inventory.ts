import { formatRstLabel } from '../../../discourse/labels';
import { type LabelScheme, listRstLabels } from '../../../discourse/scheme/scheme';
import type { RstLabel } from '../../../discourse/types';
import type { LensFile } from '../../../formats/lens/parser';
import type { Session } from '../../session';

export interface LabelInventory {
  readonly scheme: LabelScheme | undefined;
  readonly relations: readonly RstLabel[];
  readonly senses: readonly string[];
}

/** Returns the scheme's labels or, for a layer that it leaves open, those that either annotator used in `file`. */
export function loadLabelInventory(session: Session, uri: string, file: LensFile): LabelInventory {
  const scheme = session.schemes.loadScheme(uri);
  const usages = file.passages.flatMap(({ lines }) =>
    lines.flatMap((line) => [line, ...(line.options ?? [])]),
  );
  const usedRelations = new Map(
    usages.flatMap(({ label }) => (label ? [[formatRstLabel(label), label]] : [])),
  );
  const usedSenses = new Set(usages.flatMap(({ senses = [] }) => senses.flatMap(({ sense }) => sense ?? [])));
  return {
    scheme,
    relations: scheme?.relations
      ? listRstLabels(scheme.relations)
      : [...usedRelations.values()].sort((a, b) => a.relation.localeCompare(b.relation)),
    senses: scheme?.senses?.map(({ name }) => name) ?? [...usedSenses].sort(),
  };
}
