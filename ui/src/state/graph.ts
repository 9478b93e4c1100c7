// The part of the graph that this tab holds, and which of it is in view.
import { batch, computed, effect, signal } from "@preact/signals";
import { call } from "../api/client";
import type { Arguments, Drawing, DrawnLink, DrawnNode } from "../api/types";
import { t } from "../words/words";
import { showToast } from "./overlays";

export const nodes = signal(new Map<string, DrawnNode>());
export const links = signal(new Map<string, DrawnLink>());
/** Null until the project has been opened. */
export const revision = signal<number | null>(null);
/** About how many nodes the project has, when only some are held. */
export const projectSize = signal<number | null>(null);

export const hidden = signal<ReadonlySet<string>>(new Set());
export const mutedTypes = signal<ReadonlySet<string>>(new Set());
export const onlyTag = signal<string | null>(null);
/** The dates to which the timeline limits the graph and the table. */
export const period = signal<Arguments<"draw_period">["period"] | null>(null);
/** The held nodes and links that lie outside the period. */
export const outsidePeriod = signal<ReadonlySet<string>>(new Set());
/** Nodes and groups that the person took out of a fold. */
export const unfolded = signal<ReadonlySet<string>>(new Set());

export const selection = signal<string[]>([]);
export const selectedLink = signal<string | null>(null);
/** The node from which a link is being drawn. */
export const linkingFrom = signal<string | null>(null);
/** The nodes that the canvas should bring into view. */
export const nodesToFit = signal<string[]>([]);

/** The node that the canvas should put in its middle. Each request is a new object. */
export const nodeToCentre = signal<{ id: string } | null>(null);

export const inView = computed(() =>
  [...nodes.value.values()].filter(
    (node) =>
      !hidden.value.has(node.id) &&
      !outsidePeriod.value.has(node.id) &&
      !mutedTypes.value.has(node.type) &&
      (onlyTag.value === null || node.tags.includes(onlyTag.value)),
  ),
);
export const selected = computed(() => selection.value.flatMap((id) => nodes.value.get(id) ?? []));

// A node that a filter hides leaves the selection, so that Delete and Run do not act on it.
effect(() => {
  const seen = new Set(inView.value.map((node) => node.id));
  if (!selection.peek().every((id) => seen.has(id))) selection.value = selection.peek().filter((id) => seen.has(id));
});

export function select(ids: string[], link: string | null = null) {
  batch(() => {
    selection.value = ids;
    selectedLink.value = link;
  });
}

export const without = <Item>(set: ReadonlySet<Item>, items: Item[]) => set.difference(new Set(items));

let lastDrawing: Promise<unknown> = Promise.resolve();

/** Requests run one at a time, because each one sends the nodes that the previous one left on show. */
function draw(load: () => Promise<Drawing>, then?: (drawing: Drawing) => void): Promise<Drawing> {
  const next = lastDrawing.then(async () => {
    const drawing = await load();
    batch(() => {
      apply(drawing);
      then?.(drawing);
    });
    return drawing;
  });
  lastDrawing = next.catch(() => {});
  return next;
}

function apply(drawing: Drawing) {
  if (drawing.left_out || projectSize.value !== null) projectSize.value = drawing.ever_added;
  const touched = new Set([...drawing.gone, ...drawing.nodes.map((node) => node.id)]);
  if (!touched.size) return;
  const held = new Map(nodes.value);
  for (const id of drawing.gone) held.delete(id);
  for (const node of drawing.nodes) held.set(node.id, node);
  const kept = [...links.value.values()].filter((link) => !touched.has(link.source) && !touched.has(link.target));
  nodes.value = held;
  links.value = new Map([...kept, ...drawing.links].map((link) => [link.id, link]));
  if (selectedLink.value && !links.value.has(selectedLink.value)) selectedLink.value = null;
}

const shown = () => [...nodes.value.keys()];

export async function catchUp() {
  const advance = (drawing: Drawing) => {
    revision.value = drawing.revision;
  };
  if (revision.value === null) await draw(() => call("draw_opening"), advance);
  else await draw(() => call("draw_changes", { since: revision.value ?? 0, shown: shown() }), advance);
}

const DRAWN_FOR_A_FILTER = 2500;

/** Fetches those of the nodes that this tab does not hold yet. */
async function hold(ids: string[]) {
  const missing = ids.filter((id) => !nodes.value.has(id));
  if (missing.length) await draw(() => call("draw_nodes", { ids: missing, shown: shown() }));
}

/** The table lists nodes that are not drawn, and only a node that is held can be selected. */
export async function holdAndSelect(ids: string[]) {
  if (ids.some((id) => !nodes.value.has(id))) await hold(ids);
  const held = ids.filter((id) => nodes.value.has(id));
  select(held);
  warnIfCapped(held.length, ids.length);
}

export function warnIfCapped(n: number, total: number) {
  if (n < total)
    showToast(t("Only {n} of {total} nodes were selected. More cannot be drawn at one time.", { n, total }), "warning");
}

/** A tag filters the whole project, not only what happens to be drawn. */
export async function filterByTag(tag: string | null) {
  onlyTag.value = tag;
  if (tag === null) return;
  const total = await holdFiltered({ tag });
  const n = [...nodes.value.values()].filter((node) => node.tags.includes(tag)).length;
  if (n < total)
    showToast(t("The graph draws {n} of the {total} nodes with this tag. The table lists all.", { n, total }));
}

/** Draws the first nodes that pass a filter, and returns how many pass it. */
export async function holdFiltered(filter: Arguments<"table_ids">["filter"]) {
  const { ids, total } = await call("table_ids", { filter, limit: DRAWN_FOR_A_FILTER });
  await hold(ids);
  nodesToFit.value = ids;
  return total;
}

/** Returns those of the nodes, and of the links between them, that the period leaves out. */
export async function findOutsidePeriod(shown: string[]) {
  return new Set(period.value ? (await call("draw_period", { period: period.value, shown })).ids : []);
}

export function clearPeriod() {
  batch(() => {
    period.value = null;
    outsidePeriod.value = new Set();
  });
}

/** Fetches the nodes if need be, lifts whatever hides them, and selects them. */
export async function reveal(ids: string[]) {
  if (period.value && !(await findOutsidePeriod(ids)).isDisjointFrom(new Set(ids))) clearPeriod();
  await draw(
    () => call("draw_nodes", { ids, shown: shown() }),
    (drawing) => {
      const found = drawing.nodes.map((node) => node.id);
      const tag = onlyTag.value;
      hidden.value = without(hidden.value, found);
      mutedTypes.value = without(
        mutedTypes.value,
        drawing.nodes.map((node) => node.type),
      );
      if (tag !== null && drawing.nodes.some((node) => !node.tags.includes(tag))) onlyTag.value = null;
      if (found.length < 30) unfolded.value = unfolded.value.union(new Set(found));
      select([...new Set([...ids.filter((id) => found.includes(id)), ...found])]);
      nodesToFit.value = found;
      if (drawing.left_out) warnIfCapped(found.length, ids.length);
      else if (ids.length && !found.length) showToast(t("That node was deleted, or its run was undone."), "warning");
    },
  );
}

/** Reveals a node and moves the view to it, also when it is already somewhere in a crowded view. */
export async function goTo(id: string) {
  await reveal([id]);
  nodeToCentre.value = { id: selection.value[0] ?? id };
}

export async function expand(ids: string[]) {
  const before = inView.value.length;
  const { left_out } = await draw(() => call("draw_nodes", { ids, shown: shown(), neighbours: true }));
  const asked = new Set(ids);
  const touching = [...links.value.values()].filter((link) => asked.has(link.source) || asked.has(link.target));
  const around = touching.flatMap((link) => [link.source, link.target]);
  hidden.value = without(hidden.value, around);
  nodesToFit.value = [...ids, ...around];
  if (left_out)
    showToast(t("There are more neighbours than are drawn at one time. Expand again, or search."), "warning");
  else if (inView.value.length === before) showToast(t("No further neighbours to show with these filters."));
}
