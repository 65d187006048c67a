import type { AnnotatedDocument } from '../../discourse/types';
import { findOverlapping, type Range } from '../../text/range';
import type { CorpusContent, OutputFile } from '../format';
import { joinLines } from '../lines';
import { containsParagraphBreak } from '../rst/segments';
import { createStandoffFile, getSourceRecords } from '../source-records';
import { endsWithTerminator, tokenizeAtAnnotations } from '../tokens';
import { createCodePointEncoder } from './code-points';
import { groupByRelation } from './senses';

interface IndexedToken extends Range {
  /** The index in the document, the index of the sentence, and the index in the sentence. */
  readonly indexes: readonly [number, number, number];
}

/** Writes one file in the layout of the task's `relations.json`. Only a single document gets a raw text. */
export function writeConll16({ documents }: CorpusContent, name: string): OutputFile[] {
  let relationCount = 0;
  const files = documents.map((document) =>
    createStandoffFile('conll16', document, () =>
      joinLines(
        createRelations(document).map((relation) => JSON.stringify({ ...relation, ID: ++relationCount })),
      ),
    ),
  );
  const content = files.map((file) => file.content).join('');
  return [{ name: `${name}.json`, ...(files.length === 1 ? files[0] : { content }) }];
}

export function getConll16Warnings({ documents }: CorpusContent): string[] {
  return documents.length > 1 && documents.some((document) => !getSourceRecords(document, 'conll16'))
    ? ['cannot represent the text outside the spans of several documents']
    : [];
}

function createRelations(document: AnnotatedDocument): object[] {
  const { name, text, senses = [] } = document;
  const tokens = indexTokens(document);
  const encodeOffset = createCodePointEncoder(text);
  const encodeRange = ({ start, end }: Range) => [encodeOffset(start), encodeOffset(end)];
  const createSpan = (ranges: readonly Range[]) => ({
    CharacterSpanList: ranges.map(encodeRange),
    RawText: ranges.map(({ start, end }) => text.slice(start, end)).join(' '),
    TokenList: ranges
      .flatMap((range) => findOverlapping(tokens, range))
      .map((token) => [...encodeRange(token), ...token.indexes]),
  });
  return groupByRelation(senses).map((entries) => {
    const [{ type, connective, implicitConnective, arg1, arg2 }] = entries;
    return {
      Arg1: createSpan(arg1),
      Arg2: createSpan(arg2),
      Connective: { ...createSpan(connective), ...(implicitConnective && { RawText: implicitConnective }) },
      DocID: name,
      Sense: entries.map(({ sense }) => sense ?? type),
      Type: type,
    };
  });
}

function indexTokens(document: AnnotatedDocument): IndexedToken[] {
  const { text } = document;
  let sentenceIndex = 0;
  let firstIndex = 0;
  return tokenizeAtAnnotations(document).map((token, index, tokens) => {
    if (index > 0) {
      const previousEnd = tokens[index - 1].end;
      const gap = text.slice(previousEnd, token.start);
      if (
        containsParagraphBreak(gap) ||
        (gap && endsWithTerminator(text.slice(tokens[firstIndex].start, previousEnd)))
      ) {
        sentenceIndex++;
        firstIndex = index;
      }
    }
    return { ...token, indexes: [index, sentenceIndex, index - firstIndex] };
  });
}
