// Writes the JSON Schema of the output of `analyze`. A test fails if it is out of date.
import { writeFileSync } from 'node:fs';
import { createAnalysisJsonSchema } from '../server/src/formats/analysis-schema';

writeFileSync(
  'syntaxes/analysis.schema.json',
  `${JSON.stringify(createAnalysisJsonSchema(), undefined, 2)}\n`,
);
