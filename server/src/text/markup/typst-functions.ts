// The functions of Typst's standard library and common packages, classified by their effect on the prose.

import { createWordSet } from '../word-set';

/** Functions that produce a block without prose. */
export const SKIPPED_FUNCTIONS = createWordSet(`
  figure table grid stack image bibliography outline title math.equation line polygon curve circle ellipse
  place lorem pagebreak colbreak parbreak tablex tblr sourcecode codly-init canvas cetz.canvas diagram
  fletcher.diagram pseudocode pseudocode-list algo algorithm subpar.grid`);

/** Functions that produce nothing in the running text. */
export const OUT_OF_FLOW_FUNCTIONS = createWordSet(`
  footnote cite label metadata hide counter state todo sidenote margin-note index assert`);

export const SPACING_FUNCTIONS = createWordSet('h v linebreak');

/** Functions whose content is a block of its own. */
export const BLOCK_FUNCTIONS = createWordSet(`
  block align pad columns rect par page list enum terms list.item enum.item heading`);

/** Functions whose content continues the sentence, even if it starts on a new line. */
export const INLINE_FUNCTIONS = createWordSet(`
  emph strong text underline overline strike highlight smallcaps sub super upper lower link box`);

export const STATEMENT_KEYWORDS = createWordSet('let set show import include return');
export const CONTROL_KEYWORDS = createWordSet('if for while');
