// One task: how it ended, why, and the button that cures it.
import { AppWindow, Crosshair, FileSearch, LogIn, RotateCw } from "lucide";
import { call } from "../api/client";
import type { Fields, Run, Task } from "../api/types";
import { openVisit } from "../evidence/Evidence";
import { Button, Message } from "../parts/controls";
import { NodeButton } from "../parts/values";
import { LoginDialog } from "../profiles/LoginDialog";
import { enrichers } from "../state/catalogue";
import { openDialog } from "../state/overlays";
import { Teach } from "../teach/Teach";
import { enricherName } from "../words/enrichers";
import { sentencesOf } from "../words/messages";
import { OUTCOMES } from "../words/names";
import { t } from "../words/words";
import { resume, startEnricher } from "./starting";
import { UpdateStarter } from "./UpdateStarter";

export function TaskRow({ run, task }: { run: Run; task: Task }) {
  const fine = task.outcome === "ok" || task.outcome === "empty";
  const [seen] = task.captures;
  return (
    <div class="task">
      <NodeButton node={task.target} />
      <div class="row wrap">
        {task.outcome !== "ok" && (
          <span class={`chip ${fine || task.outcome === "pending" ? "" : "bad"}`}>{t(OUTCOMES[task.outcome])}</span>
        )}
        {fine && !task.complete && <span class="chip target">{t("incomplete")}</span>}
        {run.kind === "playbook" && <small>{enricherName(task.enricher)}</small>}
      </div>
      {[causeOf(task), ...task.warnings].map(
        (text, index) =>
          text && (
            <small key={index} class="value" title={index ? undefined : task.message}>
              <Message text={text} />
            </small>
          ),
      )}
      {run.status !== "running" && <UpdateStarter task={task} />}
      {!fine && run.status !== "running" && (
        <div class="row wrap">
          <Cure run={run} task={task} />
          {seen && (
            <Button
              icon={FileSearch}
              label={t("See what the site answered")}
              look="small"
              onClick={() => openVisit(task.target, { ...seen, captures: task.captures }, task.id)}
            />
          )}
        </div>
      )}
    </div>
  );
}

/** A message ends with the command to type, which a button replaces here. */
function causeOf({ message, outcome }: Task): string {
  const hasButton = ["login_required", "needs_browser", "blocked"].includes(outcome);
  const [cause, ...rest] = sentencesOf(message);
  return [cause, ...rest.filter((sentence) => !(hasButton && /`gx (run|profile login) /.test(sentence)))].join(" ");
}

function Cure({ run, task }: { run: Run; task: Task }) {
  const again = (
    <Button icon={RotateCw} look="small" onClick={() => resume(run.id)}>
      {t("Retry")}
    </Button>
  );
  const browser = (
    <Button icon={AppWindow} look="small primary" onClick={() => inBrowser(run, task, {})}>
      {t("Use the browser")}
    </Button>
  );
  const inPerson = (label: string, look: string) => (
    <Button icon={LogIn} look={look} onClick={() => logInAndGoOn(run, task)}>
      {label}
    </Button>
  );
  switch (task.outcome) {
    case "login_required":
      return inPerson(t("Log in"), "small primary");
    case "blocked":
      // Many sites turn away plain HTTP alone.
      return "browser_profile" in task.params ? (
        inPerson(t("Answer it yourself"), "small primary")
      ) : (
        <>
          {browser}
          {inPerson(t("Answer it yourself"), "small")}
        </>
      );
    case "needs_browser":
      return browser;
    case "layout_changed":
      return task.enricher === "extract_dom_data" ? (
        <>
          <Button icon={Crosshair} look="small primary" onClick={() => openDialog(<Teach node={task.target} />)}>
            {t("Point at fields")}
          </Button>
          {again}
        </>
      ) : (
        again
      );
    case "pending":
      return null;
    default:
      return again;
  }
}

/** The task's message names the profile and the address to log in at, which for a search is not the target's. */
function logInAndGoOn(run: Run, task: Task) {
  const named = /`gx profile login '?([^\s']+)'? '?(https?:[^\s'`]+)/.exec(task.message);
  const used = task.params.browser_profile;
  const url = named?.[2] ?? String(task.target.metadata.url ?? "");
  const goOn = (profile: string) =>
    profile === used ? resume(run.id) : inBrowser(run, task, { browser_profile: profile });
  openDialog(<LoginDialog profile={String(used ?? named?.[1] ?? "default")} url={url} afterwards={goOn} />);
}

/** A new run, for every target that is stuck as this one is. */
async function inBrowser(run: Run, task: Task, params: Fields) {
  const { tasks } = await call<{ tasks: Task[] }>("get_run", { id: run.id, unfinished: true, limit: 10_000 });
  const alike = tasks.filter(
    (each) => each.enricher === task.enricher && [task.outcome, "pending"].includes(each.outcome),
  );
  const instead = task.enricher === "web_search" ? "web_search_browser" : "fetch_webpage_browser";
  const enricher = "browser_profile" in task.params ? task.enricher : instead;
  const takes = enrichers.value.find(({ id }) => id === enricher)?.params ?? {};
  const kept = Object.entries(task.params).filter(([name]) => name in takes && name !== "plain_first");
  await startEnricher(
    enricher,
    alike.map((each) => each.target.id),
    { ...Object.fromEntries(kept), ...params },
  );
}
