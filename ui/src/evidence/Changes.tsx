// What differs between two captures of a page, and the history of its fields and records.
import { Equal, History } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Visit } from "../api/types";
import { Blank, Choice, Notice, Segments, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { asText } from "../parts/values";
import { enricherName } from "../words/enrichers";
import { plainName } from "../words/names";
import { inUtc, lastPart, t } from "../words/words";

const CHANGES_SHOWN = 200;

export function Changes({ node, visits }: { node: { id: string }; visits: Visit[] }) {
  const readable = visits.filter(contentOf);
  const latest = latestPair(readable);
  const [tab, setTab] = useState<"captures" | "fields">(latest ? "captures" : "fields");
  return (
    <Dialog title={t("What changed")} size="wide">
      <div class="bar">
        <Segments
          value={tab}
          onChange={setTab}
          options={[
            ["captures", t("Between two captures")],
            ["fields", t("Fields and records")],
          ]}
        />
      </div>
      <div class="body stack">
        {tab === "fields" ? (
          <FieldHistory id={node.id} />
        ) : latest ? (
          <Comparison visits={readable} latest={latest} />
        ) : (
          <Blank icon={History} title={t("Capture the page again to have something to compare")} />
        )}
      </div>
    </Dialog>
  );
}

const contentOf = (visit?: Visit) =>
  ["dom", "text", "file"].map((kind) => visit?.captures.find((each) => each.kind === kind)?.sha256).find(Boolean);

/** The last two visits of one address, the older first. Of a list's pages and attachments, one that changed. */
function latestPair(visits: Visit[]): string[] | undefined {
  const pairs = [...new Set(visits.map((visit) => visit.url))]
    .map((url) => visits.flatMap((visit, index) => (visit.url === url ? [index] : [])).slice(0, 2))
    .filter((pair) => pair.length === 2);
  const differs = (pair: number[]) => new Set(pair.map((index) => contentOf(visits[index]))).size > 1;
  return (pairs.find(differs) ?? pairs[0])?.toReversed().map(String);
}

function Comparison({ visits, latest }: { visits: Visit[]; latest: string[] }) {
  const [[before, after], setPair] = useState(latest);
  const [older, newer] = [visits[Number(before)], visits[Number(after)]];
  const pair = { before: contentOf(older) ?? "", after: contentOf(newer) ?? "" };
  const { value, error } = useLoaded(() => call("compare_captures", pair), [before, after]);
  const severalPages = new Set(visits.map((visit) => visit.url)).size > 1;
  const options = visits.map(
    (visit, index) =>
      [String(index), `${inUtc(visit.captured_at)} ${severalPages ? lastPart(visit.url) : ""}`] as const,
  );
  return (
    <>
      <div class="pair">
        <Choice
          label={t("Before")}
          value={before ?? ""}
          options={options}
          onChange={(index) => setPair([index, after ?? ""])}
        />
        <Choice
          label={t("After")}
          value={after ?? ""}
          options={options}
          onChange={(index) => setPair([before ?? "", index])}
        />
      </div>
      <Notice tone="error">{error}</Notice>
      {older?.url !== newer?.url && (
        <Notice tone="warning">{t("These captures are of two different addresses.")}</Notice>
      )}
      {value?.shortened && <Notice tone="warning">{t("Only the first 5,000 lines were compared.")}</Notice>}
      {value?.lines.length === 0 && (
        <Blank
          icon={Equal}
          title={
            pair.before === pair.after
              ? t("The two files are identical")
              : t("The files differ, but their text is the same")
          }
        />
      )}
      <div class="diff">
        {value?.lines.map(({ change, text }, index) =>
          change === "added" ? (
            <ins key={index}>{text}</ins>
          ) : change === "removed" ? (
            <del key={index}>{text}</del>
          ) : (
            <span key={index}>{text || "⋯"}</span>
          ),
        )}
      </div>
    </>
  );
}

function FieldHistory({ id }: { id: string }) {
  const { value, error } = useLoaded(() => call("history", { id }), []);
  if (!value) return error ? <Notice tone="error">{error}</Notice> : <Spinner />;
  return (
    <>
      {value.history.toReversed().map((entry, index) => (
        <div key={index} class="card stack">
          <div class="row">
            <b class="grow">{entry.enricher ? enricherName(entry.enricher) : t("Edit or import")}</b>
            <small>
              {inUtc(entry.observed_at)} · {entry.run}
            </small>
          </div>
          {entry.changes.slice(0, CHANGES_SHOWN).map(({ field, before, after }, at) => (
            <div key={at} class="change">
              <small>{plainName(field)}</small>
              <div class="diff">
                {before !== null && <del>{asText(before)}</del>}
                {after !== null && <ins>{asText(after)}</ins>}
              </div>
            </div>
          ))}
          {entry.changes.length > CHANGES_SHOWN && (
            <small>{t("and {n} more", { n: entry.changes.length - CHANGES_SHOWN })}</small>
          )}
          {!entry.complete && <Notice tone="warning">{t("Only a part was read, so more may have changed.")}</Notice>}
          {entry.not_checked.map(({ field, count }) => (
            <Notice key={field}>
              {t("{name}: {n} records were outside what was read again, and were not checked.", {
                name: field,
                n: count,
              })}
            </Notice>
          ))}
        </div>
      ))}
    </>
  );
}
