// A profile's browser inside the explorer: its address line, its tabs and its page.
import { ArrowLeft, ArrowRight, Camera, Check, RotateCw, X } from "lucide";
import { useRef, useState } from "preact/hooks";
import { Button, Message, Spinner } from "../../parts/controls";
import { t } from "../../words/words";
import { Screen } from "./Screen";
import type { LiveSession } from "./session";
import "./live.css";

export function LiveBrowser({ session, browse }: { session: LiveSession; browse?: boolean }) {
  const line = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const [isDone, setDone] = useState(false);
  const state = session.state.value;
  const url = state?.tabs.find((tab) => tab.id === state.shown)?.url ?? "";
  const command = (kind: "back" | "forward" | "reload" | "capture") => () => session.send({ kind });

  function go(event: SubmitEvent) {
    event.preventDefault();
    session.send({ kind: "go", url: line.current?.value ?? "" });
    line.current?.closest("dialog")?.querySelector("textarea")?.focus();
  }
  /** A browser's own shortcuts. Every other key goes to the page. */
  function onShortcut(event: KeyboardEvent) {
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const isAlt = event.altKey && !navigator.platform.startsWith("Mac"); // there, Option moves by words
    const shortcuts: Record<string, (() => unknown) | undefined> = {
      "ctrl+l": () => line.current?.focus(),
      "ctrl+r": command("reload"),
      f5: command("reload"),
      "alt+arrowleft": command("back"),
      "alt+arrowright": command("forward"),
    };
    const run = shortcuts[`${isCommand ? "ctrl+" : isAlt ? "alt+" : ""}${event.key}`.toLowerCase()];
    if (!run) return;
    event.preventDefault();
    event.stopPropagation();
    run();
  }
  function finish() {
    setDone(true);
    session.send({ kind: "done" });
  }

  return (
    <div class="live" onKeyDownCapture={onShortcut}>
      <form class="bar" onSubmit={go}>
        <Button
          icon={ArrowLeft}
          label={t("Back")}
          look="quiet"
          disabled={!state?.can_go_back}
          onClick={command("back")}
        />
        <Button
          icon={ArrowRight}
          label={t("Forward")}
          look="quiet"
          disabled={!state?.can_go_forward}
          onClick={command("forward")}
        />
        <Button icon={RotateCw} label={t("Reload")} look="quiet" disabled={!state} onClick={command("reload")} />
        <input
          ref={line}
          class="grow"
          aria-label={t("Address")}
          placeholder="https://"
          autocomplete="off"
          spellcheck={false}
          disabled={!state}
          value={typed ?? url}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onFocus={(event) => event.currentTarget.select()}
          onBlur={() => setTyped(undefined)}
        />
        <span class="live-loading">{state?.loading && <Spinner />}</span>
        {browse && (
          <Button icon={Camera} look="primary" disabled={!url} onClick={command("capture")}>
            {t("Capture this page")}
          </Button>
        )}
        <Button icon={Check} look={browse ? "" : "primary"} busy={isDone} onClick={finish}>
          {t("I am done")}
        </Button>
      </form>
      <Screen session={session} />
      <div class="live-status">
        {state && state.tabs.length > 1 && (
          <nav class="segments" aria-label={t("Tabs and pop-ups")}>
            {state.tabs.map(({ id, title, url }) => (
              <span key={id} class="row">
                <Button pressed={id === state.shown} onClick={() => session.send({ kind: "show_tab", tab: id })}>
                  <span class="clip">{title || url || t("New tab")}</span>
                </Button>
                <Button
                  icon={X}
                  label={t("Close {name}", { name: title || url })}
                  onClick={() => session.send({ kind: "close_tab", tab: id })}
                />
              </span>
            ))}
          </nav>
        )}
        <span class={`grow ${session.notice.value ? "" : "faint"}`} role="status">
          <Message
            text={
              session.notice.value ||
              (browse
                ? t("Unfold what you want to keep, then capture the page. Ctrl+Shift+S does that too.")
                : t("Log in as usual, then press “I am done”. Nothing that you type is recorded."))
            }
          />
        </span>
      </div>
    </div>
  );
}
