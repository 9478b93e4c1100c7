import { ArrowUp, Sparkles, Square, SquarePen } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import { call, request } from "../api/client";
import type { Result } from "../api/types";
import { Blank, Button, Choice, Notice, Spinner } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { settingsChanges } from "../settings/form";
import { openSettings } from "../settings/SettingsDialog";
import { showError } from "../state/overlays";
import { language } from "../state/preferences";
import { t } from "../words/words";
import { ask, conversation, draft, events, openConversation, turn } from "./conversation";
import { Transcript } from "./Transcript";

type Status = Result<"echo_status">;

/** The model's prefix is left out: `openai:` is also the protocol of servers that are not OpenAI's. */
function Recipient({ model, server }: Status) {
  if (!model || !server) return null;
  const values = { name: model.slice(model.indexOf(":") + 1), server };
  return (
    <small>
      {/^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/.test(server)
        ? t("What it reads is sent to {name} at {server}, on this machine.", values)
        : t("What it reads is sent to {name} at {server}.", values)}
    </small>
  );
}

let wordedIn = language.peek();

export function Echo() {
  const status = useLoaded<Status>(async () => (await request("echo/status")).json(), [settingsChanges.value]);
  const earlier = useLoaded(() => call("list_conversations"), [conversation.value]).value?.conversations ?? [];
  const prompt = draft.value;
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => void log.current?.scrollTo({ top: log.current.scrollHeight }), [events.value]);
  // The server words the events for one language, so a switch loads them again.
  useEffect(() => {
    if (turn.value || wordedIn === language.value) return;
    wordedIn = language.value;
    if (conversation.value) openConversation(conversation.value).catch(showError);
  }, [language.value, turn.value]);

  const busy = turn.value !== null;

  async function send(event: Event) {
    event.preventDefault();
    if (busy || !prompt.trim()) return;
    draft.value = "";
    if (!(await ask(prompt))) draft.value ||= prompt;
  }

  return (
    <div class="echo">
      {earlier.length > 0 && (
        <div class="bar" inert={busy}>
          <Choice
            bare
            label={t("Conversation")}
            value={conversation.value ?? ""}
            onChange={(id) => openConversation(id || null).catch(showError)}
            options={[["", t("New conversation")], ...earlier.map(({ id, title }) => [id, title] as const)]}
          />
          <Button icon={SquarePen} label={t("New conversation")} look="quiet" onClick={() => openConversation(null)} />
        </div>
      )}
      <div ref={log} class="scroll stack" role="log">
        {!events.value.length && (
          <Blank icon={Sparkles} title={t("Ask Echo")}>
            <p>
              {t(
                "It can search, capture and read for you, and asks before it logs in, deletes or does anything large.",
              )}
            </p>
            {status.value && <Recipient {...status.value} />}
          </Blank>
        )}
        <Notice tone="warning">{status.value?.problem ?? status.error}</Notice>
        {status.value && (status.value.problem || !events.value.length) && (
          <Button look={status.value.problem ? "primary" : "quiet small"} onClick={() => openSettings("model")}>
            {t(status.value.problem ? "Choose a model" : "Change the model")}
          </Button>
        )}
        <Transcript />
        {busy && <Spinner />}
      </div>
      <form class="row" onSubmit={send}>
        <textarea
          class="grow"
          rows={2}
          aria-label={t("Ask Echo")}
          placeholder={t("Ask Echo")}
          disabled={!!status.value?.problem}
          value={prompt}
          onInput={(event) => {
            draft.value = event.currentTarget.value;
          }}
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && send(event)}
        />
        {busy ? (
          <Button key="stop" icon={Square} label={t("Stop")} onClick={() => turn.value?.abort()} />
        ) : (
          <Button key="send" icon={ArrowUp} label={t("Send")} look="primary" disabled={!prompt.trim()} />
        )}
      </form>
    </div>
  );
}
