// Completion and diagnostics in an annotation file.
import { rollup } from 'd3-array';
import {
  type CompletionItem,
  CompletionItemKind,
  type Diagnostic,
  DiagnosticSeverity,
  type Position,
  TextEdit,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { getRelationDefinition, getSenseDefinition } from '../../discourse/glossary';
import { type LabelScheme, listRstLabels } from '../../discourse/scheme/scheme';
import { SENSE_TYPES } from '../../discourse/types';
import { InputError } from '../../errors/input-error';
import { type LensFile, parseLens } from '../../formats/lens/parser';
import { findMissingConnectives } from '../../formats/lens/reader';
import { AUTO_LANGUAGE, type ModelRegistry } from '../../storage/models/model-registry';
import { DIAGNOSTIC_SOURCE } from './diagnostics';
import { getDisputeDiagnostics } from './disputes';
import { getLineText } from './lens-code-actions';
import { findLensViolations } from './lens-scheme';

/** The labels of the model for the file's language, if there is one and `scheme` leaves a layer to it. Relations come with their nuclearity. */
async function getModelLabels(
  { lastLanguage, passages }: LensFile,
  registry: ModelRegistry,
  scheme?: LabelScheme,
) {
  if (scheme?.relations && scheme.senses) return undefined;
  try {
    const { modelInfo } = await registry.getEngine(
      lastLanguage ?? AUTO_LANGUAGE,
      passages.map(({ text }) => ({ start: 0, text })),
    );
    return {
      relations: modelInfo.relationLabels,
      senses: [...modelInfo.explicitSenses, ...modelInfo.nonExplicitSenses],
    };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export async function getLensCompletions(
  document: TextDocument,
  position: Position,
  registry: ModelRegistry,
  scheme?: LabelScheme,
): Promise<CompletionItem[]> {
  const linePrefix = getLineText(document, position.line).slice(0, position.character);
  const labelPrefix = /\|(?:[^|]*;)?\s*(?:\d+\s+)?([^|;]*)$/.exec(linePrefix)?.[1];
  if (labelPrefix === undefined) return [];
  const file = parseLens(document.getText());
  const lines = file.passages
    .flatMap((passage) => passage.lines)
    .filter(({ number }) => number !== position.line + 1);
  const modelLabels = await getModelLabels(file, registry, scheme);
  const relations = scheme?.relations
    ? listRstLabels(scheme.relations)
    : [...(modelLabels?.relations ?? []), ...lines.flatMap(({ label }) => label ?? [])];
  const senses = scheme?.senses?.map(({ name }) => name) ?? [
    ...(modelLabels?.senses ?? []),
    ...lines.flatMap((line) => line.senses?.flatMap(({ sense }) => sense ?? []) ?? []),
  ];
  const sensePrefix = /^(?:Implicit|Explicit|AltLexC?)\s+(?:["“][^"”]*["”]\s*)?([^"“]*)$/i.exec(
    labelPrefix,
  )?.[1];
  const entries: [string, string | undefined][] =
    sensePrefix === undefined
      ? [
          ...relations.map(({ nuclearity, relation }): [string, string | undefined] => [
            `${nuclearity} ${relation}`,
            getRelationDefinition(relation, scheme),
          ]),
          ...(scheme?.senseTypes ?? SENSE_TYPES).map((type): [string, string | undefined] => [
            type,
            getSenseDefinition({ type, sense: null }),
          ]),
        ]
      : senses.map((sense) => [sense, getSenseDefinition({ type: 'Implicit', sense }, scheme)]);
  const range = {
    start: { ...position, character: position.character - (sensePrefix ?? labelPrefix).length },
    end: position,
  };
  return [...new Map(entries)].map(([label, detail]) => ({
    label,
    detail,
    // A client that declares no `completionItemKind` lacks `EnumMember`.
    kind: CompletionItemKind.Value,
    textEdit: TextEdit.replace(range, label),
  }));
}

/**
 * Reports syntax errors, missing connectives, and labels that break `scheme`. In a layer without a scheme, it reports
 * probable typos: labels that are unknown to the model and occur once.
 */
export async function getLensDiagnostics(
  document: TextDocument,
  registry: ModelRegistry,
  scheme?: LabelScheme,
): Promise<Diagnostic[]> {
  const file = parseLens(document.getText());
  const violations = scheme ? findLensViolations(document, file, scheme) : [];
  const createDiagnostic = (
    number: number,
    message: string,
    severity: DiagnosticSeverity,
    word = '',
  ): Diagnostic => {
    const line = number - 1;
    const text = getLineText(document, line);
    const start = word ? Math.max(0, text.lastIndexOf(word)) : 0;
    const range = {
      start: { line, character: start },
      end: { line, character: word ? start + word.length : text.length },
    };
    return { range, message, severity, source: DIAGNOSTIC_SOURCE };
  };
  const labels = await getModelLabels(file, registry, scheme);
  const knownLabels = [
    ...(labels?.relations.map(({ relation }) => relation) ?? []),
    ...(labels?.senses ?? []),
  ];
  const isKnown = (name: string) =>
    knownLabels.some((knownLabel) => `${knownLabel}.`.toLowerCase().startsWith(`${name}.`.toLowerCase()));
  const labelOccurrences = file.passages
    .flatMap(({ lines }) => lines)
    .flatMap(({ number, label, senses = [] }) =>
      [
        scheme?.relations ? undefined : label?.relation,
        ...(scheme?.senses ? [] : senses.map(({ sense }) => sense)),
      ].flatMap((name) => (name ? { name, number } : [])),
    );
  const counts = rollup(
    labelOccurrences,
    ({ length }) => length,
    ({ name }) => name,
  );
  return [
    ...file.errors.map(({ line = 1, message }) =>
      createDiagnostic(line, toSentence(message), DiagnosticSeverity.Error),
    ),
    ...file.passages
      .flatMap(findMissingConnectives)
      .map(({ number, wording }) =>
        createDiagnostic(
          number,
          'This connective is not in the text on either side.',
          DiagnosticSeverity.Warning,
          wording,
        ),
      ),
    ...getDisputeDiagnostics(document),
    ...violations.map(({ range, message, isDraft }) => ({
      range,
      message: toSentence(message),
      severity: isDraft ? DiagnosticSeverity.Information : DiagnosticSeverity.Warning,
      source: DIAGNOSTIC_SOURCE,
    })),
    ...labelOccurrences
      .filter(({ name }) => labels && counts.get(name) === 1 && !isKnown(name))
      .map(({ name, number }) =>
        createDiagnostic(
          number,
          `“${name}” is not among the model's labels. Retraining will add it.`,
          DiagnosticSeverity.Information,
          name,
        ),
      ),
  ];
}

function toSentence(message: string): string {
  return `${message[0].toUpperCase()}${message.slice(1)}.`;
}
