// These keys and string values are stored: see `SelfTrainingState`.

/** The classifiers that can be self-trained: RST relations, explicit senses and non-explicit senses. */
export const LABEL_STAGES = ['relations', 'marked', 'unmarked'] as const;
export type LabelStage = (typeof LABEL_STAGES)[number];

export const LABEL_STAGE_NAMES: Readonly<Record<LabelStage, string>> = {
  relations: 'relations',
  marked: 'explicit senses',
  unmarked: 'non-explicit senses',
};

/** An instance as text, from which any release can recompute the features. */
export interface InstanceExcerpt {
  readonly stage: LabelStage;
  /** One or two sentences. */
  readonly text: string;
  /** The offset in `text` of the connective, or of the second span. */
  readonly at: number;
}

export const PSEUDO_LABEL_SOURCES = ['pattern', 'classifier', 'connective'] as const;

/** An automatically assigned label, stored separately from gold labels. */
export interface PseudoLabel extends InstanceExcerpt {
  /** The acceptable labels. */
  readonly labels: readonly string[];
  /** `connective` means that a pattern assigned the label, and its marker was then removed from `text`. */
  readonly source: (typeof PSEUDO_LABEL_SOURCES)[number];
  /** The pattern's hash or the predicted class. The buffer's capacity is limited per kind. */
  readonly kind: string;
}
