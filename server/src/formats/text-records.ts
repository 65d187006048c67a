// The JSON Lines input of `analyze`: one object a line, with a text and an id.
import { parseTree } from 'jsonc-parser';
import { terminateJsonLine } from './json-lines';

export interface RecordFields {
  readonly textField: string;
  readonly idField: string;
}

/** `id` is JSON source text, since parsing would round a large integer. */
export type ParsedRecord = { readonly id: string } & ({ readonly text: string } | { readonly error: string });

const MAX_LISTED_FIELDS = 10;

export function parseTextRecord(line: string, { textField, idField }: RecordFields): ParsedRecord {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    return {
      id: 'null',
      error: `expected one JSON object, got ${describeInvalidLine(line, error as Error)}`,
    };
  }
  if (getJsonType(value) !== 'an object') {
    return { id: 'null', error: `expected one JSON object, got ${getJsonType(value)}` };
  }
  const fields = new Map<string, unknown>(Object.entries(value as object));
  const id = quoteId(fields.get(idField), line, idField);
  const text = fields.get(textField);
  if (typeof text === 'string') return { id, text };
  const name = JSON.stringify(textField);
  if (text !== undefined) return { id, error: `${name}: expected a string, got ${getJsonType(text)}` };
  const names = JSON.stringify([...fields.keys()].slice(0, MAX_LISTED_FIELDS));
  return { id, error: `no field ${name} among ${names}; --text-field names the field with the text` };
}

function describeInvalidLine(line: string, { message }: Error): string {
  if (!line.trim()) return 'a blank line';
  if (/^\s*\[/.test(line)) return "the start of an array, which `jq -c '.[]'` converts to JSON Lines";
  if (/\}\r\s*\{/.test(line)) return 'several, separated by CR instead of LF';
  // The parser's line number would be taken for the file's.
  return `invalid JSON: ${message.replace(/ \(line \d+ column \d+\)$/, '')}`;
}

function quoteId(id: unknown, line: string, idField: string): string {
  if (id === undefined || typeof id === 'string') return JSON.stringify(id ?? null);
  // Of duplicate keys, `JSON.parse` takes the last.
  const property = parseTree(line)?.children?.findLast(({ children }) => children?.[0].value === idField);
  const { offset = 0, length = 0 } = property?.children?.[1] ?? {};
  return line.slice(offset, offset + length).replaceAll('\r', ' ');
}

function getJsonType(value: unknown): string {
  if (value === null) return 'null';
  if (typeof value !== 'object') return `a ${typeof value}`;
  return Array.isArray(value) ? 'an array' : 'an object';
}

/** Returns a line with `id`, which is JSON source text, before the properties of `fields`, which has some. */
export function formatRecordLine(id: string, fields: object): string {
  return terminateJsonLine(`{"id":${id},${JSON.stringify({ ...fields, id: undefined }).slice(1)}`);
}
