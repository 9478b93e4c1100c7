// The project's events in order, under the graph or the table, which the chosen period filters.
import { signal } from "@preact/signals";
import { ArrowDownUp, CalendarRange, CalendarX, X } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Result, View } from "../api/types";
import { Blank, Button, Check, Choice, Notice, ShowMore, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLive } from "../parts/hooks";
import { NodeButton } from "../parts/values";
import { clearPeriod, nodes, onlyTag, period, selection } from "../state/graph";
import { openDialog } from "../state/overlays";
import { plainName } from "../words/names";
import { t } from "../words/words";
import { Bars } from "./Bars";
import { EventRow } from "./EventRow";
import { changePeriod, PeriodFields, usePeriodFilter } from "./PeriodFields";
import "./timeline.css";

const AT_ONCE = 100;
const isOpen = signal(false);

/** Closing it lifts the period, so that no filter is out of sight. */
function toggle() {
  isOpen.value = !isOpen.value;
  clearPeriod();
}

export const TimelineButton = () => (
  <Button icon={CalendarRange} look="small" pressed={isOpen.value} onClick={toggle}>
    {t("Timeline")}
  </Button>
);

export const Timeline = () => (isOpen.value ? <OpenTimeline /> : null);

function OpenTimeline() {
  const [kind, setKind] = useState("");
  const [descending, setDescending] = useState(false);
  const [only, setOnly] = useState<string[] | null>(null);
  const [limit, setLimit] = useState(AT_ONCE);
  const { since, until, keep_undated = false } = period.value ?? {};
  const held = only?.filter((id) => nodes.value.has(id));
  const asked = { since, until, kind: (kind || null) as View<"Event">["kind"] | null, nodes: held, descending };
  const question = JSON.stringify([asked, onlyTag.value]);
  const { value: found, error } = useLive(
    () => call("list_events", { ...asked, tag: onlyTag.value, limit }),
    [question, limit],
  );
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    setLimit(AT_ONCE);
    list.current?.scrollTo({ top: 0 });
  }, [question]);
  usePeriodFilter();
  return (
    <section class="timeline" aria-label={t("Timeline")}>
      <div class="bar">
        <PeriodFields />
        <span class="grow" />
        <Choice
          bare
          label={t("Kind of event")}
          value={kind}
          onChange={setKind}
          options={[
            ["", t("All events")],
            ["fact", t("Facts")],
            ["link", t("Links")],
            ["post", t("Posts")],
            ["mail", t("Mail")],
          ]}
        />
        <Button
          look="small"
          pressed={!!held?.length}
          disabled={!held?.length && !selection.value.length}
          onClick={() => setOnly(held?.length ? null : selection.value)}
        >
          {t("Only the selection")}
        </Button>
        <Button
          icon={ArrowDownUp}
          label={t("Latest first")}
          look="quiet small"
          pressed={descending}
          onClick={() => setDescending(!descending)}
        />
        <Button icon={X} label={t("Close the timeline")} look="quiet small" onClick={toggle} />
      </div>
      <Notice tone="error">{error}</Notice>
      {found && <Bars bars={found.bars} total={found.total} />}
      <div ref={list} class="scroll">
        {!found && !error && <Spinner />}
        {found?.events.map((event, at) => (
          <EventRow key={at} event={event} />
        ))}
        {found && (
          <ShowMore shown={found.events.length} total={found.total} onClick={() => setLimit(limit + AT_ONCE)} />
        )}
        {found?.total === 0 && <Blank icon={CalendarX} title={t("No events with these filters")} />}
      </div>
      <footer class="row">
        <small class="grow" role="status">
          {found?.message}
        </small>
        {!!found?.unread_total && (
          <Button look="quiet small" onClick={() => showUnread(found)}>
            {t("Unread dates")}
          </Button>
        )}
        {period.value && (
          <Check
            label={t("Keep undated nodes")}
            value={keep_undated}
            onChange={(keep) => changePeriod({ keep_undated: keep })}
          />
        )}
      </footer>
    </section>
  );
}

async function showUnread({ unread, unread_total }: Result<"list_events">) {
  const { rows } = await call("table_page", { filter: { ids: unread.map(({ node }) => node) } });
  openDialog(
    <Dialog title={t("Unread dates")}>
      <div class="body stack">
        <p>{t("These values are not on the timeline. Edit them to a date such as 2019-03-14.")}</p>
        {unread.map(({ node, link, field, value }, at) => (
          <div key={at} class="row">
            <NodeButton node={rows.find(({ id }) => id === node) ?? { id: node, type: "text", label: node }} />
            <span class="grow">{`${link ? `${link} · ` : ""}${plainName(field)}: ${value}`}</span>
          </div>
        ))}
        {unread.length < unread_total && (
          <small>{t("{n} of {total} shown", { n: unread.length, total: unread_total })}</small>
        )}
      </div>
    </Dialog>,
  );
}
