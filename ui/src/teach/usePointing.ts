// What a click on the saved page does.
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { PageReplica } from "../evidence/PageReplica";
import { useAttempt } from "../parts/hooks";
import { isRecord } from "../parts/values";
import { type Draft, draft, selectorOf, unused } from "./lesson";

export type Mode =
  { kind: "one" } | { kind: "list"; first?: number } | { kind: "column"; of: number } | { kind: "next" };

export function usePointing(id: string, dom: string, replica: PageReplica | undefined, held: Draft[]) {
  const [fields, setFields] = useState(held);
  const [nextPage, setNextPage] = useState<string>();
  const [mode, setMode] = useState<Mode>({ kind: "one" });
  const [latest, setLatest] = useState<{ key: number; element?: number }>();
  const listing = useRef<Promise<unknown>>(Promise.resolve());
  const { busy, error, attempt } = useAttempt();
  const point = (elements: number[], more: { within?: string; next_page?: boolean } = {}) =>
    call("point_at", { id, dom, elements, ...more });
  const update = (key: number, change: (field: Draft) => Draft) =>
    setFields((now) => now.map((field) => (field.key === key ? change(field) : field)));

  function replace(key: number, now: Draft | null) {
    setFields((all) => all.flatMap((field) => (field.key === key ? (now ?? []) : field)));
    if (!now && mode.kind === "column" && mode.of === key) setMode({ kind: "list" });
  }

  function append(field: Draft, element?: number) {
    setFields((now) => [...now, { ...field, name: unused(field.name, now) }]);
    setLatest({ key: field.key, element });
  }

  async function addList(first: number, second: number) {
    setMode({ kind: "list" });
    const { rule, column, name, elements } = await point([first, second]);
    const rowClass = /\.([a-z]+)$/i.exec(selectorOf(rule) ?? "")?.[1];
    const list = {
      ...draft(rowClass ?? "items", rule, elements),
      columns: column ? [draft(name || "text", column)] : [],
    };
    append(list);
    setMode(column ? { kind: "column", of: list.key } : { kind: "one" });
  }

  async function addColumn(key: number, element: number) {
    const { column, name } = await point([element], {
      within: selectorOf(fields.find((field) => field.key === key)?.rule ?? null),
    });
    const added = draft(name || "text", column);
    update(key, (list) => {
      const { as: _, ...rule } = isRecord(list.rule) ? list.rule : {};
      return { ...list, rule, columns: [...list.columns, { ...added, name: unused(added.name, list.columns) }] };
    });
    setLatest({ key: added.key });
  }

  const pick = (element: number) =>
    attempt(async () => {
      if (mode.kind === "column") return addColumn(mode.of, element);
      if (mode.kind === "list") {
        if (mode.first === undefined) return setMode({ kind: "list", first: element });
        const added = addList(mode.first, element);
        listing.current = added.catch(() => {});
        return added;
      }
      const { rule, name, elements } = await point([element], { next_page: mode.kind === "next" });
      if (mode.kind === "one") return append(draft(name || "field", rule, elements), elements[0]);
      setNextPage(selectorOf(rule));
      setMode({ kind: "one" });
    });

  const widen = () =>
    attempt(async () => {
      const parent = latest?.element === undefined ? undefined : replica?.parentOf(latest.element);
      if (!latest || parent === undefined) return;
      const { rule, elements } = await point([parent]);
      update(latest.key, (field) => ({ ...field, rule, elements }));
      setLatest({ key: latest.key, element: elements[0] });
    });

  const current = useRef(pick);
  current.current = pick;
  useEffect(() => {
    if (!replica) return;
    const { page } = replica;
    page.addEventListener("mousemove", (event) => replica.outline("hover", [replica.numberAt(event) ?? -1], "#3b5bdb"));
    page.documentElement.addEventListener("mouseleave", () => replica.outline("hover", [], ""));
    page.addEventListener("mousedown", (event) => event.preventDefault());
    page.addEventListener("click", async (event) => {
      if (event.detail > 1) return; // a double click is one field
      const element = replica.numberAt(event) ?? 0;
      await listing.current; // a click on a column can come before its list is there
      void current.current(element);
    });
    page.documentElement.style.setProperty("cursor", "crosshair", "important");
  }, [replica]);
  useEffect(() => {
    const first = mode.kind === "list" && mode.first !== undefined ? [mode.first] : [];
    replica?.outline("chosen", [...fields.flatMap((field) => field.elements), ...first], "#12a150");
  }, [replica, fields, mode]);

  return { fields, replace, nextPage, setNextPage, mode, setMode, latest, busy, error, pick, widen };
}
