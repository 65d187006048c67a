// Copies annotations to a document that looks like a renamed, split or saved-as one. Their source is never changed.
import { statSync } from 'node:fs';
import { sum } from 'd3-array';
import { type Annotation, isConfirmedAnnotation } from '../../annotations/annotation';
import type { AnnotationSet } from '../../annotations/annotation-set';
import { DocumentWords } from '../../annotations/document-words';
import type { EduMatch } from '../../annotations/edu-matching';
import { mapHistory } from '../../annotations/local-state';
import { Realigner } from '../../annotations/realignment';
import { SentenceIndex } from '../../annotations/sentence-alignment';
import type { ProseBlock } from '../../text/prose-block';
import { readDocumentBlocks } from '../documents/document-blocks';
import type { WorkspaceStorage } from '../workspace-storage';
import { AnnotationFiles } from './annotation-files';
import { listLensFiles } from './annotation-paths';
import { type CopyKind, CopyRegistry, hashAnnotation } from './copy-registry';

/** Two documents are versions of one text if more than this fraction of the longer one's sentences are identical. */
const MIN_SHARED_FRACTION = 0.5;

export interface CopyResult {
  readonly source: AnnotationFiles;
  readonly copiedCount: number;
  /** The source's corrections that were not copied and that its own document does not have either. */
  readonly remainingCount: number;
  /** The hashes of the originals that the target continues, for `CopyRegistry`. */
  readonly hashes: ReadonlyMap<string, CopyKind>;
}

/** Parsed files by path, so that opening many documents parses each once. They are not modified. */
const sourceCache = new Map<string, { stamp: string; set: AnnotationSet }>();

const getBoundaryKey = ({ right }: EduMatch) => `${right.blockIndex} ${right.start}`;

function loadSource(files: AnnotationFiles): AnnotationSet {
  const stamp = files.getStamp();
  const cached = sourceCache.get(files.path);
  const set = cached?.stamp === stamp ? cached.set : files.load().set;
  sourceCache.set(files.path, { stamp, set });
  return set;
}

export function getModificationTime({ path }: AnnotationFiles): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Adds to `set`, in memory, the matching annotations of the same annotator's other files in `storages`, newest first. */
export function copyFromSimilarDocuments(
  target: AnnotationFiles,
  set: AnnotationSet,
  blocks: readonly ProseBlock[],
  storages: readonly WorkspaceStorage[],
): CopyResult[] {
  const sources = storages
    .flatMap((storage) =>
      listLensFiles(storage.getAnnotations(target.owner.annotator).directory).map(
        (path) => new AnnotationFiles(storage, path),
      ),
    )
    .filter(({ path }) => path !== target.path)
    .map((files) => ({ files, time: getModificationTime(files) }))
    .sort((a, b) => b.time - a.time);
  if (sources.length === 0) return [];
  const registry = new CopyRegistry(target.storage, target.owner);
  const realigner = new Realigner(new DocumentWords(blocks));
  const isNew = !target.exists();
  const ownAnnotations = new Set(set.annotations);
  const occupants = new Map(
    set.findAttached(blocks, { includeDrafts: true }).map((item) => [getBoundaryKey(item), item.annotation]),
  );

  return sources.flatMap(({ files: source }) => {
    const sourceSet = loadSource(source);
    const isSameDocument = source.documentPath !== undefined && source.documentPath === target.documentPath;
    const isOrphaned = isSameDocument || !source.hasDocument();
    const matches = sourceSet.annotations.toReversed().flatMap((annotation) => {
      const match = annotation.isDetached ? undefined : realigner.findEdus(annotation);
      // A correction that was rewritten in a renamed document is copied as a stale one.
      const isStale = () =>
        isNew && isOrphaned && isConfirmedAnnotation(annotation) && realigner.hasPassage(annotation);
      if (!match && !isStale()) return [];
      // A successor that was renamed in turn is a source itself, and a more recent one.
      const isContinued = registry
        .findSuccessors(annotation, source)
        .some(({ files, kind }) => files.path === target.path || (kind === 'move' && !files.hasDocument()));
      return isContinued ? [] : { annotation, match };
    });
    if (!matches.some(({ annotation }) => annotation.marking)) return [];

    const sourceBlocks =
      (isOrphaned ? undefined : readDocumentBlocks(source.documentPath, source.readMarkup())) ?? [];
    const sourceRealigner = new Realigner(new DocumentWords(sourceBlocks));
    const isInSource = (annotation: Annotation) =>
      sourceBlocks.length > 0 && !!sourceRealigner.findEdus(annotation);
    const isSavedCopy = isNew && areVersions(sourceBlocks, blocks);
    /** Whether the document was renamed to `source` and back, so that `source` has the newer version. */
    const isSuperseded = (occupant: Annotation) =>
      isOrphaned &&
      registry
        .findSuccessors(occupant, target)
        .some(({ files, kind }) => kind === 'move' && files.path === source.path);
    const copies = new Map<Annotation, Annotation>();
    for (const { annotation, match } of matches) {
      if (!isSavedCopy && isInSource(annotation)) continue;
      const copy = { ...annotation };
      if (match && annotation.marking) {
        const occupant = occupants.get(getBoundaryKey(match));
        if (occupant && !(ownAnnotations.has(occupant) && isSuperseded(occupant))) continue;
        if (occupant) occupant.marking = undefined;
        occupants.set(getBoundaryKey(match), copy);
      }
      copies.set(annotation, copy);
      set.annotations.push(copy);
      if (match) set.tracker.track(copy, blocks, match);
    }
    if (copies.size === 0) return [];
    if (set.history.length === 0) {
      set.history = mapHistory(sourceSet.history, (annotation) => copies.get(annotation)).filter(
        ({ changes }) => changes.length > 0,
      );
    }
    const corrections = sourceSet.annotations.filter(isConfirmedAnnotation);
    return {
      source,
      copiedCount: corrections.filter((annotation) => copies.has(annotation)).length,
      remainingCount: corrections.filter((annotation) => !copies.has(annotation) && !isInSource(annotation))
        .length,
      hashes: new Map(
        copies
          .keys()
          .map(
            (annotation) =>
              [hashAnnotation(annotation), isInSource(annotation) ? 'duplicate' : 'move'] as const,
          ),
      ),
    };
  });
}

function areVersions(first: readonly ProseBlock[], second: readonly ProseBlock[]): boolean {
  const [a, b] = [first, second].map((blocks) => SentenceIndex.of(blocks));
  const sharedCount = sum(a.byKey, ([key, { length }]) => Math.min(length, b.byKey.get(key)?.length ?? 0));
  return sharedCount > MIN_SHARED_FRACTION * Math.max(a.sentences.length, b.sentences.length);
}
