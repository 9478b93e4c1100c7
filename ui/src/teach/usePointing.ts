// What a click on the saved page does.
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Fields, Json } from "../api/types";
import type { PageReplica } from "../evidence/PageReplica";
import { useAttempt } from "../parts/hooks";
import { isRecord } from "../parts/values";
import { type Draft, draft, repointed, selectorOf, unused } from "./lesson";

/** An element, and which of its own texts was meant. */
interface Click {
  element: number;
  text_after?: number;
}

export type Mode =
  { kind: "one" } | { kind: "list"; first?: Click } | { kind: "column"; of: number } | { kind: "next" };

const pointedDraft = (name: string, rule: Fields, elements?: number[]) => ({
  ...draft(name, rule, elements),
  pointed: rule,
});

export function usePointing(
  id: string,
  dom: string,
  replica: PageReplica | undefined,
  held: Draft[],
  heldNextPage: Json,
) {
  const [fields, setFields] = useState(held);
  const [nextPage, setNextPage] = useState(heldNextPage);
  const [mode, setMode] = useState<Mode>({ kind: "one" });
  const [latest, setLatest] = useState<{ key: number; wider?: number }>();
  const listing = useRef<Promise<unknown>>(Promise.resolve());
  const { busy, error, attempt } = useAttempt();
  const point = (elements: number[], more: { within?: string; next_page?: boolean; text_after?: number } = {}) =>
    call("point_at", { id, dom, elements, ...more });
  const update = (key: number, change: (field: Draft) => Draft) =>
    setFields((now) => now.map((field) => (field.key === key ? change(field) : field)));

  function replace(key: number, now: Draft | null) {
    setFields((all) => all.flatMap((field) => (field.key === key ? (now ?? []) : field)));
    if (!now && mode.kind === "column" && mode.of === key) setMode({ kind: "list" });
  }

  function append(field: Draft, wider?: number) {
    setFields((now) => [...now, { ...field, name: unused(field.name, now) }]);
    setLatest({ key: field.key, wider });
  }

  async function addList({ element: first, text_after }: Click, second: number) {
    setMode({ kind: "list" });
    const { rule, column, name, elements } = await point([first, second], { text_after });
    const rowClass = /\.([a-z]+)$/i.exec(selectorOf(rule) ?? "")?.[1];
    const list = {
      ...draft(rowClass ?? "items", rule, elements),
      columns: column ? [pointedDraft(name || "text", column)] : [],
    };
    append(list);
    setMode(column ? { kind: "column", of: list.key } : { kind: "one" });
  }

  async function addColumn(key: number, { element, text_after }: Click) {
    const { column, name } = await point([element], {
      within: selectorOf(fields.find((field) => field.key === key)?.rule ?? null),
      text_after,
    });
    const added = pointedDraft(name || "text", column ?? {});
    update(key, (list) => {
      const { as: _, ...rule } = isRecord(list.rule) ? list.rule : {};
      return { ...list, rule, columns: [...list.columns, { ...added, name: unused(added.name, list.columns) }] };
    });
    setLatest({ key: added.key });
  }

  const pick = (element: number, at: MouseEvent | string) =>
    choose({ element, text_after: replica?.textIn(element, at) });

  const choose = (click: Click) =>
    attempt(async () => {
      const { element, text_after } = click;
      if (mode.kind === "column") return addColumn(mode.of, click);
      if (mode.kind === "list") {
        if (mode.first === undefined) return setMode({ kind: "list", first: click });
        const added = addList(mode.first, element);
        listing.current = added.catch(() => {});
        return added;
      }
      const { rule, name, elements, label } = await point([element], { next_page: mode.kind === "next", text_after });
      const [taken = element] = elements;
      // From the text after a label, the next step is its whole element.
      const wider = label ? taken : replica?.parentOf(taken);
      if (mode.kind === "one") return append(pointedDraft(name || "field", rule, elements), wider);
      setNextPage(selectorOf(rule) ?? null);
      setMode({ kind: "one" });
    });

  const widen = () =>
    attempt(async () => {
      if (latest?.wider === undefined) return;
      const { rule, elements } = await point([latest.wider]);
      update(latest.key, (field) => repointed(field, rule, elements));
      setLatest({ key: latest.key, wider: replica?.parentOf(elements[0] ?? latest.wider) });
    });

  const current = useRef(choose);
  current.current = choose;
  useEffect(() => {
    if (!replica) return;
    const { page } = replica;
    page.addEventListener("mousemove", (event) => replica.outline("hover", [replica.numberAt(event) ?? -1], "#3b5bdb"));
    page.documentElement.addEventListener("mouseleave", () => replica.outline("hover", [], ""));
    page.addEventListener("mousedown", (event) => event.preventDefault());
    page.addEventListener("click", async (event) => {
      if (event.detail > 1) return; // a double click is one field
      const element = replica.numberAt(event) ?? 0;
      const text_after = replica.textIn(element, event);
      await listing.current; // a click on a column can come before its list is there
      void current.current({ element, text_after });
    });
    page.documentElement.style.setProperty("cursor", "crosshair", "important");
  }, [replica]);
  useEffect(() => {
    const first = mode.kind === "list" && mode.first !== undefined ? [mode.first.element] : [];
    replica?.outline("chosen", [...fields.flatMap((field) => field.elements), ...first], "#12a150");
  }, [replica, fields, mode]);

  return { fields, replace, nextPage, setNextPage, mode, setMode, latest, busy, error, pick, widen };
}
