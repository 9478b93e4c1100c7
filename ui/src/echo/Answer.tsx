// Echo's words, in which the id of a node or a run opens it.
import { call } from "../api/client";
import type { View } from "../api/types";
import { Button, Notice } from "../parts/controls";
import { Dialog, useClose } from "../parts/Dialog";
import { useLive } from "../parts/hooks";
import { TaskRow } from "../running/TaskRow";
import { goTo, nodes, reveal } from "../state/graph";
import { openDialog, showError } from "../state/overlays";
import { runName } from "../words/enrichers";
import { outcomeCounts } from "../words/names";
import { t, when } from "../words/words";
import { Markdown } from "./Markdown";

const TASKS_SHOWN = 50;

type Citation = View<"EchoCitation">;

/** One id, or several as in n3-n7 and n3/n4, but not the end of an address. echo/toolbox.py finds the same ones. */
const IDS = /(?<![\p{L}\d_/=.-])([nr]\d+(?:[/.-]+[nr]\d+)*)(?![\p{L}\d_])/u;

export function Answer({ text, checked }: { text: string; checked: Citation[] }) {
  const cite = (id: string, key: number) =>
    key % 2 ? <Cited key={key} id={id} citation={checked.find((each) => each.id === id)} /> : id;
  const drawText = (words: string) =>
    words.split(IDS).map((piece, index) => (index % 2 ? piece.split(/([nr]\d+)/).map(cite) : piece));
  return <Markdown text={text} drawText={drawText} />;
}

function Cited({ id, citation }: { id: string; citation?: Citation }) {
  if (citation?.exists === false)
    return (
      <span class="chip bad">
        {id}: {t("no such node")}
      </span>
    );
  return (
    <button
      type="button"
      class="citation"
      title={nodes.value.get(id)?.label ?? citation?.label ?? ""}
      onClick={() => (id.startsWith("r") ? openDialog(<RunView id={id} />) : goTo(id).catch(showError))}
    >
      {id}
    </button>
  );
}

/** The run can be older than those that Activity lists. */
function RunView({ id }: { id: string }) {
  const close = useClose();
  const { value: run, error } = useLive(() => call("get_run", { id, limit: TASKS_SHOWN }), [id]);
  return (
    <Dialog title={t("The run {run}", { run: id })}>
      <div class="body stack">
        <Notice tone="error">{error}</Notice>
        {run && <b class="value">{runName(run)}</b>}
        {run && (
          <small>
            {[when(run.started_at), ...(run.status === "undone" ? [t("undone")] : outcomeCounts(run))].join(" · ")}
          </small>
        )}
        {run?.tasks.map((task) => (
          <TaskRow key={task.id} run={run} task={task} />
        ))}
      </div>
      <footer>
        <Button disabled={!run} onClick={async () => reveal((await call("nodes_of_run", { id })).ids).then(close)}>
          {t("Select its nodes")}
        </Button>
      </footer>
    </Dialog>
  );
}
