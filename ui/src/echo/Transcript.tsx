import { Check, Clock, ShieldQuestion, TriangleAlert } from "lucide";
import { ActionButtons, Button, Message, Notice, Spinner } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { t } from "../words/words";
import { Answer } from "./Answer";
import { decide, type EchoEvent, events, turn } from "./conversation";
import { toolName } from "./toolNames";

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
            return <Answer key={at} text={event.text} checked={all("citations", at)[0]?.nodes ?? []} />;
          case "tool_call":
            return <ToolCall key={at} call={event} at={at} live={at > turnStart} />;
          case "approval":
            return <Approval key={at} approval={event} at={at} live={at > turnStart} />;
          case "error":
            return (
              <Notice key={at} tone="error">
                <Message text={event.message} />
                <ActionButtons of={event.messages} />
              </Notice>
            );
          default:
            return null;
        }
      })}
    </>
  );
}

function ToolCall({ call, at, live }: { call: Of<"tool_call">; at: number; live: boolean }) {
  const result = all("tool_result", at).find((each) => each.call === call.id);
  const progress = all("progress", at).findLast((each) => each.call === call.id);
  return (
    <details class="tool">
      <summary class="row">
        {!result && live ? <Spinner /> : <Mark result={result} />}
        <span>{toolName(call.name)}</span>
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
