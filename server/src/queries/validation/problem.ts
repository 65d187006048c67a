export interface ValidationProblem {
  /** 1-based. Undefined if the problem has no position in the file. */
  readonly line: number | undefined;
  readonly kind: 'format' | 'draft' | 'tree' | 'label' | 'text';
  readonly message: string;
}
