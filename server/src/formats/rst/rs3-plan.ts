// Decides which groups and links express a tree in an .rs3 file.
import { type Constituent, getFirstNucleus, isMultinuclear } from './constituents';
import { SPAN_RELATION } from './nary-tree';

export interface PlannedNode {
  /** A wrapper has the constituent of the node that it wraps. */
  readonly constituent: Constituent;
  /** `kept` is a node of an existing file, with all its descendants. */
  readonly type: 'segment' | 'span' | 'multinuc' | 'kept';
  readonly link: { readonly parent: PlannedNode; readonly relname: string } | undefined;
}

export interface PlanOptions {
  /** Whether the header declares `relation` as multinuclear. */
  readonly isDeclaredMultinuclear: (relation: string) => boolean;
  /** Describes the existing node that expresses `constituent`, if there is one. */
  readonly describeKeptNode?: (
    constituent: Constituent,
  ) => { hasSatellites: boolean; hadSpanGroup: boolean } | undefined;
}

/** Returns the nodes, each after its parent. `satelliteRelations` are those of the satellites of `root` itself. */
export function planRs3Nodes(
  root: Constituent,
  { isDeclaredMultinuclear, describeKeptNode }: PlanOptions,
  satelliteRelations: readonly string[] = [],
): PlannedNode[] {
  const nodes: PlannedNode[] = [];
  const pending: PlannedNode[] = [];

  /** Returns the node to which satellites with `relations` attach. */
  function addNode(constituent: Constituent, link: PlannedNode['link'], relations: readonly string[] = []) {
    const kept = describeKeptNode?.(constituent);
    const hasMembers = isMultinuclear(constituent);
    // Without a wrapper, a satellite could be read as a member, or as attached before the node's own satellites.
    const needsWrapper =
      (hasMembers && relations.some(isDeclaredMultinuclear)) ||
      (kept?.hasSatellites && (kept.hadSpanGroup || relations.length > 0));
    const wrapper: PlannedNode | undefined = needsWrapper ? { constituent, type: 'span', link } : undefined;
    const groupType = hasMembers ? 'multinuc' : 'span';
    const node: PlannedNode = {
      constituent,
      type: kept ? 'kept' : constituent.children.length === 0 ? 'segment' : groupType,
      link: wrapper ? { parent: wrapper, relname: SPAN_RELATION } : link,
    };
    nodes.push(...(wrapper ? [wrapper, node] : [node]));
    if (node.type === groupType) pending.push(node);
    return wrapper ?? node;
  }

  addNode(root, undefined, satelliteRelations);
  for (const parent of pending) {
    const { children } = parent.constituent;
    const satellite = children.find(({ isNucleus }) => !isNucleus);
    if (satellite) {
      const relname = satellite.relation;
      const nucleus = addNode(getFirstNucleus({ children }), { parent, relname: SPAN_RELATION }, [relname]);
      addNode(satellite, { parent: nucleus, relname });
    } else for (const member of children) addNode(member, { parent, relname: member.relation });
  }
  return nodes;
}
