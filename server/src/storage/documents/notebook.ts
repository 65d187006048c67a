import * as z from 'zod';
import { InputError } from '../../errors/input-error';

/** The fields of nbformat 4 that hold the text. */
const NOTEBOOK_SCHEMA = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
});

/** Returns the Markdown cells of a Jupyter notebook, separated by blank lines. */
export function extractMarkdownCells(json: string): string {
  try {
    return NOTEBOOK_SCHEMA.parse(JSON.parse(json))
      .cells.filter((cell) => cell.cell_type === 'markdown')
      .map(({ source }) => [source].flat().join(''))
      .join('\n\n');
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? `invalid \`${error.issues[0].path.join('.')}\``
        : (error as Error).message;
    throw new InputError(`expected a Jupyter notebook of format 4: ${cause}`);
  }
}
