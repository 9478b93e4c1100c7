// Changes that the person makes in this tab, and taking them back in order.
import { signal } from "@preact/signals";
import { call } from "../api/client";
import type { Arguments, Edit, Returning } from "../api/types";
import { runName } from "../words/enrichers";
import { count, t } from "../words/words";
import { hidden, reveal, select, warnIfCapped, without } from "./graph";
import { loadRuns, refresh, runs } from "./live";
import { showError, showToast } from "./overlays";

/** A run, or a change to the view with the function that takes it back and says so. */
export type Step = { run: string } | { undo: () => string };

export const steps = signal<Step[]>([]);

const SELECTED_ON_ADDING = 2000;

let lastEdit: Promise<unknown> = Promise.resolve();

export function record(step: Step) {
  steps.value = [...steps.value, step];
}

export async function edit<Name extends Returning<Edit>>(operation: Name, given: Arguments<Name>): Promise<Edit> {
  const recorded = (call(operation, given) as Promise<Edit>).then((made) => {
    record({ run: made.run });
    return made;
  });
  lastEdit = recorded.catch(() => {});
  const done = await recorded;
  for (const warning of done.warnings) showToast(warning, "warning");
  await refresh();
  return done;
}

/** Each line or spreadsheet cell is one value. A line that starts with an address can hold more of them. */
export async function addText(text: string, type?: string) {
  const lines = text.split(/[\r\n\t]+/).flatMap((line) => line.trim() || []);
  const values = lines.flatMap((line) => (/^https?:/i.test(line) ? line.split(/[,;]? +(?=https?:\/\/)/i) : line));
  const { nodes } = await edit("add_nodes", { values: [...new Set(values)], type });
  await reveal(nodes.slice(0, SELECTED_ON_ADDING).map((node) => node.id));
  warnIfCapped(SELECTED_ON_ADDING, nodes.length);
}

export async function remove(ids: string[]) {
  if (!ids.length) return;
  const { run } = await edit("delete", { ids });
  showToast(count(ids.length, "{n} item deleted", "{n} items deleted"), "plain", {
    label: t("Undo"),
    run: () => undoRun(run).catch(showError),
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
  const run = await call("undo_run", { id });
  steps.value = steps.value.filter((step) => !("run" in step && step.run === id));
  await refresh();
  showToast(t("“{name}” ({run}) was undone.", { name: runName(run), run: id }));
}

/** Undoes the last step. A run that is more than an edit goes to `confirm` instead, because there is no redo. */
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
  if (!step) return showToast(t("Nothing to undo in this tab. Older runs have an Undo button under Activity."));
  if ("run" in step) return known(step.run)?.kind === "edit" ? undoRun(step.run) : confirm(step.run);
  steps.value = steps.value.filter((each) => each !== step);
  showToast(step.undo());
}
