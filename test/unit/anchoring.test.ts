// Random editing sessions, checked against an oracle that knows the identity of every word.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planEdits } from '../../server/src/annotations/editing';
import type { DocumentAnalysis } from '../../server/src/discourse/document-analysis';
import { AnnotationFiles } from '../../server/src/storage/annotations/annotation-files';
import { CopyRegistry } from '../../server/src/storage/annotations/copy-registry';
import { DocumentAnnotations } from '../../server/src/storage/annotations/document-annotations';
import { copyFromSimilarDocuments } from '../../server/src/storage/annotations/similar-documents';
import { WorkspaceStorage } from '../../server/src/storage/workspace-storage';
import { parsePlainText } from '../../server/src/text/plain-text';
import { findIndexAtOffset } from '../../server/src/text/range';
import { createTempDirectory } from '../support/command';
import { getPropertyTestOptions } from '../support/property-test-options';

const FUNCTION_WORDS = 'the a of to in and it was we they that because but when for on'.split(' ');
const CONTENT_WORDS = range(400).map(
  (index) =>
    `${'bdfgklmnprstvz'[index % 14]}o${index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[+digit])}`,
);
const STEP_COUNT = 30;

/** `text` includes the white space before it. Tokens are compared by identity. */
interface Token {
  readonly text: string;
  /** Shared by a token and its copies. */
  origin?: object;
}
const isWord = ({ text }: Token) => /\w/.test(text);
const isBreak = ({ text }: Token) => text === '\n\n';
const joinTokens = (tokens: readonly Token[]) => tokens.map(({ text }) => text).join('');

class EditingSession {
  tokens: Token[] = [];
  originalTokens = new Set<Token>();
  readonly corrections: { name: string; left: Token[]; right: Token[] }[] = [];
  private readonly edus: Token[][] = [];
  private readonly directory = createTempDirectory({});
  private readonly home = new WorkspaceStorage(this.directory);
  private path = join(this.directory, '0.txt');
  private annotations = this.createAnnotations();
  private blocks = parsePlainText('');
  private isOpen = true;

  constructor(private readonly random: (limit: number) => number) {}

  async start(): Promise<void> {
    for (let count = 3 + this.random(5); count > 0; count--) {
      const sentences = range(1 + this.random(3)).flatMap(() => this.createSentence());
      this.edus.push(...sentences);
      this.tokens.push(...sentences.flat(), { text: '\n\n' });
    }
    this.readBlocks();
    for (let count = this.random(3); count > 0; count--) this.copyParagraph();
    this.originalTokens = new Set(this.tokens);
    for (const eduIndex of new Set(range(5).map(() => 1 + this.random(this.edus.length - 1)))) {
      await this.correct(eduIndex);
    }
    await this.save();
  }

  /** Returns whether the document was edited while closed. */
  async step(): Promise<boolean> {
    const choice = this.random(20);
    if (choice < 14) this.edit();
    else if (choice < 15) this.moveParagraph();
    else if (choice < 17) await this.save();
    else await this.reopen();
    return choice >= 17;
  }

  /** Returns the token at which each correction shows. */
  findCorrections(): Map<string | undefined, Token> {
    const offsets = this.getOffsets();
    const constraintsByBlock = this.annotations.load().set.getConstraints(this.blocks);
    return new Map(
      [...constraintsByBlock].flatMap(([block, constraints]) =>
        constraints.map(
          ({ label, start }) =>
            [label?.relation, this.tokens[findIndexAtOffset(offsets, block.start + start)]] as const,
        ),
      ),
    );
  }

  countStale(): number {
    return this.annotations.load().set.findStale(this.blocks).length;
  }

  private createAnnotations(): DocumentAnnotations {
    return new DocumentAnnotations(
      new AnnotationFiles(
        this.home,
        this.home.annotations.getAnnotationPath({ scheme: 'file', path: this.path }),
      ),
    );
  }

  private createWords(count: number): Token[] {
    return range(count).map(() => {
      const words = this.random(5) < 2 ? FUNCTION_WORDS : CONTENT_WORDS;
      return { text: ` ${words[this.random(words.length)]}` };
    });
  }

  /** Returns its EDUs. */
  private createSentence(): Token[][] {
    const edus = range(1 + this.random(3)).map(() => this.createWords(4 + this.random(8)));
    edus.forEach((edu, index) => {
      if (index === edus.length - 1) edu.push({ text: '.' });
      else if (this.random(2)) edu.push({ text: ',' });
    });
    return edus;
  }

  private getOffsets(): { start: number }[] {
    let end = 0;
    return this.tokens.map(({ text }) => ({ start: (end += text.length) - text.length }));
  }

  private readBlocks(): void {
    this.blocks = parsePlainText(joinTokens(this.tokens));
  }

  private async correct(eduIndex: number): Promise<void> {
    const { blocks, tokens, edus } = this;
    const offsets = this.getOffsets();
    const locateEdu = (index: number) => {
      const start = offsets[tokens.indexOf(edus[index][0])].start + 1;
      const blockIndex = findIndexAtOffset(blocks, start);
      const offset = start - blocks[blockIndex].start;
      return { blockIndex, range: { start: offset, end: offset + joinTokens(edus[index]).length - 1 } };
    };
    const name = `r${eduIndex}`;
    const analysis = { locateEdu } as unknown as DocumentAnalysis;
    const target = {
      blocks,
      analysis,
      eduIndex,
      offset: locateEdu(eduIndex).range.start,
      context: [eduIndex - 1, eduIndex] as const,
    };
    const change = () => ({ mark: '!', label: { nuclearity: 'NS', relation: name } }) as const;
    await this.annotations.update(
      () => blocks,
      (set) => set.commit(planEdits(set, blocks, [{ target, change }]), 'test'),
    );
    this.corrections.push({
      name,
      left: edus[eduIndex - 1].filter(isWord),
      right: edus[eduIndex].filter(isWord),
    });
  }

  /** An open document reports the edit, as keystrokes or all at once. */
  private splice(index: number, count: number, inserted: readonly Token[]): void {
    const start = joinTokens(this.tokens.slice(0, index)).length;
    const removedText = joinTokens(this.tokens.splice(index, count, ...inserted));
    const text = joinTokens(inserted);
    this.readBlocks();
    if (!this.isOpen) return;
    if (inserted.some(isBreak) || this.random(2)) this.annotations.applyEdit({ start, removedText, text });
    else {
      this.annotations.applyEdit({ start, removedText, text: '' });
      text
        .split('')
        .forEach((key, step) =>
          this.annotations.applyEdit({ start: start + step, removedText: '', text: key }),
        );
    }
    this.findCorrections();
  }

  private pickIndex(predicate: (token: Token, index: number) => boolean): number {
    const indexes = [...this.tokens.keys()].filter((index) => predicate(this.tokens[index], index));
    return indexes[this.random(indexes.length)];
  }

  private pickParagraph(): [start: number, end: number] {
    const last = this.pickIndex(isBreak);
    return [this.tokens.slice(0, last).findLastIndex(isBreak) + 1, last + 1];
  }

  private copyParagraph(): void {
    const [start, end] = this.pickParagraph();
    const [index] = this.pickParagraph();
    // Nothing tells a paragraph from a copy that was put next to it while the document was closed.
    if (!this.isOpen && (index === start || index === end)) return;
    this.splice(
      index,
      0,
      this.tokens.slice(start, end).map((token) => ({ text: token.text, origin: (token.origin ??= {}) })),
    );
  }

  private moveParagraph(): void {
    const [start, end] = this.pickParagraph();
    const moved = this.tokens.slice(start, end);
    if (moved.length === this.tokens.length) return;
    this.splice(start, end - start, []);
    this.splice(this.pickParagraph()[0], 0, moved);
  }

  /** Half of the edits of words are in a corrected EDU. */
  private edit(): void {
    const corrected = new Set(
      this.corrections
        .flatMap(({ left, right }) => [...left, ...right])
        .filter((token) => this.tokens.includes(token)),
    );
    const targetsCorrection = corrected.size > 0 && this.random(2) === 0;
    const index = this.pickIndex((token) => isWord(token) && (!targetsCorrection || corrected.has(token)));
    const sentenceEnd = this.pickIndex(({ text }) => /[.!]/.test(text));
    const choice = this.random(16);
    if (choice < 4) this.splice(index + this.random(2), 0, this.createWords(1 + this.random(2)));
    else if (choice < 7) this.splice(index, 1, this.createWords(1));
    else if (choice < 9) this.splice(index, 1, isWord(this.tokens[index + 1]) ? [] : this.createWords(1));
    else if (choice < 10) this.splice(index + 1, 0, isWord(this.tokens[index + 1]) ? [{ text: ',' }] : []);
    else if (choice < 11) this.splice(sentenceEnd, 1, [{ text: '!' }]);
    else if (choice < 12) this.splice(sentenceEnd + 1, 0, this.createSentence().flat());
    else if (choice < 13) {
      this.splice(sentenceEnd + 1, 0, isWord(this.tokens[sentenceEnd + 1]) ? [{ text: '\n\n' }] : []);
    } else if (choice < 14) this.copyParagraph();
    else if (choice < 15) {
      const count = this.tokens.slice(index).findIndex((token) => !isWord(token));
      this.splice(index, count, this.createWords(count));
    } else {
      const [start, end] = this.pickParagraph();
      if (this.tokens.filter(isBreak).length > 2) this.splice(start, end - start, []);
    }
  }

  private async save(): Promise<void> {
    writeFileSync(this.path, joinTokens(this.tokens));
    await this.annotations.update(() => this.blocks);
  }

  /** Closes the document, edits it by other means, perhaps renames it, and opens it again. */
  private async reopen(): Promise<void> {
    await this.save();
    this.isOpen = false;
    for (let count = this.random(4); count > 0; count--) this.edit();
    writeFileSync(this.path, joinTokens(this.tokens));
    const renameKind = (['none', 'editor', 'shell'] as const)[this.random(3)];
    const oldFiles = this.annotations.files;
    if (renameKind !== 'none') renameSync(this.path, (this.path = this.path.replace('.txt', '0.txt')));
    this.annotations = this.createAnnotations();
    const { files } = this.annotations;
    if (renameKind === 'editor') {
      oldFiles.moveTo(files);
      new CopyRegistry(this.home).recordRename(oldFiles, files);
    }
    if (renameKind === 'shell') {
      this.hasOrphans = true;
      for (const { hashes } of copyFromSimilarDocuments(files, this.annotations.load().set, this.blocks, [
        this.home,
      ])) {
        this.annotations.notePendingCopies(hashes);
      }
    }
    this.isOpen = true;
    this.findCorrections();
  }

  /** Stale corrections whose passage is gone then stay under the old name. */
  hasOrphans = false;
}

test(
  'corrections stay anchored through edits, copies, renames and reloads',
  { timeout: 600_000 },
  async () => {
    const counts = { checked: 0, misplaced: 0, ambiguous: 0, expected: 0, retained: 0, lost: 0 };
    const { numRuns, seed } = getPropertyTestOptions(60);
    for (const numbers of await fc.sample(fc.noBias(fc.iterator(fc.nat(), { minLength: Infinity })), {
      numRuns,
      seed,
    })) {
      const session = new EditingSession((limit) => (numbers.next().value as number) % limit);
      const ambiguous = new Set<string>();
      await session.start();
      for (let step = 0; step < STEP_COUNT; step++) {
        const wasClosed = await session.step();
        const { tokens } = session;
        const found = session.findCorrections();
        if (!session.hasOrphans) {
          counts.lost += session.corrections.length - found.size - session.countStale();
        }
        for (const { name, left, right } of session.corrections) {
          if (ambiguous.has(name)) continue;
          const [leftIndexes, rightIndexes] = [left, right].map((edu) =>
            edu.map((token) => tokens.indexOf(token)).filter((index) => index >= 0),
          );
          const [gapStart, gapEnd] = [leftIndexes.at(-1) ?? Infinity, rightIndexes.at(0) ?? -1];
          const token = found.get(name);
          counts.checked++;
          // The boundary may move to words that were inserted directly before the right EDU.
          const skipped = token ? tokens.slice(tokens.indexOf(token), gapEnd) : [];
          const isOnOriginalWord = skipped.some((other) => session.originalTokens.has(other));
          const isMisplaced =
            token && (tokens.indexOf(token) > gapEnd || isOnOriginalWord || skipped.some(isBreak));
          // Without the edits, the text does not always say which of two copies is the original.
          const isOnCopy = () =>
            tokens
              .slice(tokens.indexOf(token ?? tokens[0]))
              .slice(0, 4)
              .some(({ origin }) => origin && right.some((word) => word.origin === origin));
          if (isMisplaced && wasClosed && isOnCopy()) {
            ambiguous.add(name);
            counts.ambiguous++;
            continue;
          }
          if (isMisplaced) counts.misplaced++;
          const isAdjacent = gapStart < gapEnd && tokens.slice(gapStart, gapEnd).filter(isBreak).length <= 1;
          if (
            !isAdjacent ||
            leftIndexes.length < 0.75 * left.length ||
            rightIndexes.length < 0.75 * right.length
          ) {
            continue;
          }
          counts.expected++;
          if (token) counts.retained++;
        }
      }
    }
    // The figures in docs/evaluation.md are these, with 300 runs.
    console.info(counts);
    expect(counts).toMatchObject({ misplaced: 0, lost: 0 });
    expect(counts.retained / counts.expected).toBeGreaterThanOrEqual(0.99);
  },
);
