import { FileSearch, Pencil, UserPen } from "lucide";
import { useState } from "preact/hooks";
import type { Json, NodeDetail, Source } from "../api/types";
import { openSources } from "../evidence/Evidence";
import { Button, ShowMore } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { Value } from "../parts/values";
import { AddToReport } from "../report/adding";
import { edit } from "../state/editing";
import { openDialog } from "../state/overlays";
import { plainName } from "../words/names";
import { t } from "../words/words";
import { FieldDialog } from "./editDialogs";

const ITEMS_AT_FIRST = 3;

/** Returns the sources that state this exact value. A list that was set as a whole has one source for all its items. */
export function sourcesOf(node: NodeDetail, name: string, value?: Json): Source[] {
  const ofField = node.sources.filter((source) => source.field === name && !source.link);
  const isIt = (said: Json) => JSON.stringify(said) === JSON.stringify(value);
  const exact = ofField.filter(({ value: said }) => isIt(said) || (Array.isArray(said) && said.some(isIt)));
  return exact.length ? exact : ofField;
}

export function FieldRow({ node, name }: { node: NodeDetail; name: string }) {
  const [most, setMost] = useState(ITEMS_AT_FIRST);
  const value = node.metadata[name] ?? null;
  const items = Array.isArray(value) ? value : [value];
  const rivals = node.conflicts[name] ?? [];
  const isSettled = rivals.some((each) => each.chosen);
  const shownSources = (item: Json) =>
    rivals.find((each) => each.value === item)?.sources ?? sourcesOf(node, name, item);
  const row = (item: Json, sources: Source[], key: string | number, isRival = false) => (
    <div key={key} class={isRival ? "stated rival" : "stated"}>
      <button
        type="button"
        class="cited grow"
        title={t("Open the evidence")}
        onClick={() => openSources(node, plainName(name), sources)}
      >
        <Value of={item} />
        <Icon of={sources.some((source) => source.capture) ? FileSearch : UserPen} size={14} />
      </button>
      {rivals.length > 0 && (isRival || !isSettled) && (
        <Button look="small" onClick={() => edit("set_fields", { id: node.id, fields: { [name]: item } })}>
          {t("Use this value")}
        </Button>
      )}
    </div>
  );
  return (
    <div class="fact">
      <div class="row">
        <small class="grow clip">
          {plainName(name)} {Array.isArray(value) && `(${value.length})`}
        </small>
        {rivals.length > 0 && (
          <span class={isSettled ? "chip" : "chip target"}>
            {isSettled ? t("Value chosen") : t("Sources disagree")}
          </span>
        )}
        <AddToReport
          ids={[node.id]}
          field={name}
          look="quiet tiny"
          label={t("Add {name} to the report", { name: plainName(name) })}
        />
        <Button
          icon={Pencil}
          label={t("Edit {name}", { name })}
          look="quiet tiny"
          onClick={() => openDialog(<FieldDialog node={node} name={name} />)}
        />
      </div>
      {items.slice(0, most).map((item, index) => row(item, shownSources(item), index))}
      <ShowMore shown={most} total={items.length} onClick={() => setMost(most + 100)} />
      {rivals.filter((each) => !each.shown).map((each, index) => row(each.value, each.sources, `rival ${index}`, true))}
    </div>
  );
}
