import { InputError } from '../errors/input-error';
import { getContainedPath } from '../storage/annotations/annotation-paths';
import { FileSource } from './file-source';
import { isUrl, type TextSource, type TextSourceContext } from './text-source';

/** Opens one source for each path or URL in `locations`. The HTTP libraries are loaded only if there is a URL. */
export async function openSources(
  locations: readonly string[],
  context: TextSourceContext,
  { watch, excludedDirectories }: { watch: boolean; excludedDirectories: readonly string[] },
): Promise<TextSource[]> {
  const urls = locations.filter(isUrl).map(parseHttpUrl);
  const fileSources: TextSource[] = [];
  const isExcluded = (path: string) =>
    excludedDirectories.some((directory) => getContainedPath(directory, path) !== undefined);
  try {
    for (const path of locations.filter((location) => !isUrl(location))) {
      fileSources.push(await FileSource.open(path, context, { watch, isExcluded }));
    }
  } catch (error) {
    await closeSources(fileSources);
    throw error;
  }
  if (urls.length === 0) return fileSources;
  const [{ Fetcher }, { WebSource }] = await Promise.all([import('./fetcher'), import('./web-source')]);
  const fetcher = new Fetcher(urls, context.signal);
  return [...fileSources, ...urls.map((url) => new WebSource(url, fetcher, context))];
}

export async function closeSources(sources: readonly TextSource[]): Promise<void> {
  for (const source of sources) await source.close?.();
}

function parseHttpUrl(location: string): URL {
  if (URL.canParse(location) && /^https?:/i.test(location)) return new URL(location);
  throw new InputError(`"${location}" is not an http or https address`);
}
