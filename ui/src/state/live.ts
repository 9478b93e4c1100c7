// Follows the server: new commits from any process, its notices, and whether it is still there.

import { signal } from "@preact/signals";
import { call, messageOf, Refusal, request } from "../api/client";
import type { Result, Run } from "../api/types";
import { outcomeCounts } from "../words/names";
import { describeRun } from "../words/runs";
import { t } from "../words/words";
import { loadCatalogue } from "./catalogue";
import { catchUp, revision } from "./graph";
import { showError, showToast } from "./overlays";
import { language } from "./preferences";

const PAUSE_MS = 500;

export const outage = signal<{ away: boolean; message: string } | null>(null);
export const runs = signal<{ runs: Run[]; total: number }>({ runs: [], total: 0 });
export const runsWanted = signal(30);

let typesStamp: string | null = null;
let [runsAsked, runsAnswered] = [0, 0];
let wordedIn = language.peek();
let seenNotices: Set<number> | null = null;

export async function loadRuns() {
  const asked = ++runsAsked;
  const listed = await call("list_runs", { limit: runsWanted.value });
  // An answer that was overtaken could show an ended run as running, or hide one that has started.
  if (asked < runsAnswered) return;
  runsAnswered = asked;
  const wasRunning = new Set(runs.value.runs.flatMap((run) => (run.status === "running" ? run.id : [])));
  runs.value = listed;
  for (const run of runs.value.runs)
    if (wasRunning.has(run.id) && run.status !== "running") announceEnd(run).catch(showError);
}

async function announceEnd(run: Run) {
  const { id, kind, status } = run;
  const named = `${describeRun(run)} (${id})`;
  await call("wait_for_run", { id }); // it fails with whatever stopped the run, such as a full disk
  // The run's card may be collapsed or out of sight, so a failure also gets a toast.
  const hasFailures = Object.keys(run.outcomes).some((outcome) => outcome !== "ok" && outcome !== "empty");
  if (status === "finished" && (hasFailures || run.incomplete))
    showToast(
      t("{run} needs a look under Activity: {outcomes}", { run: named, outcomes: outcomeCounts(run).join(" · ") }),
      "warning",
    );
  if (kind !== "playbook" || status !== "finished") return;
  const { new_nodes, changes } = await call("get_playbook_run", { id });
  showToast(
    t("{run} ended. New nodes: {nodes}. Changes: {changes}.", {
      run: named,
      nodes: new_nodes.length,
      changes: changes.length,
    }),
  );
}

export async function refresh() {
  await catchUp();
  await loadRuns();
}

async function poll() {
  const pulse: Result<"pulse"> = await (await request("pulse", { signal: AbortSignal.timeout(20_000) })).json();
  for (const [id, text] of pulse.notices) if (seenNotices && !seenNotices.has(id)) showToast(text, "warning");
  seenNotices = new Set(pulse.notices.map(([id]) => id));
  const isStale = outage.value || wordedIn !== language.value; // the server words its messages for one language
  wordedIn = language.value;
  if (pulse.types_stamp !== typesStamp || isStale) {
    typesStamp = pulse.types_stamp;
    void loadCatalogue();
  }
  if (pulse.revision !== revision.value) await refresh();
  // A run whose process was killed ends with no commit.
  else if (isStale || runs.value.runs.some((run) => run.status === "running")) await loadRuns();
}

export async function follow() {
  for (;;) {
    try {
      await poll();
      outage.value = null;
    } catch (error) {
      outage.value = { away: error instanceof Refusal && error.status === 0, message: messageOf(error) };
    }
    await new Promise((resolve) => setTimeout(resolve, outage.value || document.hidden ? 3 * PAUSE_MS : PAUSE_MS));
  }
}
