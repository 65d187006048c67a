import { escapeXml, formatXmlAttributes } from '../formats/xml';
import type { SignalMark } from './model';

/** Returns the XML content of each line of an EDU, with a `<tspan>` around the words of signals. */
export function renderSignalWords(lines: readonly string[], marks: readonly SignalMark[] = []): string[] {
  if (marks.length === 0) return lines.map(escapeXml);
  let characterCount = 0;
  return lines.map((line) => {
    const runs: { attributes: string; text: string }[] = [];
    for (const character of line) {
      const isSpace = !character.trim();
      // A space is marked only between two characters of one signal.
      const covering = marks.filter(
        ({ start, end }) => start + +isSpace <= characterCount && characterCount < end,
      );
      if (!isSpace) characterCount += character.length;
      const attributes =
        covering.length > 0
          ? formatXmlAttributes({
              class: covering.some(({ isConnective }) => isConnective) ? 'signal connective' : 'signal',
              'data-signals': [...new Set(covering.map(({ signalKey }) => signalKey))].join(' '),
            })
          : '';
      const run = runs.at(-1);
      if (run?.attributes === attributes) run.text += character;
      else runs.push({ attributes, text: character });
    }
    return runs
      .map(({ attributes, text }) =>
        attributes ? `<tspan${attributes}>${escapeXml(text)}</tspan>` : escapeXml(text),
      )
      .join('');
  });
}
