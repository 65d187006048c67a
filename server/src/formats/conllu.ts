import type { Range } from '../text/range';
import { FormatError } from './format-error';
import { isDataLine, type NumberedLine, splitNumberedLines } from './lines';
import { readRows, throwRowError } from './row-errors';

/**
 * The words of a multiword token that cannot be split, such as Portuguese "do", share its range. A word with a blank
 * form, such as a byte-order mark, has an empty range.
 */
export interface TreebankWord extends Range {
  readonly line: number;
  readonly lemma: string;
  readonly upos: string;
  readonly xpos: string;
  readonly features: string;
  /** The index of its head in the sentence: -1 for the root, NaN if the file gives none. */
  readonly head: number;
  readonly deprel: string;
  /** The MISC column. */
  readonly misc: string;
  /** The row of the multiword token that contains the word. The words follow that row. */
  readonly multiwordRow?: { readonly line: number; readonly misc: string; readonly firstWordLine: number };
}

/** A document of a CoNLL-U or DISRPT `.tok` file. Its text is rebuilt with the original spacing, where known. */
export interface TreebankDocument {
  readonly name: string | undefined;
  readonly text: string;
  /** The file has no `SpaceAfter=No` and no `# newpar`. */
  readonly tokenised: boolean;
  readonly sentences: readonly (readonly TreebankWord[])[];
  /** Its lines in the file, without damaged rows. */
  readonly lines: readonly string[];
}

const COLUMN_COUNT = 10;
const WORD_ID_PATTERN = /^\d+(?:[-.]\d+)?$/;

/** DISRPT has rows that lack a column, and its scorers then read the last one as MISC. */
export function getMiscIndex(cells: readonly string[]): number {
  return Math.min(COLUMN_COUNT, cells.length) - 1;
}

/** Returns the MISC column, joined with any extra columns. */
export function getMisc(cells: readonly string[]): string {
  return cells
    .slice(getMiscIndex(cells))
    .flatMap((cell) => cell.trim() || [])
    .join('|');
}

export function readConllu(content: string, onRowError = throwRowError): TreebankDocument[] {
  const lines = splitNumberedLines(content.replace(/\r?\n$/, ''));
  const validRows = new Set(readRows(lines.filter(isDataLine), validateRow, onRowError));
  const documents = [new DocumentBuilder()];
  for (const line of lines) {
    if (isDataLine(line) && !validRows.has(line)) continue;
    const text = line.text.trim();
    const newDocMatch = /^#\s*newdoc(?:[ _]id\s*=\s*(.*))?$/.exec(text);
    if (newDocMatch && documents[documents.length - 1].hasWords) documents.push(new DocumentBuilder());
    const document = documents[documents.length - 1];
    document.lines.push(line.text);
    if (newDocMatch) document.name = newDocMatch.at(1);
    else if (text === '') document.endSentence();
    else if (/^#\s*newpar(?:\s|$)/.test(text)) document.startParagraph();
    else if (isDataLine(line)) document.addRow(line);
  }
  return documents.filter(({ hasWords }) => hasWords).map((document) => document.build());
}

function validateRow(line: NumberedLine): NumberedLine {
  const cells = line.text.split('\t');
  if (cells.length >= COLUMN_COUNT - 1 && WORD_ID_PATTERN.test(cells[0].trim())) return line;
  throw new FormatError(
    `expected ${COLUMN_COUNT} tab-separated columns, starting with a token ID and a form`,
    line.number,
  );
}

interface MultiwordToken {
  readonly line: number;
  readonly misc: string;
  readonly lastId: number;
  readonly form: string;
  readonly range: Range;
  readonly forms: string[];
  firstWordLine?: number;
}

class DocumentBuilder {
  name: string | undefined;
  readonly lines: string[] = [];
  private text = '';
  private separator = '';
  private tokenised = true;
  private readonly sentences: TreebankWord[][] = [[]];
  /** The multiword token whose words are being read, such as "don't". */
  private multiwordToken: MultiwordToken | undefined;

  get hasWords(): boolean {
    return this.text !== '';
  }

  endSentence(): void {
    this.multiwordToken = undefined;
    if (this.sentences[this.sentences.length - 1].length > 0) this.sentences.push([]);
  }

  startParagraph(): void {
    this.tokenised = false;
    if (this.text) this.separator = '\n\n';
  }

  addRow({ number, text }: NumberedLine): void {
    const cells = text.split('\t').map((cell) => cell.trim());
    const [id, form, lemma, upos, xpos, features, head, deprel] = cells;
    const misc = getMisc(cells);
    if (id.includes('.')) return;
    if (id.includes('-')) {
      const range = this.appendForm(form, misc);
      this.multiwordToken = { line: number, misc, lastId: Number(id.split('-')[1]), form, range, forms: [] };
      return;
    }
    // The token's last word may have been a damaged row.
    if (this.multiwordToken && Number(id) > this.multiwordToken.lastId) this.multiwordToken = undefined;
    const token = this.multiwordToken;
    const range = token?.range ?? this.appendForm(form, misc);
    const sentence = this.sentences[this.sentences.length - 1];
    sentence.push({
      ...range,
      line: number,
      lemma,
      upos,
      xpos,
      features,
      head: Number(head) - 1,
      deprel,
      misc,
      ...(token && {
        multiwordRow: { line: token.line, misc: token.misc, firstWordLine: (token.firstWordLine ??= number) },
      }),
    });
    token?.forms.push(form);
    if (token?.lastId === Number(id)) {
      splitMultiwordToken(sentence, token.form, token.forms);
      this.multiwordToken = undefined;
    }
  }

  private appendForm(form: string, misc: string): Range {
    if (!form) return { start: this.text.length, end: this.text.length };
    const start = this.text.length + this.separator.length;
    this.text += this.separator + form;
    this.separator = misc.includes('SpaceAfter=No') ? '' : ' ';
    if (!this.separator) this.tokenised = false;
    return { start, end: this.text.length };
  }

  build(): TreebankDocument {
    const { name, text, tokenised, lines } = this;
    return {
      name,
      text,
      tokenised,
      lines,
      sentences: this.sentences.filter((sentence) => sentence.length > 0),
    };
  }
}

/** Assigns the last words of `sentence` their subranges of a multiword token, as in "do|n't" and "fala|-se". */
function splitMultiwordToken(sentence: TreebankWord[], tokenForm: string, forms: readonly string[]): void {
  const parts = forms.join('') === tokenForm ? forms : tokenForm.split(/(?=-)/);
  if (parts.length !== forms.length) return;
  const firstIndex = sentence.length - parts.length;
  let { start } = sentence[firstIndex];
  parts.forEach((part, partIndex) => {
    sentence[firstIndex + partIndex] = {
      ...sentence[firstIndex + partIndex],
      start,
      end: (start += part.length),
    };
  });
}
