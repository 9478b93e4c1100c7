// The conversation with Echo that this tab shows. It goes on while the panel is closed.
import { signal } from "@preact/signals";
import { asJson, call, messageOf, Refusal, request } from "../api/client";
import type { CodedMessage, Result } from "../api/types";
import { panel, showToast } from "../state/overlays";
import { t } from "../words/words";

export type EchoEvent =
  Result<"read_conversation">["events"][number] | { kind: "error"; message: string; messages: CodedMessage[] };

export const conversation = signal<string | null>(null);
export const events = signal<EchoEvent[]>([]);
export const draft = signal("");
/** Set while Echo is at work; aborting it stops the turn. */
export const turn = signal<AbortController | null>(null);

function showEcho() {
  panel.value = "echo";
}

function receive(event: EchoEvent) {
  const last = events.value.at(-1);
  if (event.kind === "prompt") conversation.value = event.conversation;
  if (event.kind === "approval" && panel.value !== "echo")
    showToast(t("Echo asks for your approval"), "warning", { label: t("Show"), run: showEcho });
  if (event.kind === "text" && last?.kind === "text")
    events.value = events.value.with(-1, { ...last, text: last.text + event.text });
  else events.value = [...events.value, event];
}

/** False when the prompt was not taken, so that it can be sent again. */
export async function ask(prompt: string): Promise<boolean> {
  const aborter = new AbortController();
  let taken = false;
  turn.value = aborter;
  try {
    const response = await request("echo/turn", {
      ...asJson({ prompt, conversation: conversation.value }),
      signal: aborter.signal,
    });
    taken = true;
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) receive(JSON.parse(line));
    }
    if (events.value.at(-1)?.kind !== "done")
      throw new Error(t("The answer was cut off. What Echo did so far is kept."));
  } catch (error) {
    receive({
      kind: "error",
      message: aborter.signal.aborted ? t("Stopped. What Echo did so far is kept.") : messageOf(error),
      messages: error instanceof Refusal ? error.messages : [],
    });
  } finally {
    turn.value = null;
  }
  return taken;
}

export const decide = (approval: string, approved: boolean) => request("echo/decide", asJson({ approval, approved }));

export async function openConversation(id: string | null) {
  events.value = id ? (await call("read_conversation", { id })).events : [];
  conversation.value = id;
}
