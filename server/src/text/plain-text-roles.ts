import { HEADING_MARKER_PATTERN, LIST_MARKER_PATTERN } from './masking';
import type { BlockRole, ProseBlock } from './prose-block';

interface IndentedBlock extends ProseBlock {
  readonly indent: number;
}

/** Detects headings and list items in plain text. A single block with a list marker is not a list. */
export function assignBlockRoles(blocks: readonly IndentedBlock[]): ProseBlock[] {
  const hasListMarker = blocks.map(({ text }) => LIST_MARKER_PATTERN.test(text));
  let listIndents: number[] = [];
  return blocks.map(({ start, text, indent }, index): ProseBlock => {
    const isItem = hasListMarker[index] && (listIndents.length > 0 || hasListMarker[index + 1]);
    const outerIndents = listIndents.filter((listIndent) => listIndent < indent);
    listIndents = isItem ? [...outerIndents, indent] : outerIndents;
    if (isItem) {
      return {
        start,
        text,
        role: { kind: 'item', level: listIndents.length, numbered: /^[\w(]/.test(text) },
      };
    }
    const role: BlockRole | undefined =
      outerIndents.length > 0 ? { kind: 'paragraph', level: outerIndents.length } : detectHeadingRole(text);
    return { start, text, role };
  });
}

function detectHeadingRole(text: string): BlockRole | undefined {
  const atxMarker = HEADING_MARKER_PATTERN.exec(text);
  if (atxMarker) return { kind: 'heading', level: atxMarker[0].length };
  const underline = /^.+[\r\n]\s*([=-])\1\1+$/.exec(/[=-]/.test(text[text.length - 1]) ? text : '');
  return underline ? { kind: 'heading', level: underline[1] === '=' ? 1 : 2 } : undefined;
}
