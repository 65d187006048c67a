import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes the licence notices of the libraries that `bundledFiles` belong to. */
export function writeLicences(bundledFiles: readonly string[], outputPath: string): void {
  const directories = new Set(
    bundledFiles.flatMap((fileName) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(fileName) ?? []),
  );
  // A library may vendor another without its package.json.
  const packageDirectories = [...directories].filter((directory) =>
    existsSync(join(directory, 'package.json')),
  );
  const notices = packageDirectories.sort().map((directory) => {
    const { name, license } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8')) as Record<
      string,
      string
    >;
    const fileName = readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} (${license})\n\n${fileName ? readFileSync(join(directory, fileName), 'utf8') : ''}`;
  });
  writeFileSync(outputPath, notices.join('\n\n'));
}
