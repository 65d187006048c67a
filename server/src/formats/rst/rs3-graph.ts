// The segments and groups of an .rs3 file as a graph whose nodes keep their XML elements.
import type { XmlElement } from '@rgrove/parse-xml';
import { group } from 'd3-array';
import { FormatError } from '../format-error';
import { createElementError, findElements, getAttribute, readXml } from '../xml';
import { type BinarizedTrees, binarizeTrees, findUnreachableNode, type NaryNode } from './nary-tree';
import { readDeclarations, readRelation, type RelationDeclarations, selectNuclei } from './rs3-nuclei';

export interface Rs3Node extends NaryNode {
  readonly id: string;
  readonly element: XmlElement;
  readonly children: Rs3Node[];
}

export interface Rs3Graph extends BinarizedTrees<Rs3Node> {
  readonly xml: string;
  readonly root: XmlElement;
  readonly declarations: RelationDeclarations;
  /** The segments in text order, so that an EDU's index is that of its node, and then the groups. */
  readonly nodes: readonly Rs3Node[];
  readonly segments: readonly XmlElement[];
  readonly trees: readonly Rs3Node[];
}

export function readRs3Graph(xml: string): Rs3Graph {
  const root = readXml(xml);
  const segments = findElements(root, 'segment').filter((segment) => segment.text.trim());
  if (segments.length === 0) throw new FormatError('expected at least one <segment> with text');
  const graph = readTrees(xml, root, segments);
  return { xml, root, segments, ...graph, ...binarizeTrees(graph.trees) };
}

function readTrees(
  xml: string,
  root: XmlElement,
  segments: readonly XmlElement[],
): Pick<Rs3Graph, 'nodes' | 'trees' | 'declarations'> {
  // RSTTool sometimes saves a group twice.
  const groups = new Map(findElements(root, 'group').map((node) => [JSON.stringify(node.attributes), node]));
  const nodeElements = [...segments, ...groups.values()];
  const byId = new Map<string | undefined, XmlElement>();
  for (const element of nodeElements) {
    const id = getAttribute(element, 'id');
    if (id === undefined || byId.has(id)) {
      throw createElementError(
        xml,
        element,
        `<${element.name}> has ${id === undefined ? 'no id' : `the duplicate id "${id}"`}`,
      );
    }
    byId.set(id, element);
  }
  const getParent = (element: XmlElement) => byId.get(getAttribute(element, 'parent'));
  const declarations = readDeclarations(root);
  const nodes = nodeElements.map((element, index) => ({
    element,
    id: getAttribute(element, 'id') ?? '',
    eduIndex: index < segments.length ? index : undefined,
    isNucleus: false,
    relation: readRelation(element, getParent(element), declarations),
    children: [] as Rs3Node[],
  }));
  const byParent = group(nodes, ({ element }) => getParent(element));
  for (const [parent, children] of byParent) {
    for (const nucleus of selectNuclei(children, parent, declarations)) nucleus.isNucleus = true;
  }
  for (const node of nodes) node.children = byParent.get(node.element) ?? [];
  const trees = byParent.get(undefined) ?? [];
  const cyclicNode = findUnreachableNode(nodes, trees);
  if (cyclicNode) throw createElementError(xml, cyclicNode.element, 'cycle in the parent attributes');
  return { nodes, trees, declarations };
}
