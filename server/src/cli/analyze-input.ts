// Decides whether the inputs of `analyze` are texts or JSON Lines, and rejects the options that do not apply.
import { InputError } from '../errors/input-error';
import type { RecordFields } from '../formats/text-records';
import type { AnalyzeOptions } from './analyze-paths';

export const INPUT_FORMATS = ['text', 'jsonl'] as const;

export interface AnalyzeFlags extends Omit<AnalyzeOptions, 'format'>, Partial<RecordFields> {
  readonly format?: AnalyzeOptions['format'];
  readonly input?: (typeof INPUT_FORMATS)[number];
}

const isJsonLinesPath = (path: string) => /\.(?:jsonl|ndjson)$/i.test(path);

export async function dispatchAnalyze(paths: readonly string[], flags: AnalyzeFlags): Promise<void> {
  const { offsets, textField = 'text', idField = 'id' } = flags;
  if (!isJsonLinesInput(paths, flags)) {
    const { format = 'text' } = flags;
    assertUnused({ '--text-field': flags.textField, '--id-field': flags.idField }, '--input text');
    if (format !== 'json') assertUnused({ '--offsets': offsets }, `--format ${format}, only with json`);
    return (await import('./analyze-paths')).runAnalyze(paths, { ...flags, format });
  }
  const { format = 'json', out, units, followIncludes, annotator } = flags;
  assertUnused(
    {
      [`--format ${format}`]: format === 'json' ? undefined : format,
      '--out': out,
      '--units': units,
      '--follow-includes': followIncludes,
      '--annotator': annotator,
    },
    'JSON Lines input, which gives one line of JSON on standard output for each record',
  );
  return (await import('./analyze-records')).runAnalyzeRecords(paths, { ...flags, textField, idField });
}

function isJsonLinesInput(paths: readonly string[], { input, textField, idField }: AnalyzeFlags): boolean {
  if (input !== undefined) return input === 'jsonl';
  if ((textField ?? idField) !== undefined) return true;
  const jsonLinesPath = paths.find(isJsonLinesPath);
  const otherPath = paths.find((path) => !isJsonLinesPath(path));
  if (jsonLinesPath === undefined || otherPath === undefined) return jsonLinesPath !== undefined;
  throw new InputError(
    `${jsonLinesPath} is JSON Lines and ${otherPath} is not: analyse them separately, or pass --input`,
  );
}

function assertUnused(valuesByFlag: Readonly<Record<string, unknown>>, context: string): void {
  const flag = Object.keys(valuesByFlag).find((name) => valuesByFlag[name] !== undefined);
  if (flag !== undefined) throw new InputError(`${flag} is not supported with ${context}`);
}
