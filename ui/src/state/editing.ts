// Changes that the person makes in this tab.
import { call } from "../api/client";
import type { Arguments, Edit, Returning } from "../api/types";
import { count, t } from "../words/words";
import { hidden, reveal, select, warnIfCapped, without } from "./graph";
import { record, recordWhenDone, undoRun } from "./history";
import { refresh } from "./live";
import { showError, showToast } from "./overlays";

const SELECTED_ON_ADDING = 2000;

async function shown<Made extends { run: string | null; warnings: string[] }>(making: Promise<Made>): Promise<Made> {
  const made = await recordWhenDone(making);
  for (const warning of made.warnings) showToast(warning, "warning");
  await refresh();
  return made;
}

export const edit = <Name extends Returning<Edit>>(operation: Name, given: Arguments<Name>) =>
  shown(call(operation, given) as Promise<Edit>);

export async function addLeads(given: Arguments<"add_leads">) {
  const { nodes } = await shown(call("add_leads", given));
  await reveal(nodes.slice(0, SELECTED_ON_ADDING).map((node) => node.id));
  warnIfCapped(SELECTED_ON_ADDING, nodes.length);
}

export async function remove(ids: string[]) {
  if (!ids.length) return;
  const { run } = await edit("delete", { ids });
  showToast(count(ids.length, "{n} item deleted", "{n} items deleted"), "plain", {
    label: t("Undo"),
    run: () => undoRun(run).catch(showError),
  });
}

export function hide(ids: string[]) {
  if (!ids.length) return;
  const redo = () => {
    hidden.value = hidden.value.union(new Set(ids));
    select([]);
  };
  const undo = () => {
    hidden.value = without(hidden.value, ids);
  };
  record({ describe: () => count(ids.length, "hide {n} node", "hide {n} nodes"), undo, redo });
  redo();
}
