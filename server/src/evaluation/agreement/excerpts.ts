import type { AnnotatedDocument } from '../../discourse/types';
import type { Range } from '../../text/range';
import { RangeIndex } from '../../text/range-index';

type ExcerptSelector = (textRange: Range) => AnnotatedDocument;

/** Returns a function that selects the annotations in a range, so that no excerpt costs a pass over `document`. */
export function createExcerptSelector(document: AnnotatedDocument): ExcerptSelector {
  let selectExcerpt: ExcerptSelector | undefined;
  return (textRange) => {
    if (textRange.start === 0 && textRange.end === document.text.length) return document;
    selectExcerpt ??= indexLayers(document);
    return selectExcerpt(textRange);
  };
}

function indexLayers(document: AnnotatedDocument): ExcerptSelector {
  const indexLayer = <Item>(items: readonly Item[] | undefined, getRanges: (item: Item) => Range[]) =>
    items && new RangeIndex(items, getRanges);
  const [units, connectives] = [document.units, document.connectives].map((ranges) =>
    indexLayer(ranges, (range) => [range]),
  );
  const confirmations = indexLayer(document.confirmations, (constraint) => [constraint]);
  const relations = indexLayer(
    document.relations,
    ({ boundary }) => document.units?.slice(boundary, boundary + 1) ?? [],
  );
  const senses = indexLayer(document.senses, ({ connective, arg1, arg2 }) => [
    ...connective,
    ...arg1,
    ...arg2,
  ]);
  return (textRange) => ({
    ...document,
    units: units?.findItems([textRange]),
    connectives: connectives?.findItems([textRange]),
    confirmations: confirmations?.findItems([textRange]),
    relations: relations?.findItems([textRange]),
    senses: senses?.findItems([textRange]),
  });
}
