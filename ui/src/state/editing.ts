// Changes that the person makes in this tab, and taking them back in order.
import { signal } from "@preact/signals";
import { call } from "../api/client";
import type { Edit, Run } from "../api/types";
import { runName } from "../words/messages";
import { count, t } from "../words/words";
import { hidden, reveal, select, tellIfCapped, without } from "./graph";
import { loadRuns, refresh, runs } from "./live";
import { complain, tell } from "./overlays";

/** A run, or a change to the view with the function that takes it back and says so. */
export type Step = { run: string } | { undo: () => string };

export const steps = signal<Step[]>([]);

const SELECTED_ON_ADDING = 2000;

let lastEdit: Promise<unknown> = Promise.resolve();

export function record(step: Step) {
  steps.value = [...steps.value, step];
}

export async function edit(operation: string, given: object): Promise<Edit> {
  const recorded = call<Edit>(operation, given).then((made) => {
    record({ run: made.run });
    return made;
  });
  lastEdit = recorded.catch(() => {});
  const done = await recorded;
  for (const warning of done.warnings) tell(warning, "warning");
  await refresh();
  return done;
}

/** One value a line, or a cell. A line that starts with an address can hold more of them. */
export async function addText(text: string, type?: string) {
  const lines = text.split(/[\r\n\t]+/).flatMap((line) => line.trim() || []);
  const values = lines.flatMap((line) => (/^https?:/i.test(line) ? line.split(/[,;]? +(?=https?:\/\/)/i) : line));
  const { nodes } = await edit("add_nodes", { values: [...new Set(values)], type });
  await reveal(nodes.slice(0, SELECTED_ON_ADDING).map((node) => node.id));
  tellIfCapped(SELECTED_ON_ADDING, nodes.length);
}

export async function remove(ids: string[]) {
  if (!ids.length) return;
  const { run } = await edit("delete", { ids });
  tell(count(ids.length, "{n} item deleted", "{n} items deleted"), "plain", {
    label: t("Undo"),
    run: () => undoRun(run).catch(complain),
  });
}

export function hide(ids: string[]) {
  if (!ids.length) return;
  record({
    undo() {
      hidden.value = without(hidden.value, ids);
      return count(ids.length, "Hiding {n} node was undone.", "Hiding {n} nodes was undone.");
    },
  });
  hidden.value = hidden.value.union(new Set(ids));
  select([]);
}

export async function undoRun(id: string) {
  const run = await call<Run>("undo_run", { id });
  steps.value = steps.value.filter((step) => !("run" in step && step.run === id));
  await refresh();
  tell(t("“{name}” ({run}) was undone.", { name: runName(run), run: id }));
}

/** `confirm` is asked instead for a run that is more than an edit, since there is no redo. */
export function undoLast(confirm: (run: string) => void) {
  // The canvas can show an edit before its answer has arrived, and a second Ctrl+Z can come before the first is done.
  const undone = lastEdit.then(() => undoStep(confirm));
  lastEdit = undone.catch(() => {});
  return undone;
}

async function undoStep(confirm: (run: string) => void) {
  await loadRuns();
  const known = (id: string) => runs.value.runs.find((run) => run.id === id);
  const step = steps.value.findLast((each) => "undo" in each || known(each.run)?.status !== "undone");
  if (!step) return tell(t("Nothing to undo in this tab. Older runs have an Undo button under Activity."));
  if ("run" in step) return known(step.run)?.kind === "edit" ? undoRun(step.run) : confirm(step.run);
  steps.value = steps.value.filter((each) => each !== step);
  tell(step.undo());
}
