// What the watches found, each change with its evidence from before and after.
import { Bell } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Json, View } from "../api/types";
import { openVisit } from "../evidence/Evidence";
import { ActionButtons, Blank, Button, Notice, ShowMore, Spinner } from "../parts/controls";
import { useLive } from "../parts/hooks";
import { asText, isRecord } from "../parts/values";
import { plainName } from "../words/names";
import { t, when } from "../words/words";

const ALERTS_AT_ONCE = 20;
const CHANGES_AT_ONCE = 30;
const MOST_CHARS = 1000; // a replaced file gives all the lines that differ

export function Alerts() {
  const [limit, setLimit] = useState(ALERTS_AT_ONCE);
  const [most, setMost] = useState(CHANGES_AT_ONCE);
  const { value, error } = useLive(() => call("list_alerts", { limit, most_changes: most }), [limit, most]);
  if (!value) return error ? <Notice tone="error">{error}</Notice> : <Spinner />;
  if (!value.total) return <Blank icon={Bell} title={t("No alerts")} />;
  return (
    <>
      {value.alerts.map((alert) => (
        <article key={alert.id} class="card stack" aria-label={alert.id}>
          <small>{[when(alert.raised_at), alert.id, alert.run].filter(Boolean).join(" · ")}</small>
          {alert.kind === "cannot_see" ? <Notice tone="warning">{alert.message}</Notice> : <b>{alert.message}</b>}
          <ActionButtons of={alert.messages.filter(({ action }) => action !== "resume")} />
          {alert.changes.map((change, at) => (
            <ChangeRow key={at} change={change} />
          ))}
          <ShowMore
            shown={alert.changes.length}
            total={alert.changes.length < most ? 0 : Object.values(alert.totals).reduce((sum, n) => sum + n, 0)}
            onClick={() => setMost(most * 4)}
          />
          {alert.undelivered && <small>{t("A notification is waiting to be sent.")}</small>}
        </article>
      ))}
      <ShowMore shown={value.alerts.length} total={value.total} onClick={() => setLimit(limit * 2)} />
    </>
  );
}

/** An edited record shows its first field, which usually names it, and the fields that differ. */
function shown(value: Json, other: Json): string {
  if (typeof value === "string" && value.length > MOST_CHARS) return `${value.slice(0, MOST_CHARS)}…`;
  if (!isRecord(value) || !isRecord(other)) return asText(value);
  return Object.entries(value)
    .filter(([name, each], at) => at === 0 || JSON.stringify(each) !== JSON.stringify(other[name]))
    .map(([name, each]) => `${plainName(name)}: ${asText(each)}`)
    .join(" · ");
}

function ChangeRow({ change }: { change: View<"Change"> }) {
  const { node, before, after } = change;
  const evidence = [
    [t("Before"), change.before_capture],
    [t("After"), change.after_capture],
  ] as const;
  return (
    <div class="change">
      <small class="clip" title={change.label}>
        {plainName(change.field)}
      </small>
      <div class="stack">
        <div class="diff">
          {before !== null && <del>{shown(before, after)}</del>}
          {after !== null && <ins>{shown(after, before)}</ins>}
        </div>
        <div class="row">
          <small class="grow clip">{change.kind === "field" && change.key ? change.key : change.label}</small>
          {evidence.map(
            ([label, capture]) =>
              capture && (
                <Button key={label} look="small" onClick={() => openVisit({ id: node }, { captures: [capture] })}>
                  {label}
                </Button>
              ),
          )}
        </div>
      </div>
    </div>
  );
}
