// One task: how it ended, why, and the buttons for what to do next.

import { AppWindow, Crosshair, FileSearch, type IconNode, KeyRound, LogIn, RotateCw } from "lucide";
import { call } from "../api/client";
import type { CodedMessage, Fields, Outcome, Run, Task } from "../api/types";
import { openVisit } from "../evidence/Evidence";
import { Button, Message } from "../parts/controls";
import { NodeButton } from "../parts/values";
import { LoginDialog } from "../profiles/LoginDialog";
import { actionHandlers } from "../state/actions";
import { enrichers } from "../state/catalogue";
import { openDialog } from "../state/overlays";
import { Teach } from "../teach/Teach";
import { enricherName } from "../words/enrichers";
import { OUTCOMES } from "../words/names";
import { type Phrase, t } from "../words/words";
import { resume, startEnricher } from "./starting";
import { UpdateStarter } from "./UpdateStarter";

export function TaskRow({ run, task }: { run: Run; task: Task }) {
  const fine = task.outcome === "ok" || task.outcome === "empty";
  const [seen] = task.captures;
  const isFile = run.kind === "ingest";
  return (
    <div class="task">
      {(!isFile || seen) && <NodeButton node={task.target} />}
      {isFile && !(seen && fine) && <small class="value">{String(task.params.path)}</small>}
      <div class="row wrap">
        {task.outcome !== "ok" && (
          <span class={`chip ${fine || task.outcome === "pending" ? "" : "bad"}`}>{t(OUTCOMES[task.outcome])}</span>
        )}
        {fine && !task.complete && <span class="chip target">{t("incomplete")}</span>}
        {run.kind === "playbook" && <small>{enricherName(task.enricher)}</small>}
      </div>
      {[task.message, ...task.warnings].map(
        (text, index) =>
          text && (
            <small key={index} class="value">
              <Message text={text} />
            </small>
          ),
      )}
      {run.status !== "running" && <UpdateStarter task={task} />}
      {run.status !== "running" && (
        <div class="row wrap">
          <NextSteps run={run} task={task} />
          {seen && !fine && (
            <Button
              icon={FileSearch}
              label={t(isFile ? "Evidence" : "See what the site answered")}
              look="small"
              onClick={() => openVisit(task.target, task, task.id)}
            />
          )}
        </div>
      )}
    </div>
  );
}

/** For a message that names no action, as those of plug-ins and of older projects do not. */
const USUAL_STEPS: Partial<Record<Outcome, [action: string, label: Phrase][]>> = {
  ok: [],
  empty: [],
  pending: [],
  login_required: [["log_in", "Log in"]],
  needs_browser: [["use_browser", "Use the browser"]],
  blocked: [["answer_challenge", "Answer it yourself"]],
};

type Step = Pick<CodedMessage, "action" | "label" | "params">;

function stepsOf(task: Task): Step[] {
  const offered: Step[] = task.messages.filter((each) => each.label);
  const usual = offered.length ? [] : (USUAL_STEPS[task.outcome] ?? [["resume", "Retry"]]);
  const steps = [...offered, ...usual.map(([action, label]) => ({ action, label: t(label), params: {} }))];
  // Many sites turn away only plain HTTP.
  if (task.outcome === "blocked" && !("browser_profile" in task.params))
    steps.unshift({ action: "use_browser", label: t("Use the browser"), params: {} });
  steps.sort((one, other) => Number(other.action === "use_login") - Number(one.action === "use_login"));
  return [...new Map(steps.map((step) => [step.action, step])).values()];
}

function NextSteps({ run, task }: { run: Run; task: Task }) {
  const handlers: Record<string, [IconNode, (params: Fields) => unknown]> = {
    resume: [RotateCw, () => resume(run.id)],
    use_browser: [AppWindow, () => inBrowser(run, task, {})],
    use_login: [KeyRound, ({ profile }) => withLogin(run, task, String(profile))],
    log_in: [LogIn, (params) => logInAndGoOn(run, task, params, true)],
    answer_challenge: [LogIn, (params) => logInAndGoOn(run, task, params, false)],
    check_selectors: [Crosshair, () => openDialog(<Teach node={task.target} />)],
  };
  return stepsOf(task).map(({ action, label, params }, index) => {
    const [icon, handle] = handlers[action ?? ""] ?? [undefined, actionHandlers.get(action ?? "")?.(params)];
    const look = index || action === "resume" ? "small" : "small primary";
    return (
      handle && (
        <Button key={action} icon={icon} look={look} onClick={() => handle(params)}>
          {label}
        </Button>
      )
    );
  });
}

/** The message's parameters give the address to log in at, which for a search is not the target's. */
function logInAndGoOn(run: Run, task: Task, params: Fields, needsLogin: boolean) {
  const used = task.params.browser_profile;
  const url = String(params.url ?? task.target.metadata.url ?? "");
  const goOn = (profile: string) =>
    profile === used ? resume(run.id) : inBrowser(run, task, { browser_profile: profile });
  const name = String(used ?? params.profile ?? "default");
  // A challenge is answered in the profile that met it. A login is better renewed where the site has one.
  const profile = needsLogin && name === "default" ? undefined : name;
  openDialog(<LoginDialog profile={profile} otherwise={name} url={url} afterwards={goOn} />);
}

const hostOf = ({ target }: Task) => URL.parse(String(target.metadata.url))?.host;

/** A page can be read well without a login and still show less. Other sites are left out: they could have one too. */
function withLogin(run: Run, task: Task, profile: string) {
  const fits = (each: Task) =>
    each.outcome === "pending"
      ? hostOf(each) === hostOf(task)
      : each.messages.some(({ action, params }) => action === "use_login" && params.profile === profile);
  return inBrowser(run, task, { browser_profile: profile }, fits);
}

/** Starts a browser run for the tasks that fit: by default, every one that ended as this one did. */
async function inBrowser(
  run: Run,
  task: Task,
  params: Fields,
  fits = (each: Task) => [task.outcome, "pending"].includes(each.outcome),
) {
  const unfinished = task.outcome !== "ok" && task.outcome !== "empty";
  const { tasks } = await call("get_run", { id: run.id, unfinished, limit: 10_000 });
  const alike = tasks.filter((each) => each.enricher === task.enricher && fits(each));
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
