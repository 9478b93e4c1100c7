// A dropped file: how each column will be read, before anything is written.

import { useState } from "preact/hooks";
import { upload } from "../api/client";
import type { View } from "../api/types";
import { Button, Check, Input, Notice, Spinner, Warnings } from "../parts/controls";
import { FormDialog, useClose } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { TypeBadge } from "../parts/Icon";
import { record } from "../state/history";
import { refresh } from "../state/live";
import { openDialog, showToast } from "../state/overlays";
import { typeName } from "../words/names";
import { count, t } from "../words/words";
import { type ChosenFile, chosen } from "./chosenFiles";
import { Columns, FirstRows, optionsOf, type Reading, RowMeaning } from "./ImportColumns";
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
  const [reading, setReading] = useState<Reading>({ mapping: {} });
  const [typed, setTyped] = useState({ sheet: "", header: "", encoding: "" });
  const [mergeNames, setMergeNames] = useState(false);
  const options = {
    ...optionsOf(reading),
    merge_names: mergeNames,
    ...Object.fromEntries(Object.entries(typed).filter(([, text]) => text.trim())),
  };
  const send = (preview: boolean) => upload("import", file, { options: JSON.stringify({ ...options, preview }) });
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
      onChange={(text) => {
        setTyped({ ...typed, [name]: text });
        setReading({ mapping: {} }); // the columns may now have other headings
      }}
    />
  );
  const summary =
    value &&
    !value.problem &&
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
      disabled={loading || !value || !!value.problem}
      onSubmit={confirm}
      aside={loading ? <Spinner /> : <small>{summary}</small>}
    >
      <Notice tone="error">{error}</Notice>
      {value?.problem && (
        <Notice tone="warning">
          {value.columns.some((column) => column.subject)
            ? value.problem
            : t("No column was recognised. Choose what each row is, and the column that names it.")}
        </Notice>
      )}
      {!!lastGood?.columns.length && <RowMeaning of={lastGood} reading={reading} onChange={setReading} />}
      {value && <FirstRows of={value} />}
      {value?.repeats && (
        <Notice>
          {t("This file was already imported ({run}), so nothing will be added.", { run: value.repeats })}
        </Notice>
      )}
      <div class="row wrap">
        {Object.entries(value?.types ?? {}).map(([type, n]) => (
          <span key={type} class="chip roomy">
            <TypeBadge type={type} />
            {typeName(type)} <b>{n.toLocaleString()}</b>
          </span>
        ))}
      </div>
      {lastGood && <Columns of={lastGood} reading={reading} onChange={setReading} />}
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
