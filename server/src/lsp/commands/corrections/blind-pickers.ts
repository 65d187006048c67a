// The pickers of blind mode: alphabetical, without probabilities, and with no nuclearity chosen by the model.
import { isHiddenLabel } from '../../../discourse/blind-engine';
import { NUCLEARITY_ARROWS } from '../../../discourse/glossary';
import { InputError } from '../../../errors/input-error';
import type { Range } from '../../../text/range';
import type { Picker } from '../../client-ui';
import { requireBoundaryAt, type Snapshot } from '../../documents/snapshot';
import type { Correction } from './correction';
import { createRelationCorrection, getRelationNodeAt } from './relation-picker';

type PickerFactory = (snapshot: Snapshot, selection: Range) => Picker<Correction>;

const NUCLEARITY_NAMES = { NS: 'nucleus first', SN: 'satellite first', NN: 'two nuclei' };

/** Throws if the boundary at `selection` has a hidden label, which cannot be confirmed or changed in part. */
export function assertRelationChosen(snapshot: Snapshot, { start }: Range): void {
  if (isHiddenLabel(getRelationNodeAt(snapshot, requireBoundaryAt(snapshot, start)).label)) {
    throw new InputError('in blind mode, choose a relation first');
  }
}

/** Returns `createPicker` with the items in alphabetical order and without probabilities in blind mode. */
export function withBlindOrder(createPicker: PickerFactory): PickerFactory {
  return (snapshot, selection) => {
    const picker = createPicker(snapshot, selection);
    if (!snapshot.settings.blind) return picker;
    const items = picker.items.map((item) => ({ ...item, description: undefined }));
    return { ...picker, items: items.sort((a, b) => a.label.localeCompare(b.label, 'en')) };
  };
}

/** Returns `createPicker` with one item for each nuclearity of each relation in blind mode. */
export function withBlindRelations(createPicker: PickerFactory): PickerFactory {
  return (snapshot, selection) => {
    const picker = withBlindOrder(createPicker)(snapshot, selection);
    if (!snapshot.settings.blind) return picker;
    const boundary = requireBoundaryAt(snapshot, selection.start);
    const labelsByRelation = Map.groupBy(
      snapshot.engine.modelInfo.relationLabels,
      ({ relation }) => relation,
    );
    const items = picker.items.flatMap((item) =>
      (labelsByRelation.get(item.label) ?? [])
        .toSorted((a, b) => a.nuclearity.localeCompare(b.nuclearity, 'en'))
        .map((label) => ({
          ...item,
          label: `${label.relation} ${label.nuclearity}`,
          description: `${NUCLEARITY_ARROWS[label.nuclearity]} ${NUCLEARITY_NAMES[label.nuclearity]}`,
          value: createRelationCorrection(boundary, label),
        })),
    );
    return { ...picker, items };
  };
}
