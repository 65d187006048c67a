// Rewrites an .rs3 or .rs4 file for an edited document, and leaves alone what the edit does not concern.
import type { XmlElement } from '@rgrove/parse-xml';
import type { AnnotatedDocument } from '../../discourse/types';
import { InputError } from '../../errors/input-error';
import { removeWhitespace } from '../../text/alignment';
import { normalizeRelationName } from '../label-spelling';
import { findElements } from '../xml';
import { buildForest } from './constituents';
import { traversePreOrder } from './nary-tree';
import { type Rs3Graph, readRs3Graph } from './rs3-graph';
import { readRs3 } from './rs3-reader';
import { patchTree } from './rs3-tree-patcher';
import { readEnhancedLayers } from './rs4-reader';
import { writeEnhancedLayers } from './rs4-writer';

/** A noncharacter, which stands for an unescaped `&` so that the XML parses and keeps its offsets. */
const AMPERSAND_MASK = '\ufdd0';

/** Parses the file as it is, so that the offsets of the elements are those in `content`. */
export function readRs3Source(content: string): Rs3Graph {
  return readRs3Graph(content.replace(/&(?!#?\w+;)/g, AMPERSAND_MASK));
}

/**
 * Returns `content` with the annotations of `edited`, which is `original`, the document of `content`, with another
 * tree, other signals or edges, or one EDU split or merged. Throws an `InputError` if the file cannot express it.
 */
export function patchRs3(content: string, original: AnnotatedDocument, edited: AnnotatedDocument): string {
  const oldGraph = readRs3Source(content);
  const newGraph = readRs3Graph(patchTree(oldGraph, original, edited));
  // `patchTree` neither adds nor removes these elements, so they correspond by index.
  const listElements = ({ root }: Rs3Graph): XmlElement[] =>
    ['secedge', 'signal'].flatMap((name) => findElements(root, name));
  const { unresolved } = readEnhancedLayers(oldGraph, original);
  const oldElements = listElements(oldGraph);
  const ignored = new Set(listElements(newGraph).filter((_, index) => unresolved.has(oldElements[index])));
  const result = writeEnhancedLayers(newGraph, edited, (element) => ignored.has(element)).replaceAll(
    AMPERSAND_MASK,
    '&',
  );
  const written = readRs3(result, '');
  if (serializeTree(written) !== serializeTree(edited)) {
    throw new InputError(
      'the file was not changed, because with the relation types in its header it would be read as another tree',
    );
  }
  if (serializeEdges(written) !== serializeEdges(edited)) {
    throw new InputError(
      'the file was not changed, because it has no group for a span that a secondary edge links',
    );
  }
  return result;
}

function serializeEdges({ secondaryEdges = [] }: AnnotatedDocument): string {
  return secondaryEdges
    .map(({ source, target }) => [source, target].join())
    .sort()
    .join(' ');
}

function serializeTree(document: AnnotatedDocument): string {
  const { text, units = [] } = document;
  return JSON.stringify([
    units.map(({ start, end }) => removeWhitespace(text.slice(start, end))),
    traversePreOrder(buildForest(document).roots).map(({ span, isNucleus, relation }) => [
      span,
      isNucleus,
      normalizeRelationName(relation),
    ]),
  ]);
}
