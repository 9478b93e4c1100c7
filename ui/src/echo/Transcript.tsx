// Pages can steer Echo's words, so they are drawn as text: no link, no image.
import { Check, Clock, ShieldQuestion, TriangleAlert } from "lucide";
import { Button, Message, Notice, Spinner } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { nodes, reveal } from "../state/graph";
import { showError } from "../state/overlays";
import { spaced, t } from "../words/words";
import { decide, type EchoEvent, events, turn } from "./conversation";

type Of<Kind> = Extract<EchoEvent, { kind: Kind }>;

const all = <Kind extends EchoEvent["kind"]>(kind: Kind, from: number) =>
  events.value.slice(from).filter((event): event is Of<Kind> => event.kind === kind);

export function Transcript() {
  const turnStart = turn.value
    ? events.value.findLastIndex(({ kind }) => kind === "prompt" || kind === "done" || kind === "error")
    : Infinity;
  return (
    <>
      {events.value.map((event, at) => {
        switch (event.kind) {
          case "prompt":
            return (
              <p key={at} class="said mine">
                {event.text}
              </p>
            );
          case "text":
            return <Words key={at} text={event.text} at={at} />;
          case "tool_call":
            return <ToolCall key={at} call={event} at={at} live={at > turnStart} />;
          case "approval":
            return <Approval key={at} approval={event} at={at} live={at > turnStart} />;
          case "error":
            return (
              <Notice key={at} tone="error">
                {event.message}
              </Notice>
            );
          default:
            return null;
        }
      })}
    </>
  );
}

function Words({ text, at }: { text: string; at: number }) {
  const checked = all("citations", at)[0]?.nodes ?? [];
  const cite = (id: string, key: number) => {
    const citation = checked.find((each) => each.id === id);
    if (citation?.exists === false)
      return (
        <span key={key} class="chip bad">
          {id}: {t("no such node")}
        </span>
      );
    return (
      <button
        key={key}
        type="button"
        class="citation"
        title={nodes.value.get(id)?.label ?? citation?.label ?? ""}
        onClick={() => reveal([id]).catch(showError)}
      >
        {id}
      </button>
    );
  };
  const withCitations = (part: string) =>
    part.split(/\b(n\d+)\b/).map((piece, index) => (index % 2 ? cite(piece, index) : piece));
  return (
    <p class="said">
      {text
        .trim()
        .split(/\*\*([^*\n]+)\*\*/)
        .map((part, index) => (index % 2 ? <b key={index}>{withCitations(part)}</b> : withCitations(part)))}
    </p>
  );
}

function ToolCall({ call, at, live }: { call: Of<"tool_call">; at: number; live: boolean }) {
  const result = all("tool_result", at).find((each) => each.call === call.id);
  const progress = all("progress", at).findLast((each) => each.call === call.id);
  return (
    <details class="tool">
      <summary class="row">
        {!result && live ? <Spinner /> : <Mark result={result} />}
        <span>{spaced(call.name)}</span>
        <small class="grow clip">{result?.summary ?? progress?.message}</small>
      </summary>
      <code class="value">{JSON.stringify(call.arguments)}</code>
      <small class="value">{result?.summary}</small>
    </details>
  );
}

function Mark({ result }: { result?: Of<"tool_result"> }) {
  const [icon, label] = !result?.ok
    ? [TriangleAlert, t("It did not go well")]
    : result.running
      ? [Clock, t("It had not ended yet")]
      : [Check, t("It went well")];
  return (
    <span class="row" role="img" aria-label={label} title={label}>
      <Icon of={icon} size={14} />
    </span>
  );
}

function Approval({ approval, at, live }: { approval: Of<"approval">; at: number; live: boolean }) {
  const decision = all("decision", at).find((each) => each.approval === approval.id);
  return (
    <div class={`card stack ${live && !decision ? "asking" : ""}`}>
      <b class="row">
        <Icon of={ShieldQuestion} />
        {t("Echo asks for your approval")}
      </b>
      {approval.concerns.map(({ message }, index) => (
        <p key={index} class="value">
          <Message text={message} />
        </p>
      ))}
      <div class="row">
        {live && !decision ? (
          <>
            <Button look="primary" onClick={() => decide(approval.id, true)}>
              {t("Approve")}
            </Button>
            <Button onClick={() => decide(approval.id, false)}>{t("Decline")}</Button>
          </>
        ) : (
          <span class={`chip ${decision?.approved ? "offline" : ""}`}>
            {decision?.approved ? t("approved") : t("not approved")}
          </span>
        )}
      </div>
    </div>
  );
}
