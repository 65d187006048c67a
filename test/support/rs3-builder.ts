/**
 * Builds an `.rs3` file. `header` lists `name:type` declarations, without a type for a schema element. A node is
 * `id parent relation: text` for a segment or `id parent relation type` for a group, with `-` for no parent.
 */
export function createRs3(header: string, nodes: readonly string[], trailingXml = ''): string {
  const declarations = header.split(' ').map((declaration) => {
    const [name, type] = declaration.split(':');
    return type ? `<rel name="${name}" type="${type}"/>` : `<rel name="${name}"/>`;
  });
  const elements = nodes.map((node) => {
    const [fields, text] = node.split(': ');
    const [id, parent, relation, type] = fields.split(' ');
    const attributes = parent === '-' ? `id="${id}"` : `id="${id}" parent="${parent}" relname="${relation}"`;
    return type ? `<group ${attributes} type="${type}"/>` : `<segment ${attributes}>${text}</segment>`;
  });
  return `<rst><header><relations>${declarations.join('')}</relations></header><body>${elements.join('')}${trailingXml}</body></rst>`;
}
