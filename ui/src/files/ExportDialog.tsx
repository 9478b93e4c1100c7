// The report and the exports, as downloads.
import { useState } from "preact/hooks";
import { download } from "../api/client";
import { Check, Input, Warnings } from "../parts/controls";
import { Dialog, FormDialog } from "../parts/Dialog";
import { openDialog } from "../state/overlays";
import { type Phrase, t } from "../words/words";
import { useScope } from "./ExportScope";

const FORMATS: [extension: string, name: Phrase, use: Phrase][] = [
  ["pdf", "Report, PDF", "Findings with numbered sources"],
  ["html", "Report, HTML", "The same, as one web page"],
  ["xlsx", "Excel", "A sheet for each type"],
  ["csv", "CSV", "One row for each node"],
  ["wacz", "Web archive, WACZ", "The evidence, to replay and verify"],
  ["json", "JSON", "Everything, to import again"],
  ["gexf", "GEXF", "For Gephi"],
  ["graphml", "GraphML", "For yEd and networkx"],
  ["ijson", "FollowTheMoney", "For Aleph"],
];

const lines = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

export function ExportDialog() {
  const [format, setFormat] = useState("pdf");
  const { scope, controls } = useScope();
  const [title, setTitle] = useState("");
  const [redact, setRedact] = useState(false);
  const [selectors, setSelectors] = useState("");
  const [words, setWords] = useState("");
  const isReport = format === "pdf" || format === "html";

  async function write() {
    const masking = redact ? { redact, redact_selectors: lines(selectors), redact_texts: lines(words) } : {};
    const given = { ...scope, ...masking, title: (isReport && title.trim()) || undefined };
    const warnings = await download(isReport ? "report" : "export", format, given);
    if (!warnings.length) return;
    openDialog(
      <Dialog title={t("Before you share this file")}>
        <div class="body stack">
          <Warnings of={warnings} />
        </div>
      </Dialog>,
    );
  }

  return (
    <FormDialog title={t("Report and export")} size="wide" action={t("Download")} onSubmit={write}>
      <div class="formats" role="radiogroup" aria-label={t("Format")}>
        {FORMATS.map(([extension, name, use]) => (
          <label key={extension} class="card check">
            <input type="radio" name="format" checked={format === extension} onChange={() => setFormat(extension)} />
            <span>
              <b>{t(name)}</b>
              <small>{t(use)}</small>
            </span>
          </label>
        ))}
      </div>
      {controls}
      {isReport && <Input label={t("Title")} value={title} onChange={setTitle} />}
      <Check
        label={t("Mask what shows my accounts")}
        hint={t("Pages captured while logged in can show whose account it was.")}
        value={redact}
        onChange={setRedact}
      />
      {redact && (
        <div class="pair">
          <Input
            label={t("Also mask these words")}
            hint={t("Such as your own name; one on each line")}
            lines={2}
            value={words}
            onChange={setWords}
          />
          <Input
            label={t("Also mask these elements")}
            hint={t("One CSS selector on each line")}
            lines={2}
            placeholder="header .user-name"
            value={selectors}
            onChange={setSelectors}
          />
        </div>
      )}
    </FormDialog>
  );
}
