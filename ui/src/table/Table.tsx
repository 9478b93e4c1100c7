// The project's nodes as rows, with the canvas's filters and selection.
import { ArrowDown, ArrowUp, SearchX } from "lucide";
import type { TargetedMouseEvent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import { sourcesOf } from "../details/FieldRow";
import { openSources } from "../evidence/Evidence";
import { Blank, Check, Notice, Spinner } from "../parts/controls";
import { useLive } from "../parts/hooks";
import { Icon, TypeBadge } from "../parts/Icon";
import { NodeMenu } from "../running/menus";
import { holdAndSelect, select, selection } from "../state/graph";
import { menu, showError } from "../state/overlays";
import { fieldRank, plainName, typeName } from "../words/names";
import { count, t } from "../words/words";
import { lastOffset, Pager } from "./Pager";
import { type Cell, filter, loadFields, loadPage, onlySelected, type Row, selectAllRows, sorting } from "./rows";

interface Column {
  key: string;
  title: string;
  of: (node: Row) => Cell;
}

const MOST_COLUMNS = 40;

export function Table() {
  const asked = [filter.value, sorting.value];
  // Another filter or order starts at its first page.
  const [turned, setTurned] = useState({ asked, offset: 0 });
  const offset = turned.asked.every((each, at) => each === asked[at]) ? turned.offset : 0;
  const turnTo = (to: number) => setTurned({ asked, offset: to });
  const page = useLive(() => loadPage(offset), [...asked, offset]);
  const fields = useLive(loadFields, [filter.value]);
  const { rows = [], total = 0, offset: first = 0 } = page.value ?? {};
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [first, sorting.value]);
  useEffect(() => void (first > lastOffset(total) && turnTo(lastOffset(total))), [first, total]);

  const names = Object.keys(fields.value?.fields ?? {});
  const columns = columnsOf(fields.value?.fields ?? {});
  const { sort, descending } = sorting.value;
  const chosen = new Set(selection.value);
  const pick = (ids: string[]) => holdAndSelect(ids).catch(showError);
  const toggle = (id: string) =>
    pick(chosen.has(id) ? selection.value.filter((each) => each !== id) : [...selection.value, id]);

  function choose(event: TargetedMouseEvent<HTMLElement>, id: string) {
    const ends = [id, selection.value[0]].map((end) => rows.findIndex((row) => row.id === end));
    if (event.shiftKey && !ends.includes(-1))
      pick(rows.slice(Math.min(...ends), Math.max(...ends) + 1).map((row) => row.id));
    else if (event.ctrlKey || event.metaKey) toggle(id);
    else pick([id]);
  }

  async function showMenu(event: MouseEvent, id: string) {
    event.preventDefault();
    if (!chosen.has(id)) await pick([id]);
    menu.value = { x: event.clientX, y: event.clientY, content: <NodeMenu /> };
  }

  return (
    <div class="table-area">
      <div class="bar">
        <span>
          {rows.length < total
            ? t("{first}–{last} of {total} rows", { first: first + 1, last: first + rows.length, total })
            : page.value && count(total, "{n} row", "{n} rows")}
        </span>
        <Pager offset={offset} total={total} onTurn={turnTo} />
        <span class="grow faint">
          {!page.value && page.loading && <Spinner />}
          {names.length > MOST_COLUMNS && t("{n} of {total} fields", { n: MOST_COLUMNS, total: names.length })}
        </span>
        <Check
          label={t("Only the selection")}
          value={onlySelected.value}
          onChange={(only) => {
            onlySelected.value = only;
          }}
        />
      </div>
      <Notice tone="error">{page.error ?? fields.error}</Notice>
      <div ref={scroller} class="scroll">
        <table class="grid nodes">
          <thead>
            <tr>
              <th>
                <input
                  type="checkbox"
                  aria-label={t("Select all")}
                  checked={total > 0 && chosen.size >= total && rows.every(({ id }) => chosen.has(id))}
                  onChange={(event) => (event.currentTarget.checked ? selectAllRows().catch(showError) : select([]))}
                />
              </th>
              {columns.map(({ key, title }) => (
                <th key={key} aria-sort={sort === key ? (descending ? "descending" : "ascending") : undefined}>
                  <button
                    type="button"
                    class="row"
                    onClick={() => {
                      sorting.value = { sort: key, descending: sort === key && !descending };
                    }}
                  >
                    {title}
                    {sort === key && <Icon of={descending ? ArrowDown : ArrowUp} size={12} />}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((node) => (
              <tr
                key={node.id}
                class={chosen.has(node.id) ? "chosen" : ""}
                onContextMenu={(event) => showMenu(event, node.id)}
              >
                <td>
                  <input
                    type="checkbox"
                    aria-label={node.label}
                    checked={chosen.has(node.id)}
                    onChange={() => toggle(node.id)}
                  />
                </td>
                <td>
                  <button type="button" class="node" title={node.label} onClick={(event) => choose(event, node.id)}>
                    <TypeBadge type={node.type} />
                    <span class="clip">{node.label}</span>
                  </button>
                </td>
                {columns.slice(1).map(({ key, of }) => (
                  <td key={key}>
                    {key.startsWith("@") || of(node) === undefined ? (
                      of(node)
                    ) : (
                      <button
                        type="button"
                        class="cited clip"
                        title={t("Open the evidence")}
                        onClick={() => openCell(node.id, key).catch(showError)}
                      >
                        {of(node)}
                      </button>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {page.value && !total && <Blank icon={SearchX} title={t("No rows with these filters")} />}
      </div>
    </div>
  );
}

async function openCell(id: string, name: string) {
  const node = await call("get_node", { id, max_links: 0 });
  openSources(node, plainName(name), sourcesOf(node, name, node.metadata[name]));
}

/** The fullest fields first. */
function columnsOf(filled: Record<string, number>): Column[] {
  const fields = Object.entries(filled)
    .sort((one, other) => fieldRank(one[0]) - fieldRank(other[0]) || other[1] - one[1])
    .slice(0, MOST_COLUMNS);
  const cellOf = (key: string) => (node: Row) => (Object.hasOwn(node.cells, key) ? node.cells[key] : undefined);
  return [
    { key: "@label", title: t("Name"), of: (node) => node.label },
    { key: "@type", title: t("Type"), of: (node) => typeName(node.type) },
    ...fields.map(([key]) => ({ key, title: plainName(key), of: cellOf(key) })),
    { key: "@links", title: t("Links"), of: (node) => node.degree },
    { key: "@tags", title: t("Tags"), of: (node) => node.tags.join(", ") || undefined },
  ];
}
