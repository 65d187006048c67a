import type { LabelScheme, SchemeLabel } from '../../discourse/scheme/scheme';
import { SCHEME_FORMAT_VERSION } from './schema';

/** Each list is on one line, so that a label takes a few lines. */
export function writeScheme({ name, relations, senses, senseTypes }: LabelScheme): string {
  const indexByName = (labels: readonly SchemeLabel[] | undefined) =>
    labels && Object.fromEntries(labels.map(({ name, ...properties }) => [name, properties]));
  const file = {
    version: SCHEME_FORMAT_VERSION,
    name,
    relations: indexByName(relations),
    senses: indexByName(senses),
    senseTypes,
  };
  // A string has no raw line break, so these patterns match only the layout.
  const json = JSON.stringify(file, undefined, 2).replace(
    /\[\n\s*([^]*?)\n\s*\]/g,
    (_, items: string) => `[${items.replace(/\n\s*/g, ' ')}]`,
  );
  return `${json}\n`;
}
