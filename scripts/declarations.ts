// Writes the library's types as one file without imports, so that a consumer needs no other package.
import { writeFileSync } from 'node:fs';
import { generateDtsBundle } from 'dts-bundle-generator';

const [declarations] = generateDtsBundle(
  [{ filePath: 'server/src/api/library.ts', output: { noBanner: true, exportReferencedTypes: false } }],
  { preferredConfigPath: 'scripts/tsconfig.declarations.json' },
);
writeFileSync('dist/library.d.mts', declarations);
