// The report's editor: the draft on one side, and the report as it will look on the other.
import { Download } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { address, call, download } from "../api/client";
import { useMasking, warnBeforeSharing } from "../files/sharing";
import { Button, Check, Choice, Notice, Spinner, Warnings } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useAttempt, useLive } from "../parts/hooks";
import { language as explorerLanguage } from "../state/preferences";
import { t } from "../words/words";
import { type Change, type Draft, Outline } from "./Outline";
import { inTurn, useSettled } from "./saving";
import "./report.css";

export function ReportDialog() {
  const [draft, setDraft] = useState<Draft>();
  const [format, setFormat] = useState("pdf");
  const [language, setLanguage] = useState(explorerLanguage.value);
  const [appendix, setAppendix] = useState(true);
  const { redact, setRedact, masking, boxes } = useMasking();
  const { busy, error, attempt } = useAttempt();
  const change: Change = (work) =>
    inTurn(async () => {
      const changed = await work();
      setDraft(changed);
      return changed;
    });
  const loaded = useLive(() => change(() => call("get_draft")), []);
  const options = { language, ...masking };
  const shown = useSettled(JSON.stringify([options, draft?.title, draft?.author, draft?.items]));
  const preview = useLive(() => call("preview_report", options), [shown]);

  async function write() {
    await change(() => call("get_draft")); // waits for what is being saved
    warnBeforeSharing(await download("report", format, { ...options, appendix }));
  }

  return (
    <Dialog title={t("Report")} size="full">
      <div class="report">
        <div class="body stack">
          <Notice tone="error">{loaded.error}</Notice>
          {draft && <Outline draft={draft} change={change} show={setDraft} />}
        </div>
        <div class="report-preview">
          <Notice tone="error">{preview.error}</Notice>
          <Warnings of={preview.value?.warnings} />
          {!preview.value && !preview.error && <Spinner />}
          <Preview html={preview.value?.html} />
        </div>
      </div>
      {boxes}
      <Notice tone="error">{error}</Notice>
      <footer class="report-options">
        <Check
          label={t("Add the appendix")}
          hint={t("Every detail and the sources' pictures; not previewed")}
          value={appendix}
          onChange={setAppendix}
        />
        <Check label={t("Mask my accounts and chosen words")} value={redact} onChange={setRedact} />
        <span class="grow" />
        <Choice
          bare
          label={t("Language of the report")}
          value={language}
          onChange={(chosen) => setLanguage(chosen === "es" ? "es" : "en")}
          options={[
            ["en", "English"],
            ["es", "Español"],
          ]}
        />
        <Choice
          bare
          label={t("Format")}
          value={format}
          onChange={setFormat}
          options={[
            ["pdf", "PDF"],
            ["docx", "Word"],
            ["html", "HTML"],
          ]}
        />
        <Button icon={Download} look="primary" busy={busy} onClick={() => attempt(write)}>
          {t("Download")}
        </Button>
      </footer>
    </Dialog>
  );
}

/** The frame runs no script and loads nothing. It is filled in place, so that it keeps its scroll position. */
function Preview({ html }: { html?: string }) {
  const [page, setPage] = useState<Document | null>(null);
  useEffect(() => {
    if (page && html) page.documentElement.innerHTML = html.slice(html.indexOf("<head>"));
  }, [page, html]);
  return (
    <iframe
      title={t("Preview of the report")}
      sandbox="allow-same-origin"
      src={address("frame")}
      hidden={!html}
      onLoad={(event) => setPage(event.currentTarget.contentDocument)}
    />
  );
}
