// What the person did in this tab, and undoing and redoing it in order.
import { computed, signal } from "@preact/signals";
import { call } from "../api/client";
import { describeRun } from "../words/runs";
import { t } from "../words/words";
import { loadRuns, refresh, runs } from "./live";
import { showError, showToast } from "./overlays";

/** A run, or a change to the view, which the server knows nothing of. */
export type Step = { run: string } | { describe: () => string; undo: () => void; redo: () => void };

const done = signal<Step[]>([]);
const undone = signal<Step[]>([]);

let lastChange: Promise<unknown> = Promise.resolve();

const runOf = (id: string) => runs.value.runs.find((run) => run.id === id);
const statusOf = (step: Step) => ("run" in step ? runOf(step.run)?.status : undefined);
const other = (step: Step) => (each: Step) =>
  each !== step && !("run" in each && "run" in step && each.run === step.run);

// Another tab or a terminal may have undone or redone a run meanwhile.
export const nextToUndo = computed(() => done.value.findLast((step) => statusOf(step) !== "undone"));
export const nextToRedo = computed(() => undone.value.findLast((step) => (statusOf(step) ?? "undone") === "undone"));

export function describe(step: Step): string {
  if (!("run" in step)) return step.describe();
  const run = runOf(step.run);
  return run ? describeRun(run) : step.run;
}

export function record(step: Step) {
  done.value = [...done.value, step];
  undone.value = [];
}

/** The canvas can show an edit before its answer has arrived, and Ctrl+Z must wait for that answer. */
export function recordWhenDone<Made extends { run: string | null }>(making: Promise<Made>): Promise<Made> {
  const recorded = making.then((made) => {
    if (made.run) record({ run: made.run });
    return made;
  });
  lastChange = recorded.catch(() => {});
  return recorded;
}

async function apply(step: Step, action: "undo" | "redo") {
  const [from, to] = action === "undo" ? [done, undone] : [undone, done];
  let what = "";
  if ("run" in step) {
    what = describeRun(await call(`${action}_run`, { id: step.run }));
    await refresh();
  } else {
    step[action]();
    what = step.describe();
  }
  from.value = from.value.filter(other(step));
  to.value = [...to.value.filter(other(step)), step];
  showToast(t(action === "undo" ? "Undone: {what}" : "Redone: {what}", { what }), "plain", {
    label: t(action === "undo" ? "Redo" : "Undo"),
    run: () => apply(step, action === "undo" ? "redo" : "undo").catch(showError),
  });
}

export const undoRun = (run: string) => apply({ run }, "undo");
export const redoRun = (run: string) => apply({ run }, "redo");

/** A second key press can come before the first is done. */
function inTurn(work: () => unknown) {
  const turn = lastChange.then(loadRuns).then(work);
  lastChange = turn.catch(() => {});
  return turn;
}

export const undoLast = () =>
  inTurn(() =>
    nextToUndo.value
      ? apply(nextToUndo.value, "undo")
      : showToast(t("Nothing to undo in this tab. Older runs have an Undo button under Activity.")),
  );

export const redoLast = () =>
  inTurn(() =>
    nextToRedo.value
      ? apply(nextToRedo.value, "redo")
      : showToast(t("Nothing to redo in this tab. Undone runs have a Redo button under Activity.")),
  );
