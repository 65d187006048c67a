import type { AnnotatedDocument } from '../../discourse/types';
import { findOverlapping, type Range } from '../../text/range';
import type { CorpusContent } from '../format';
import { joinLines } from '../lines';
import { getSourceRecords } from '../source-records';
import { tokenizeAtAnnotations } from '../tokens';
import { escapeXml, formatXmlAttributes, XML_DECLARATION } from '../xml';
import { TYPES_WITH_CONNECTIVE } from './senses';

/** Writes the stand-off XML of the Potsdam Commentary Corpus 2.2, with one `<relation>` for each sense. */
export function writePcc(document: AnnotatedDocument): string {
  const source = getSourceRecords(document, 'pcc');
  if (source) return source.content;
  const { text, senses = [] } = document;
  const tokens = tokenizeAtAnnotations(document).map((token, index) => ({
    ...token,
    id: index + 1,
    form: text.slice(token.start, token.end),
  }));
  const writeReferences = (tag: string, ranges: readonly Range[]) =>
    ranges
      .flatMap((range) => findOverlapping(tokens, range))
      .map(({ id, form }) => `<${tag}${formatXmlAttributes({ id, token: form })}/>`);
  const relations = senses.flatMap(
    ({ type, sense, connective, implicitConnective = '', arg1, arg2 }, index) => {
      const attributes = {
        relation_id: index + 1,
        pdtb3_sense: sense ?? undefined,
        type: type === 'Explicit' || type === 'Implicit' ? type.toLowerCase() : type,
      };
      const connectiveLines = TYPES_WITH_CONNECTIVE.has(type)
        ? writeReferences('connective_token', connective)
        : [`<implicit_connective>${escapeXml(implicitConnective)}</implicit_connective>`];
      const children = [
        ...writeElement('connective_tokens', connectiveLines),
        ...writeElement('ext_arg_tokens', writeReferences('ext_arg_token', arg1)),
        ...writeElement('int_arg_tokens', writeReferences('int_arg_token', arg2)),
      ];
      return writeElement('relation', children, formatXmlAttributes(attributes));
    },
  );
  const tokenLines = tokens.map(({ id, form }) => `<token id="${id}">${escapeXml(form)}</token>`);
  return joinLines([
    XML_DECLARATION,
    ...writeElement('discourse', [
      ...writeElement('tokens', tokenLines),
      ...writeElement('relations', relations),
    ]),
  ]);
}

export function getPccWarnings({ documents }: CorpusContent): string[] {
  return documents.some((document) => !document.tokenised && !getSourceRecords(document, 'pcc'))
    ? ['cannot represent the spacing between tokens']
    : [];
}

function writeElement(tag: string, childLines: readonly string[], attributes = ''): string[] {
  return [`<${tag}${attributes}>`, ...childLines.map((line) => `  ${line}`), `</${tag}>`];
}
