// The directives and roles of Docutils, Sphinx and common extensions that contain prose.

import { createWordSet } from '../word-set';

/** Directives without an argument, whose content may start on the directive's own line. */
const ADMONITIONS = createWordSet(`
  attention caution danger error hint important note tip warning seealso todo epigraph highlights pull-quote
  compound`);

/** Directives whose first word is a version, followed by content. */
const VERSION_NOTES = createWordSet(`
  versionadded versionchanged versionremoved deprecated version-added version-changed version-removed
  version-deprecated`);

/** Directives whose content follows an argument, such as a title or a signature. */
const CONTAINERS = createWordSet(`
  admonition topic sidebar container class rst-class cssclass only ifconfig glossary hlist describe object
  option cmdoption envvar confval module function method classmethod staticmethod attribute property data
  exception decorator tabs tab tab-set tab-item group-tab dropdown collapse card grid grid-item grid-item-card`);

export type DirectiveKind = 'admonition' | 'versionNote' | 'container' | 'skipped';

/** An unknown directive is skipped, since most extensions take code or data. */
export function getDirectiveKind(name: string): DirectiveKind {
  if (ADMONITIONS.has(name)) return 'admonition';
  if (VERSION_NOTES.has(name)) return 'versionNote';
  return CONTAINERS.has(name) || /^(?:py|c|cpp|js|rst|std|http):/.test(name) ? 'container' : 'skipped';
}

/** Roles whose content is running text. */
export const TEXT_ROLES = createWordSet(`
  emphasis strong subscript sub superscript sup title-reference title t abbr abbreviation acronym dfn term index`);

/** Roles whose explicit title, as in `title <target>`, is running text. */
export const LINK_ROLES = createWordSet('ref doc term any download index');

/** The parenthetical citations of `sphinxcontrib-bibtex`. */
export const CITATION_ROLE = /^(?:foot)?cite(?::(?:al)?ps?)?$/;
