// What the table asks of the server, which filters, sorts and pages the whole project.
import { computed, signal } from "@preact/signals";
import { call } from "../api/client";
import type { Result } from "../api/types";
import { hidden, holdAndSelect, mutedTypes, onlyTag, period, selection, warnIfCapped } from "../state/graph";

export type Cell = Row["cells"][string] | undefined;
export type Row = Result<"table_page">["rows"][number];

export const PAGE_SIZE = 200;

export const onlySelected = signal(false);
export const sorting = signal<{ sort?: string; descending?: boolean }>({});
export const filter = computed(() => ({
  tag: onlyTag.value,
  period: period.value,
  without_types: [...mutedTypes.value],
  without_ids: [...hidden.value],
  ids: onlySelected.value ? selection.value : null,
}));

export async function loadPage(offset: number) {
  const asked = { filter: filter.value, ...sorting.value, limit: PAGE_SIZE, offset };
  return { offset, ...(await call("table_page", asked)) };
}

export const loadFields = () => call("table_fields", { filter: filter.value });

/** Those of every page, as far as one tab can hold them. */
export async function selectAllRows() {
  const { ids, total } = await call("table_ids", {
    filter: filter.value,
    ...sorting.value,
  });
  await holdAndSelect(ids);
  warnIfCapped(selection.value.length, total);
}
