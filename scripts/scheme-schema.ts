// Writes the JSON schema that editors apply to a label scheme file. A test fails if it is out of date.
import { writeFileSync } from 'node:fs';
import { createJsonSchema } from '../server/src/formats/scheme/schema';

writeFileSync(
  'syntaxes/discourse-scheme.schema.json',
  `${JSON.stringify(createJsonSchema(), undefined, 2)}\n`,
);
