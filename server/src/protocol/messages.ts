// The custom LSP messages of the VS Code client, which imports only these types from the server.
import type { Position, Range } from 'vscode-languageserver';

export type * from './learning-messages';
export type * from './structure-messages';

export interface InitializationOptions {
  /** The client draws labels itself, so the server offers no inlay hints. */
  readonly drawsLabels?: boolean;
  /** The client handles `discourse/pick`. */
  readonly hasPicker?: boolean;
  /** The client has an outline view of its own, so the server offers no document symbols. */
  readonly hasOutline?: boolean;
  /** The workspace gets the bundled models only, and nothing is read from it or written to it. */
  readonly untrusted?: boolean;
}

/** For `workspace/executeCommand`. Each takes one object, with the `uri` of a document and the `range` selected in it. */
export type CommandName = `discourse.${
  | 'accept'
  | 'chooseRelation'
  | 'chooseNuclearity'
  | 'chooseSense'
  | 'attach'
  | 'split'
  | 'merge'
  | 'withdraw'
  | 'correct'
  | 'undo'
  | 'listStaleCorrections'
  | 'shareAnnotations'
  | 'unshareAnnotations'
  | 'review'
  | 'nextDispute'
  | 'previousDispute'
  | 'takeFirst'
  | 'takeSecond'
  | 'takeOther'
  | 'annotate'
  | 'markComplete'
  | 'export'
  | 'search'
  | 'createScheme'
  | 'retrain'
  | 'chooseModel'
  | 'shareModel'
  | 'unshareModel'
  | 'startLearning'
  | 'stopLearning'
  | 'experiment'}`;

/** Sent by the server to show a picker. */
export type PickMethod = 'discourse/pick';

export interface PickOption {
  readonly label: string;
  readonly description?: string;
  readonly detail?: string;
}

export interface PickParams {
  readonly title: string;
  readonly options: readonly PickOption[];
  /** The noun for a typed value, such as "relation". If absent, only the options can be selected. */
  readonly customInputName?: string;
}

/** The index of an option, the typed value, or null if the picker was dismissed. */
export type PickResult = number | string | null;

export type ViewMethod = 'discourse/view';
/** Sent by the server when views are stale although the text has not changed. */
export type RefreshMethod = 'discourse/refresh';

/** Takes a hover's parameters. The result is the text of the cues that were not ready for that hover, or null. */
export type CuesMethod = 'discourse/cues';

export type LanguagesMethod = 'discourse/languages';

/** A language that the server has a model for. */
export interface SupportedLanguage {
  readonly code: string;
  readonly name: string;
}

export interface ViewParams {
  readonly uri: string;
  /** The text on screen and a margin around it. */
  readonly ranges: readonly Range[];
  readonly cursor: Position;
}

export type AnalysisStatus =
  | {
      readonly analysed: true;
      readonly language: string;
      readonly model: string;
      readonly engine?: string;
      readonly annotator?: string;
      readonly isBlind?: boolean;
    }
  | {
      readonly analysed: false;
      readonly summary: string;
      readonly reason: string;
      readonly languageCode?: string;
      /** The linear engine would analyse the document. */
      readonly isTransformerUnavailable?: boolean;
    };

export interface ViewLabel {
  /** The start of the EDU. */
  readonly position: Position;
  /** From a small fixed set, since each distinct text costs the editor a style rule. Empty if labels are off. */
  readonly text: string;
}

export interface DocumentView {
  /** The version of the document that the ranges refer to. */
  readonly version: number;
  readonly status: AnalysisStatus;
  readonly labels: readonly ViewLabel[];
  readonly connectives: readonly Range[];
  /** The two spans that the relation at the cursor joins. */
  readonly nuclei: readonly Range[];
  readonly satellites: readonly Range[];
}
