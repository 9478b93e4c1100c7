// Runs from every process, newest first.
import { Check, CirclePause, FileUp, Pencil, TriangleAlert, Undo2 } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Run } from "../api/types";
import { Section } from "../details/Section";
import { ActionButtons, Button, Notice, ShowMore, Spinner, Warnings } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { reveal, warnIfCapped } from "../state/graph";
import { redoRun, undoRun } from "../state/history";
import { loadRuns, refresh, runs, runsWanted } from "../state/live";
import { openDialog } from "../state/overlays";
import { WatchForm } from "../watching/WatchForm";
import { outcomeCounts } from "../words/names";
import { describeRun } from "../words/runs";
import { t, when } from "../words/words";
import { Skipped } from "./Skipped";
import { resume } from "./starting";
import { TaskRow } from "./TaskRow";

const TASKS_AT_ONCE = 10;

export function Activity() {
  const { runs: listed, total } = runs.value;
  const latest = listed.find((run) => run.kind !== "edit" && run.kind !== "import");
  function showMore() {
    runsWanted.value *= 3;
    return loadRuns();
  }
  return (
    <Section title={t("Activity")}>
      {!listed.length && <small>{t("Every run and edit appears here, and can be undone.")}</small>}
      {listed.map((run) => (
        <RunCard key={run.id} run={run} isLatest={run === latest} />
      ))}
      <ShowMore shown={listed.length} total={total} onClick={showMore} />
    </Section>
  );
}

function RunCard({ run, isLatest }: { run: Run; isLatest: boolean }) {
  const [chosen, setChosen] = useState<boolean>();
  const all = Object.values(run.outcomes).reduce((sum, n) => sum + n, 0);
  const { ok = 0, empty = 0, pending = 0 } = run.outcomes;
  const [running, undone] = [run.status === "running", run.status === "undone"];
  const hasFailures = !undone && ok + empty + (running ? pending : 0) < all;
  const hasProblems = hasFailures || (!undone && run.incomplete > 0);
  const open = chosen ?? (!undone && (running || isLatest));
  const icon = undone
    ? Undo2
    : run.status === "interrupted"
      ? CirclePause
      : hasProblems
        ? TriangleAlert
        : { edit: Pencil, import: FileUp, ingest: FileUp, enricher: Check, playbook: Check }[run.kind];
  const states = { running: [], finished: [], interrupted: [t("interrupted")], undone: [t("undone")] }[run.status];
  return (
    <article class={`run ${run.kind} ${run.status} ${hasProblems ? "troubled" : ""}`} aria-label={run.id}>
      <button type="button" class="line" aria-expanded={open} title={describeRun(run)} onClick={() => setChosen(!open)}>
        {running ? <Spinner /> : <Icon of={icon} />}
        <span class="grow">
          <span class="clip">{describeRun(run)}</span>
          {(all > 0 || undone) && <small>{[...states, ...(undone ? [] : outcomeCounts(run))].join(" · ")}</small>}
        </span>
        <small>{run.id}</small>
      </button>
      {running && <progress max={all} value={all - pending} aria-label={t("Progress")} />}
      {open && (
        <div class="run-body stack">
          <Warnings of={run.notices} />
          <ActionButtons of={run.messages} />
          <Skipped run={run} />
          {all > 0 && !undone && <Tasks run={run} all={all} hasProblems={hasProblems} />}
          <small>
            {when(run.started_at)}
            {run.actor === "model" && ` · ${t("by an assistant")}`}
          </small>
          <div class="row wrap">
            {running && (
              <Button look="small" onClick={() => call("cancel_run", { id: run.id }).then(refresh)}>
                {t("Cancel")}
              </Button>
            )}
            {!running && (hasFailures || run.status === "interrupted") && (
              <Button look="small" onClick={() => resume(run.id)}>
                {t("Resume")}
              </Button>
            )}
            {!running && !undone && (
              <Button look="small" onClick={() => showNodes(run)}>
                {t("Select its nodes")}
              </Button>
            )}
            {!running && !undone && all > 0 && (run.kind === "enricher" || run.kind === "playbook") && (
              <Button look="small" onClick={() => openDialog(<WatchForm run={run.id} />)}>
                {t("Watch")}
              </Button>
            )}
            {!running && (
              <Button look="small" onClick={() => (undone ? redoRun : undoRun)(run.id)}>
                {undone ? t("Redo") : t("Undo")}
              </Button>
            )}
          </div>
        </div>
      )}
    </article>
  );
}

async function showNodes(run: Run) {
  const { ids, total } = await call("nodes_of_run", { id: run.id });
  await reveal(ids);
  warnIfCapped(ids.length, total);
}

function Tasks({ run, all, hasProblems }: { run: Run; all: number; hasProblems: boolean }) {
  const [limit, setLimit] = useState(TASKS_AT_ONCE / 2);
  const { value, error } = useLoaded(async () => {
    const read = async (unfinished: boolean) => (await call("get_run", { id: run.id, limit, unfinished })).tasks;
    const problemsFirst = [...(hasProblems ? await read(true) : []), ...(await read(false))];
    return [...new Map(problemsFirst.map((task) => [task.id, task])).values()].slice(0, limit);
  }, [JSON.stringify(run.outcomes), run.status, limit]);
  return (
    <>
      <Notice tone="error">{error}</Notice>
      {value?.map((task) => (
        <TaskRow key={task.id} run={run} task={task} />
      ))}
      <ShowMore shown={limit} total={all} onClick={() => setLimit(limit * 2 + TASKS_AT_ONCE)} />
    </>
  );
}
