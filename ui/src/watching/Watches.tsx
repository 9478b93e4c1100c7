// The project's watches, and the alerts that they raised.
import { signal } from "@preact/signals";
import { Bell } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import type { View } from "../api/types";
import { Blank, Button, Choice, Notice, Segments, Spinner, Warnings } from "../parts/controls";
import { Dialog, FormDialog } from "../parts/Dialog";
import { useAttempt, useLive, useLoaded } from "../parts/hooks";
import { refresh } from "../state/live";
import { openDialog } from "../state/overlays";
import { type Phrase, t, when } from "../words/words";
import { Alerts } from "./Alerts";
import { WatchForm } from "./WatchForm";

type Watch = View<"Watch">;
type Scheduler = View<"Schedule">["scheduler"];

const SEEN_KEY = `gx-seen-alerts ${new URLSearchParams(location.search).get("project") ?? ""}`;
const seenUntil = signal(localStorage.getItem(SEEN_KEY) ?? "");
const MOST_COUNTED = 9;
const STATES: Record<Watch["state"], Phrase> = {
  ok: "Watching",
  running: "Running now",
  cannot_see: "Cannot see",
  overdue: "Overdue",
};

export function WatchesButton() {
  const latest = useLive(() => call("list_alerts", { limit: MOST_COUNTED + 1, most_changes: 0 }), []).value?.alerts;
  const unseen = latest?.filter((alert) => alert.raised_at > seenUntil.value).length ?? 0;
  function open() {
    seenUntil.value = latest?.[0]?.raised_at ?? seenUntil.value;
    localStorage.setItem(SEEN_KEY, seenUntil.value);
    openDialog(<Watches first={unseen ? "alerts" : "watches"} />);
  }
  return (
    <Button icon={Bell} label={t("Watches and alerts")} look="quiet" onClick={open}>
      {unseen > 0 && <b>{unseen > MOST_COUNTED ? `${MOST_COUNTED}+` : unseen}</b>}
    </Button>
  );
}

function Watches({ first }: { first: "watches" | "alerts" }) {
  const [tab, setTab] = useState(first);
  return (
    <Dialog title={t("Watches and alerts")} size="wide">
      <div class="bar">
        <Segments
          value={tab}
          onChange={setTab}
          options={[
            ["watches", t("Watches")],
            ["alerts", t("Alerts")],
          ]}
        />
      </div>
      <div class="body stack">{tab === "alerts" ? <Alerts /> : <WatchList />}</div>
    </Dialog>
  );
}

function WatchList() {
  const { value, error } = useLive(() => call("list_watches"), []);
  if (!value) return error ? <Notice tone="error">{error}</Notice> : <Spinner />;
  if (!value.watches.length) {
    return (
      <Blank icon={Bell} title={t("No watches yet")}>
        {t("Open a run under Activity and choose Watch. It is then repeated, and you are told what changed.")}
      </Blank>
    );
  }
  return (
    <>
      {value.watches.map((watch) => (
        <WatchCard key={watch.name} watch={watch} />
      ))}
      <div class="row">
        <small class="grow">{t("Watches run while the explorer's server is running.")}</small>
        <Button look="small" onClick={() => openDialog(<ScheduleDialog />)}>
          {t("Let the system run them")}
        </Button>
      </div>
    </>
  );
}

function WatchCard({ watch }: { watch: Watch }) {
  const { name } = watch;
  const { busy, error, attempt } = useAttempt();
  const [said, setSaid] = useState<string[]>([]);
  useEffect(() => void (busy && setSaid([])), [busy]);
  const act = (label: Phrase, work: () => Promise<string[]>) => (
    <Button look="small" disabled={busy} onClick={() => attempt(async () => setSaid(await work())).then(refresh)}>
      {t(label)}
    </Button>
  );
  async function runNow() {
    const { runs, warnings } = await call("run_watches", { name });
    return [...runs.map((run) => run.message), ...warnings];
  }
  const askToRemove = () =>
    openDialog(
      <FormDialog
        title={t("Remove the watch {name}", { name })}
        action={t("Remove the watch")}
        danger
        onSubmit={() => call("remove_watch", { name }).then(refresh)}
      >
        <p>{t("Its alerts and its evidence are kept.")}</p>
      </FormDialog>,
    );
  const last = watch.last_run_at ? t("Last run: {when}", { when: when(watch.last_run_at) }) : t("Not yet run");
  return (
    <article class="card stack" aria-label={name}>
      <div class="row">
        <b class="grow clip">{name}</b>
        {busy && <Spinner />}
        <span class={`chip ${watch.causes.length ? "target" : ""}`}>{t(STATES[watch.state])}</span>
      </div>
      <small>
        {t("Repeats {run} every {every}", { run: watch.run, every: watch.every })} · {last} ·{" "}
        {t("Due: {when}", { when: when(watch.due_at) })}
      </small>
      <Warnings of={watch.warnings} />
      {watch.undelivered > 0 && <Notice tone="warning">{t("A notification is waiting to be sent.")}</Notice>}
      <Notice tone="error">{error}</Notice>
      <Notice>{said.join(" ")}</Notice>
      <div class="row wrap">
        {act("Run now", runNow)}
        <Button look="small" onClick={() => openDialog(<WatchForm run={watch.run} watch={watch} />)}>
          {t("Change the watch")}
        </Button>
        {watch.notify.length > 0 &&
          act("Send a test", async () => [(await call("send_test_notification", { name })).message])}
        <Button look="small" onClick={askToRemove}>
          {t("Remove the watch")}
        </Button>
      </div>
    </article>
  );
}

function ScheduleDialog() {
  const [scheduler, setScheduler] = useState<Scheduler>();
  const { value, error } = useLoaded(() => call("get_watch_schedule", { scheduler }), [scheduler]);
  return (
    <Dialog title={t("Let the system run them")} size="wide">
      <div class="body stack">
        <Choice
          label={t("Scheduler")}
          value={value?.scheduler ?? "cron"}
          onChange={(chosen) => setScheduler(chosen as Scheduler)}
          options={[
            ["cron", "cron"],
            ["systemd", "systemd"],
            ["launchd", "launchd (macOS)"],
            ["windows", t("Task Scheduler (Windows)")],
          ]}
        />
        <Notice tone="error">{error}</Notice>
        {value?.files.map(({ path, text }) => (
          <div key={path} class="stack">
            <small>{path ? t("Save this as {path}:", { path }) : t("Add this line to your crontab:")}</small>
            <div class="diff">
              <code>{text}</code>
            </div>
          </div>
        ))}
        <small>{t("This command puts it into effect:")}</small>
        <code>{value?.install}</code>
      </div>
    </Dialog>
  );
}
