import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { adjudicateDocuments } from '../../server/src/evaluation/agreement/adjudication';
import { settleDisputes } from '../../server/src/evaluation/agreement/settlement';
import { listDisputes } from '../../server/src/formats/lens/disputes';
import { parseLens } from '../../server/src/formats/lens/parser';
import { writeLensPassages } from '../../server/src/formats/lens/writer';

/** Returns the `.lens` file that `adjudicate` writes for the annotators ann1 and ann2. */
export function writeAdjudication(first: AnnotatedDocument, second: AnnotatedDocument): string {
  const { adjudications, skipped } = adjudicateDocuments([[first], [second]], ['ann1', 'ann2']);
  if (skipped.length > 0) throw new Error(`${first.name} was skipped: ${skipped[0].reason}`);
  return writeLensPassages([adjudications[0].passage]);
}

/** Settles one dispute at a time, as the editor does. `chooseSide` gets the dispute's ID, and returns 0 or 1. */
export function settleAll(content: string, chooseSide: (id: number) => number): string {
  // The last is settled first, so that the order differs from that of the IDs.
  const dispute = listDisputes(parseLens(content).passages).at(-1);
  if (!dispute) return content;
  const lines = content.split('\n');
  const changes = settleDisputes([{ dispute, annotator: dispute.annotators[chooseSide(dispute.id)] }], lines);
  const changedLines = lines.flatMap((line, index) =>
    changes.has(index + 1) ? (changes.get(index + 1) ?? []) : line,
  );
  return settleAll(changedLines.join('\n'), chooseSide);
}

/** Describes units and relations by the number of non-whitespace characters before them, so that spacing is ignored. */
export function describeTree({ text, units = [], relations = [] }: AnnotatedDocument) {
  const starts = [...units.map(({ start }) => start), text.length].map(
    (offset) => text.slice(0, offset).replace(/\s/g, '').length,
  );
  return {
    starts,
    relations: relations.map(({ left, right, nuclearity, relation, continuesNode = false }) =>
      [starts[left[0]], starts[right[0]], starts[right[1] + 1], nuclearity, relation, continuesNode].join(
        ' ',
      ),
    ),
  };
}
