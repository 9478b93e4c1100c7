// What is drawn: the nodes in view, with many similar leaf nodes folded into one group.
import { computed } from "@preact/signals";
import type { DrawnLink, DrawnNode } from "../api/types";
import { inView, links, outsidePeriod, unfolded } from "../state/graph";
import { typeName } from "../words/names";

const CROWD = 40;

export interface Shape {
  id: string;
  type: string;
  label: string;
  /** The nodes that it stands for. */
  members: DrawnNode[];
  isGroup: boolean;
  hasMore: boolean;
}

export const picture = computed(() => {
  const visible = new Map(inView.value.map((node) => [node.id, node]));
  const lines = [...links.value.values()].filter(
    (link) => visible.has(link.source) && visible.has(link.target) && !outsidePeriod.value.has(link.id),
  );
  const drawn = new Map<string, number>();
  for (const { source, target } of lines) {
    for (const end of new Set([source, target])) drawn.set(end, (drawn.get(end) ?? 0) + 1);
  }
  const shapes: Shape[] = [];
  const folded = new Set<string>();
  for (const [id, { link, members }] of crowds(visible, lines, drawn)) {
    const first = members[0];
    if (!first || members.length < CROWD || unfolded.value.has(id)) continue;
    for (const member of members) folded.add(member.id);
    const label = `${members.length} × ${typeName(first.type)}`;
    shapes.push({ id, type: first.type, label, members, isGroup: true, hasMore: false });
    lines.push({ ...link, id: `to ${id}`, [link.source === first.id ? "source" : "target"]: id });
  }
  for (const node of visible.values()) {
    const hasMore = node.degree > (drawn.get(node.id) ?? 0);
    if (!folded.has(node.id)) shapes.push({ ...node, members: [node], isGroup: false, hasMore });
  }
  return {
    shapes: new Map(shapes.map((shape) => [shape.id, shape])),
    lines: lines.filter((link) => !folded.has(link.source) && !folded.has(link.target)),
  };
});

/** A group holds the leaf nodes of one type that are linked to one node by one relation. */
function crowds(visible: Map<string, DrawnNode>, lines: DrawnLink[], drawn: Map<string, number>) {
  const found = new Map<string, { link: DrawnLink; members: DrawnNode[] }>();
  for (const link of lines) {
    const outward = drawn.get(link.target) === 1;
    const leaf = visible.get(outward ? link.target : link.source);
    if (!leaf || drawn.get(leaf.id) !== 1 || unfolded.value.has(leaf.id)) continue;
    const id = ["group", outward ? link.source : link.target, outward, link.relation, leaf.type].join(" ");
    if (!found.has(id)) found.set(id, { link, members: [] });
    found.get(id)?.members.push(leaf);
  }
  return found;
}
