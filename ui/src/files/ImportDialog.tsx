// A dropped file: how each column will be read, before anything is written.

import { useState } from "preact/hooks";
import { upload } from "../api/client";
import type { View } from "../api/types";
import { Button, Check, Choice, Input, Notice, Spinner, Warnings } from "../parts/controls";
import { FormDialog, useClose } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { TypeBadge } from "../parts/Icon";
import { types } from "../state/catalogue";
import { record } from "../state/editing";
import { refresh } from "../state/live";
import { openDialog, showToast } from "../state/overlays";
import { typeName } from "../words/names";
import { count, spaced, t } from "../words/words";
import { type ChosenFile, chosen } from "./chosenFiles";
import { previewIngest } from "./IngestDialog";

type Import = View<"Import">;

export function chooseFile(then: (file: File) => unknown) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && then(input.files[0]));
  input.click();
}

export const previewImport = (file: File) => openDialog(<ImportDialog file={file} />);

const IMPORTED = /^[^/]+\.(csv|tsv|tab|txt|text|lst|list|xls[xmb]?|ods|graphml|gexf|ftm|(i|nd)?json|jsonl)$/i;

/** One table or graph is most likely meant to be imported. Anything else is read as documents. */
export function previewFiles(files: ChosenFile[]) {
  const [only] = files;
  if (files.length === 1 && only?.file && IMPORTED.test(only.path)) previewImport(only.file);
  else previewIngest(files);
}

function ImportDialog({ file }: { file: File }) {
  const [mapping, setMapping] = useState<Record<string, string>>({});
  const [typed, setTyped] = useState({ sheet: "", header: "", encoding: "" });
  const [mergeNames, setMergeNames] = useState(false);
  const options = {
    mapping,
    merge_names: mergeNames,
    ...Object.fromEntries(Object.entries(typed).filter(([, text]) => text.trim())),
  };
  const send = (dry_run: boolean) => upload("import", file, { options: JSON.stringify({ ...options, dry_run }) });
  const { value, error, loading } = useLoaded(() => send(true), [JSON.stringify(options)], 150);
  const [lastGood, setLastGood] = useState<Import>();
  if (value && value !== lastGood) setLastGood(value);

  async function confirm() {
    const done = await send(false);
    if (done.id) record({ run: done.id });
    await refresh();
    showToast(t("Imported. New nodes: {nodes}. New links: {links}.", { nodes: done.new_nodes, links: done.new_links }));
  }

  const close = useClose();
  function readAsDocument() {
    close();
    previewIngest([chosen(file)]);
  }

  const option = (name: keyof typeof typed, label: string) => (
    <Input
      label={label}
      placeholder={t("Automatic")}
      value={typed[name]}
      onChange={(text) => setTyped({ ...typed, [name]: text })}
    />
  );
  const summary =
    value &&
    t("Rows: {rows}. New nodes: {nodes}. New links: {links}.", {
      rows: value.rows,
      nodes: value.new_nodes,
      links: value.new_links,
    });
  return (
    <FormDialog
      title={t("Import {name}", { name: file.name })}
      size="wide"
      action={t("Import")}
      disabled={loading || !value}
      onSubmit={confirm}
      aside={loading ? <Spinner /> : <small>{summary}</small>}
    >
      <Notice tone="error">{error}</Notice>
      {value?.repeats && (
        <Notice>{t("{run} already imported this file, so nothing will be added.", { run: value.repeats })}</Notice>
      )}
      <div class="row wrap">
        {Object.entries(value?.types ?? {}).map(([type, n]) => (
          <span key={type} class="chip roomy">
            <TypeBadge type={type} />
            {typeName(type)} <b>{n.toLocaleString()}</b>
          </span>
        ))}
      </div>
      {lastGood && <Columns of={lastGood} mapping={mapping} onChange={setMapping} />}
      <Warnings of={value?.warnings} />
      {!!value?.bad_row_count && (
        <details open={value.bad_row_count < 4}>
          <summary>{count(value.bad_row_count, "{n} row has a problem", "{n} rows have a problem")}</summary>
          {value.bad_rows.map(({ line, column, problem }, index) => (
            <small key={index} class="value">
              {t("Line {n}", { n: line })}
              {column && `, ${column}`}: {problem}
            </small>
          ))}
        </details>
      )}
      <details open={!!error || undefined}>
        <summary>{t("More options")}</summary>
        <div class="stack">
          <div class="row">
            {option("sheet", t("Sheet"))}
            {option("header", t("Line of the headings (0: none)"))}
            {option("encoding", t("Encoding"))}
          </div>
          <Check label={t("Within this file, one name is one node")} value={mergeNames} onChange={setMergeNames} />
        </div>
      </details>
      <div class="row">
        <Button look="small" onClick={readAsDocument}>
          {t("Keep it as a document instead")}
        </Button>
      </div>
    </FormDialog>
  );
}

function Columns(props: {
  of: Import;
  mapping: Record<string, string>;
  onChange: (mapping: Record<string, string>) => void;
}) {
  const { of, mapping, onChange } = props;
  const roles = new Map([
    ["field", t("A field")],
    ["number", t("Number")],
    ["number:point", t("Number, as 1,234.5")],
    ["number:comma", t("Number, as 1.234,5")],
    ["date", t("Date")],
    ["date:dmy", t("Date, day first")],
    ["date:mdy", t("Date, month first")],
    ["any", t("Recognise each one")],
    ["type", t("Type")],
    ["tags", t("Tags")],
    ["notes", t("Notes")],
    ["first_name", t("First name")],
    ["last_name", t("Last name")],
    ["relation", t("Relation")],
    ["owner", t("Owner")],
    ["owned", t("What is owned")],
    ["share", t("Share")],
    ["skip", t("Leave out")],
  ]);
  const withStyles = (choice: string) => [choice, ...[...roles.keys()].filter((role) => role.startsWith(`${choice}:`))];
  const options = of.choices
    .flatMap(withStyles)
    .map((each) => [each, types.value.has(each) ? typeName(each) : (roles.get(each) ?? spaced(each))] as const);
  const chosen = new Map(Object.entries(mapping));
  // Two sheets can have the same heading, and a choice is for one of them.
  const keyOf = (name: string, sheet: string | null) => (sheet === null ? name : `${sheet}!${name}`);
  return of.columns.length ? (
    <table class="grid columns">
      <thead>
        <tr>
          <th>{t("Column")}</th>
          <th>{t("Read as")}</th>
          <th>{t("First values")}</th>
        </tr>
      </thead>
      <tbody>
        {of.columns.map(({ name, sheet, read_as, subject, samples }, index) => (
          <tr key={index}>
            <td>
              <b>{name}</b> {subject && <span class="chip">{t("subject of the row")}</span>} <small>{sheet}</small>
            </td>
            <td>
              <Choice
                bare
                label={name}
                value={chosen.get(keyOf(name, sheet)) ?? read_as}
                options={options}
                onChange={(as) => onChange({ ...mapping, [keyOf(name, sheet)]: as })}
              />
            </td>
            <td class="faint">{samples.join(" · ")}</td>
          </tr>
        ))}
      </tbody>
    </table>
  ) : null;
}
