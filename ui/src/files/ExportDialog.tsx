// The exports, as downloads.
import { FileText } from "lucide";
import { useState } from "preact/hooks";
import { download } from "../api/client";
import { Button, Check } from "../parts/controls";
import { FormDialog, useClose } from "../parts/Dialog";
import { ReportDialog } from "../report/ReportDialog";
import { openDialog } from "../state/overlays";
import { type Phrase, t } from "../words/words";
import { useScope } from "./ExportScope";
import { useMasking, warnBeforeSharing } from "./sharing";

const FORMATS: [extension: string, name: Phrase, use: Phrase][] = [
  ["xlsx", "Excel", "A sheet for each type"],
  ["csv", "CSV", "One row for each node"],
  ["wacz", "Web archive, WACZ", "The evidence, to replay and verify"],
  ["json", "JSON", "Everything, to import again"],
  ["gexf", "GEXF", "For Gephi"],
  ["graphml", "GraphML", "For yEd and networkx"],
  ["ijson", "FollowTheMoney", "For Aleph"],
];

export function ExportDialog() {
  const close = useClose();
  const [format, setFormat] = useState("xlsx");
  const { scope, isReady, controls } = useScope();
  const { redact, setRedact, masking, boxes } = useMasking();
  const write = async () => warnBeforeSharing(await download("export", format, { ...scope, ...masking }));
  function toReport() {
    close();
    openDialog(<ReportDialog />);
  }
  return (
    <FormDialog
      title={t("Export")}
      size="wide"
      action={t("Download")}
      disabled={!isReady}
      onSubmit={write}
      aside={
        <Button icon={FileText} look="quiet" onClick={toReport}>
          {t("Write a report instead")}
        </Button>
      }
    >
      {controls}
      <h3>{t("Format")}</h3>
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
      <Check
        label={t("Mask what shows my accounts")}
        hint={t("Pages captured while logged in can show whose account it was.")}
        value={redact}
        onChange={setRedact}
      />
      {boxes}
    </FormDialog>
  );
}
