import { ArrowLeftRight } from "lucide";
import { useState } from "preact/hooks";
import type { Brief, GraphNode, Json } from "../api/types";
import { Button, Check, Choice, Input, Notice } from "../parts/controls";
import { FormDialog, useClose } from "../parts/Dialog";
import { useCounts } from "../parts/hooks";
import { asText, isRecord } from "../parts/values";
import { types } from "../state/catalogue";
import { edit } from "../state/editing";
import { links, nodes, reveal } from "../state/graph";
import { plainName, typeName } from "../words/names";
import { spaced, t } from "../words/words";

export const typeOptions = () => [...types.value.keys()].map((name) => [name, typeName(name)] as const);

export function FieldDialog({ node, name: held }: { node: GraphNode; name?: string }) {
  const before = held === undefined ? "" : (node.metadata[held] ?? "");
  const items = Array.isArray(before) ? before : null;
  const isStructured = (items ?? [before]).some(isRecord);
  const [name, setName] = useState(held ?? "");
  const shown = items ? items.map(asText).join("\n") : asText(before);
  const [text, setText] = useState(shown);
  const close = useClose();
  const [replaces, setReplaces] = useState(false);
  const taken = held === undefined ? fieldCalled(node, name) : undefined;
  const append = (taken !== undefined && !replaces) || (held === undefined && name.trim() === "label");
  const field = held ?? taken ?? name.trim();
  const set = (value: Json) => edit("set_fields", { id: node.id, fields: { [field]: value }, append });
  const typed = () => {
    if (items) return text.split("\n").flatMap((line) => line.trim() || []);
    return typeof before === "number" && String(Number(text)) === text.trim() ? Number(text) : text;
  };
  return (
    <FormDialog
      title={held === undefined ? t("Add a field") : t("Edit {name}", { name: held })}
      action={t("Save")}
      disabled={isStructured || (held !== undefined && text === shown)}
      onSubmit={() => set(typed())}
      aside={held !== undefined && <Button onClick={() => set(null).then(close)}>{t("Remove the field")}</Button>}
    >
      {held === undefined && <Input label={t("Name")} value={name} onChange={setName} required autofocus />}
      {isStructured ? (
        <Notice>{t("Records cannot be edited here. Add a note, or remove the field.")}</Notice>
      ) : (
        <Input
          label={items ? t("One on each line") : t("Value")}
          hint={t("What you write outranks what later runs find.")}
          lines={items || asText(before).length > 60 || asText(before).includes("\n") ? 6 : undefined}
          value={text}
          onChange={setText}
          required
          autofocus
        />
      )}
      {taken !== undefined && (
        <>
          <Notice tone="warning">
            {t("This node already has {name}: {value}", {
              name: taken,
              value: asText(node.metadata[taken] ?? "").slice(0, 200),
            })}
          </Notice>
          <Check
            label={t("Replace what it has")}
            hint={replaces ? undefined : t("Otherwise the new value is added, and both are kept.")}
            value={replaces}
            onChange={setReplaces}
          />
        </>
      )}
    </FormDialog>
  );
}

/** The node's field of this name, whether it was typed as it is stored or as it is shown. */
function fieldCalled(node: GraphNode, typed: string): string | undefined {
  const plain = (name: string) => spaced(name).trim().toLowerCase();
  if (Object.hasOwn(node.metadata, typed.trim())) return typed.trim();
  return Object.keys(node.metadata).find((name) => [name, plainName(name)].map(plain).includes(plain(typed)));
}

export function RenameDialog({ node }: { node: Brief }) {
  const [label, setLabel] = useState(node.label);
  const [type, setType] = useState(node.type);
  const changes = { fields: label === node.label ? undefined : { label }, type: type === node.type ? undefined : type };
  return (
    <FormDialog
      title={t("Rename or change type")}
      action={t("Save")}
      disabled={!changes.fields && !changes.type}
      onSubmit={() =>
        edit("set_fields", { id: node.id, ...changes }).then((made) => reveal(made.nodes.map(({ id }) => id)))
      }
    >
      <Input label={t("Name")} value={label} onChange={setLabel} required autofocus />
      <Choice
        label={t("Type")}
        hint={type === node.type ? undefined : t("It keeps its fields, links, notes and evidence.")}
        value={type}
        onChange={setType}
        options={typeOptions()}
      />
    </FormDialog>
  );
}

export function TagDialog({ ids }: { ids: string[] }) {
  const [tag, setTag] = useState("");
  const known = Object.keys(useCounts()?.tags ?? {});
  return (
    <FormDialog title={t("Add a tag")} action={t("Add")} onSubmit={() => edit("tag_nodes", { ids, tags: [tag] })}>
      <Input label={t("Tag")} value={tag} onChange={setTag} suggestions={known} required autofocus />
    </FormDialog>
  );
}

export function NoteDialog({ ids }: { ids: string[] }) {
  const [text, setText] = useState("");
  return (
    <FormDialog title={t("Add a note")} action={t("Add")} onSubmit={() => edit("add_note", { id: ids, text })}>
      <Input
        label={t("Note")}
        hint={ids.length > 1 ? t("It goes on all {n} selected nodes.", { n: ids.length }) : undefined}
        lines={5}
        value={text}
        onChange={setText}
        required
        autofocus
      />
    </FormDialog>
  );
}

export function LinkDialog({ ends }: { ends: [string, string] }) {
  const [[source, target], setEnds] = useState(ends);
  const [relation, setRelation] = useState("");
  const known = new Set([...links.value.values()].map((link) => link.relation)).add("owns");
  const [dates, setDates] = useState<Dates>({ start: null, end: null });
  const [share, setShare] = useState("");
  const isOwnership = relation.trim() === "owns";
  const given = { ...dates, share: isOwnership ? share.trim() : null };
  const fields = Object.fromEntries(Object.entries(given).filter(([, value]) => value));
  const link = () => edit("link_nodes", { source, target, relation: relation.trim() || undefined, fields });
  return (
    <FormDialog title={t("Draw a link")} action={t("Link")} onSubmit={link}>
      <div class="row">
        <p class="grow value">
          <b>{nodes.value.get(source)?.label}</b> → <b>{nodes.value.get(target)?.label}</b>
        </p>
        <Button icon={ArrowLeftRight} label={t("Swap the direction")} onClick={() => setEnds([target, source])} />
      </div>
      <Input
        label={t("Relation")}
        placeholder={plainName("related_to")}
        value={relation}
        onChange={setRelation}
        suggestions={[...known]}
        autofocus
      />
      {isOwnership && <Input label={t("Share")} placeholder="60%, 25-50%" value={share} onChange={setShare} />}
      <DateInputs dates={dates} onChange={setDates} />
    </FormDialog>
  );
}

type Dates = { start: string | null; end: string | null };

export function LinkDatesDialog({ link }: { link: Dates & { id: string } }) {
  const [dates, setDates] = useState<Dates>({ start: link.start, end: link.end });
  const save = () => edit("set_fields", { id: link.id, fields: dates });
  return (
    <FormDialog title={t("Dates of the link")} action={t("Save")} onSubmit={save}>
      <DateInputs dates={dates} onChange={setDates} />
    </FormDialog>
  );
}

function DateInputs({ dates, onChange }: { dates: Dates; onChange: (dates: Dates) => void }) {
  const input = (name: keyof Dates, label: string) => (
    <Input
      label={label}
      placeholder="2019, 2019-03, 2019-03-14"
      value={dates[name] ?? ""}
      onChange={(date) => onChange({ ...dates, [name]: date || null })}
    />
  );
  return (
    <>
      {input("start", t("Start date"))}
      {input("end", t("End date"))}
    </>
  );
}

export function MergeDialog({ among }: { among: Brief[] }) {
  const [kept, setKept] = useState(among[0]?.id ?? "");
  const ids = [...new Set([kept, ...among.map((node) => node.id)])];
  return (
    <FormDialog
      title={t("Merge into one")}
      action={t("Merge")}
      onSubmit={() => edit("merge_nodes", { ids }).then(() => reveal([kept]))}
    >
      <p>{t("Their fields and links will show together. You can separate them again at any time.")}</p>
      <Choice
        label={t("Keep the name of")}
        value={kept}
        onChange={setKept}
        options={among.map((node) => [node.id, `${node.label} (${node.id})`])}
      />
    </FormDialog>
  );
}
