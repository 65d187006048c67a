import { escapeMarkdown } from '../../formats/markdown';

/** Each function accepts arbitrary text and escapes it. */
export interface HoverFormatter {
  readonly text: (text: string) => string;
  readonly bold: (text: string) => string;
  readonly italic: (text: string) => string;
  readonly lineBreak: string;
}

export const MARKDOWN_FORMATTER: HoverFormatter = {
  text: escapeMarkdown,
  bold: (text) => `**${escapeMarkdown(text)}**`,
  italic: (text) => `*${escapeMarkdown(text)}*`,
  lineBreak: '  \n',
};

export const PLAIN_TEXT_FORMATTER: HoverFormatter = {
  text: String,
  bold: String,
  italic: String,
  lineBreak: '\n',
};
