// The custom messages of the tree, the outline and the profile. Ranges are offsets in the document of that `version`.
import type { ProfileSection } from '../diagram/label-profile';
import type { DiagramModel } from '../diagram/model';
import type { OutlineEntry } from '../diagram/outline-model';
import type { EduSpan } from '../discourse/types';
import type { Range } from '../text/range';

export type TreeScope = 'paragraph' | 'document';

export interface TreeParams {
  readonly uri: string;
  readonly scope: TreeScope;
  readonly cursor: number;
  /** For a corpus file: mark where the model disagrees with it. */
  readonly compare: boolean;
}

export interface TreeContent {
  readonly figure: DiagramModel;
  /** The document range of each EDU; null if an EDU of a corpus file was not located. */
  readonly ranges: readonly (Range | null)[];
  /** The ID of the analysis, which a correction sends back. Absent for a corpus file. */
  readonly analysisId?: string;
  /** The version of an open `.rs3` or `.rs4` file, which an edit sends back. Other corpus files are read-only. */
  readonly fileVersion?: number;
  readonly summary: string;
}

/** What the user asked for in the tree view. The server asks for the rest. EDU indexes are the document's. */
export type TreeAction =
  | { readonly kind: 'relation' | 'nuclearity' | 'signals' | 'merge'; readonly boundary: number }
  | { readonly kind: 'split'; readonly eduIndex: number }
  /** An `edge` whose `span` equals `to` stands for the existing secondary edges of that span. */
  | { readonly kind: 'attach' | 'edge'; readonly span: EduSpan; readonly to: EduSpan };

export interface TreeEditParams extends Pick<TreeContent, 'analysisId' | 'fileVersion'> {
  readonly uri: string;
  readonly action: TreeAction;
}

/** A request from the server, to select among `words`. It is answered with their indexes, or null to cancel. */
export type PickWordsMethod = 'discourse/pickWords';

export interface PickWordsParams {
  readonly title: string;
  /** `startsUnit` is true for the first word of each EDU. */
  readonly words: readonly { readonly text: string; readonly startsUnit: boolean }[];
  readonly focusedIndex: number;
  /** Whether any number of words may be selected, instead of exactly one. */
  readonly allowsMultiple: boolean;
}

export type PickWordsResult = readonly number[] | null;

export interface OutlineItem extends OutlineEntry {
  /** `link`, formatted. */
  readonly linkText: string | undefined;
}

export interface StructureRequests {
  'discourse/tree': { params: TreeParams; content: TreeContent };
  'discourse/editTree': { params: TreeEditParams; content: null };
  'discourse/outline': { params: { readonly uri: string }; content: readonly OutlineItem[] };
  'discourse/profile': { params: { readonly uri: string }; content: readonly ProfileSection[] };
}

/** The requested content, or the reason that there is none. */
export type StructureResponse<Content> =
  { readonly version: number | undefined; readonly content: Content } | { readonly reason: string };
