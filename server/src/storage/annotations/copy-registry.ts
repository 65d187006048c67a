import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { Annotation } from '../../annotations/annotation';
import { writeFileAtomic } from '../files/atomic-write';
import { readJsonFile } from '../files/json';
import type { WorkspaceStorage } from '../workspace-storage';
import { AnnotationFiles } from './annotation-files';

/** `annotation` must be as it was loaded. */
export function hashAnnotation({ anchor, marking }: Annotation): string {
  const fields = [anchor.left, anchor.right, marking?.mark, marking?.label, marking?.senses];
  return createHash('sha256').update(JSON.stringify(fields)).digest('base64url').slice(0, 16);
}

/** `move` if the original's document no longer has the annotated text, `duplicate` if it does, as after Save As. */
export type CopyKind = 'move' | 'duplicate';

/** `name` is the path of an annotation file, relative to the annotations directory. */
interface CopyRecord {
  readonly name: string;
  readonly kind: CopyKind;
}

/**
 * Records which documents continue an annotation that was copied to them. The original is left untouched, so this
 * record keeps it from being copied back over a withdrawal, or trained on beside its successor.
 */
export class CopyRegistry {
  private readonly path: string;
  /** By the hash of the original, the oldest copy first. */
  private readonly records: Map<string, readonly CopyRecord[]>;

  /** Each annotator has a registry. */
  constructor(
    private readonly storage: WorkspaceStorage,
    private readonly owner = storage.annotations,
  ) {
    this.path = join(owner.localDirectory, 'copies.json');
    this.records = new Map(
      existsSync(this.path) ? Object.entries(readJsonFile(this.path) as Record<string, CopyRecord[]>) : [],
    );
  }

  /** Returns the documents that got a copy of `annotation` later than `owner` did. */
  findSuccessors(
    annotation: Annotation,
    owner: AnnotationFiles,
  ): { files: AnnotationFiles; kind: CopyKind }[] {
    const records = this.records.size > 0 ? this.records.get(hashAnnotation(annotation)) : undefined;
    if (!records) return [];
    const ownerName = this.getName(owner);
    return records
      .slice(records.findLastIndex(({ name }) => name === ownerName) + 1)
      .map(({ name, kind }) => ({
        files: new AnnotationFiles(this.storage, resolve(this.owner.directory, name)),
        kind,
      }));
  }

  recordCopies(hashes: ReadonlyMap<string, CopyKind>, successor: AnnotationFiles): void {
    if (hashes.size === 0) return;
    const name = this.getName(successor);
    for (const [hash, kind] of hashes) {
      const otherRecords = this.records.get(hash)?.filter((record) => record.name !== name) ?? [];
      this.records.set(hash, [...otherRecords, { name, kind }]);
    }
    this.writeRecords();
  }

  recordRename(from: AnnotationFiles, to: AnnotationFiles): void {
    const [oldName, name] = [this.getName(from), this.getName(to)];
    const affected = [...this.records].filter(([, records]) =>
      records.some((record) => record.name === oldName),
    );
    for (const [hash, records] of affected) {
      this.records.set(
        hash,
        records.map((record) => (record.name === oldName ? { ...record, name } : record)),
      );
    }
    if (affected.length > 0) this.writeRecords();
  }

  private writeRecords(): void {
    writeFileAtomic(this.path, `${JSON.stringify(Object.fromEntries(this.records))}\n`);
  }

  private getName({ path }: AnnotationFiles): string {
    return relative(this.owner.directory, path);
  }
}
