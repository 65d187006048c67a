import {
  findNodeAtLocation,
  type JSONPath,
  type Node as JsonNode,
  type ParseError,
  parse as parseJson,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type * as z from 'zod/mini';
import { foldLabelCase } from '../../discourse/labels';
import { findSimilarName } from '../../discourse/scheme/label-check';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { NUCLEARITIES, SENSELESS_TYPES } from '../../discourse/types';
import { FormatError } from '../format-error';
import { SCHEME_FILE_SCHEMA, SCHEME_FORMAT_VERSION } from './schema';

const PARSE_OPTIONS = { allowTrailingComma: true };
const LAYERS = ['relations', 'senses'] as const;
/** Names that corpus formats read as something other than a label. */
const RESERVED_NAMES = { relations: ['span'], senses: ['None', ...SENSELESS_TYPES] };
const PROPERTY_NAMES = [
  ...Object.keys(SCHEME_FILE_SCHEMA.shape),
  'nuclearity',
  'definition',
  'from',
  'class',
];

/** Accepts comments and trailing commas. Throws a `FormatError` with the line of the first error. */
export function readScheme(content: string): LabelScheme {
  const createError = (offset: number, message: string) =>
    new FormatError(message, content.slice(0, offset).split(/\r\n?|\n/).length);
  const syntaxErrors: ParseError[] = [];
  const root = parseTree(content, syntaxErrors, PARSE_OPTIONS);
  if (!root || syntaxErrors.length > 0) {
    const [{ error, offset }] = syntaxErrors;
    const cause = printParseErrorCode(error).replace(/\B(?=[A-Z])/g, ' ');
    throw createError(offset, `invalid JSON: ${cause.toLowerCase()}`);
  }
  const findOffset = (path: JSONPath): number =>
    findNodeAtLocation(root, path)?.offset ?? findOffset(path.slice(0, -1));

  const version: unknown = findNodeAtLocation(root, ['version'])?.value;
  if (typeof version === 'number' && version > SCHEME_FORMAT_VERSION) {
    throw createError(
      findOffset(['version']),
      `the scheme has version ${version}, but this release reads up to ${SCHEME_FORMAT_VERSION}`,
    );
  }
  const duplicate = findDuplicateKey(root);
  if (duplicate) throw createError(duplicate.offset, `"${String(duplicate.value)}" is declared twice`);
  const { data: file, error } = SCHEME_FILE_SCHEMA.safeParse(parseJson(content, [], PARSE_OPTIONS), {
    reportInput: true,
  });
  if (!file) {
    const [issue] = error.issues;
    const path = issue.path as JSONPath;
    const location = path.length > 0 ? `${path.filter((key) => typeof key === 'string').join('.')}: ` : '';
    const keyPath = issue.code === 'unrecognized_keys' ? [...path, issue.keys[0]] : path;
    throw createError(findOffset(keyPath), location + describeIssue(issue));
  }
  for (const layer of LAYERS) {
    const labels = file[layer];
    if (!labels) continue;
    const names = Object.keys(labels);
    if (names.length === 0) {
      throw createError(
        findOffset([layer]),
        `${layer}: expected at least one label; delete the property to use the model's`,
      );
    }
    const reserved = names.find((name) =>
      RESERVED_NAMES[layer].map(foldLabelCase).includes(foldLabelCase(name)),
    );
    if (reserved) {
      throw createError(findOffset([layer, reserved]), `${layer}: "${reserved}" is a reserved name`);
    }
  }
  return {
    name: file.name,
    relations:
      file.relations &&
      Object.entries(file.relations).map(([name, { nuclearity = NUCLEARITIES, ...label }]) => ({
        name: name.normalize(),
        nuclearity: [...new Set(nuclearity)],
        ...label,
      })),
    senses:
      file.senses &&
      Object.entries(file.senses).map(([name, label]) => ({ name: name.normalize(), ...label })),
    senseTypes: file.senseTypes,
  };
}

/** Labels are compared without case, and a JSON parser silently keeps the last of two equal keys. */
function findDuplicateKey({ type, children = [] }: JsonNode): JsonNode | undefined {
  const keys = new Set<string>();
  for (const child of children) {
    const keyNode = type === 'object' ? child.children?.[0] : undefined;
    if (keyNode) {
      const key = foldLabelCase(String(keyNode.value));
      if (keys.has(key)) return keyNode;
      keys.add(key);
    }
    const nested = findDuplicateKey(child);
    if (nested) return nested;
  }
  return undefined;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const actual = issue.input === undefined ? 'nothing' : JSON.stringify(issue.input).slice(0, 40);
  switch (issue.code) {
    case 'unrecognized_keys': {
      const [key] = issue.keys;
      const similar = findSimilarName(
        PROPERTY_NAMES.filter((name) => name !== key),
        key,
      );
      return `unknown property "${key}"${similar ? ` (did you mean "${similar}"?)` : ''}`;
    }
    case 'invalid_value':
      return `expected ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}, got ${actual}`;
    case 'invalid_type':
      return `expected ${issue.expected === 'record' ? 'object' : issue.expected}, got ${actual}`;
    case 'invalid_key':
      return issue.issues[0].message;
    case 'too_small':
      return 'expected at least one item';
    default:
      return issue.message;
  }
}
