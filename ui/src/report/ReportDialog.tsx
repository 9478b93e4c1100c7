// The report's editor: the draft on one side, and the report as it will look on the other.
import { Download } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { address, call, download } from "../api/client";
import { Button, Check, Choice, Input, Notice, Spinner, Warnings } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useAttempt, useLive } from "../parts/hooks";
import { openDialog } from "../state/overlays";
import { language as explorerLanguage } from "../state/preferences";
import { t } from "../words/words";
import { type Change, type Draft, Outline } from "./Outline";
import { inTurn, useSettled } from "./saving";
import "./report.css";

const lines = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

export function ReportDialog() {
  const [draft, setDraft] = useState<Draft>();
  const [format, setFormat] = useState("pdf");
  const [language, setLanguage] = useState(explorerLanguage.value);
  const [appendix, setAppendix] = useState(true);
  const [redact, setRedact] = useState(false);
  const [words, setWords] = useState("");
  const [selectors, setSelectors] = useState("");
  const { busy, error, attempt } = useAttempt();
  const change: Change = (work) =>
    inTurn(async () => {
      const changed = await work();
      setDraft(changed);
      return changed;
    });
  const loaded = useLive(() => change(() => call("get_draft")), []);
  const options = {
    language,
    ...(redact ? { redact, redact_selectors: lines(selectors), redact_texts: lines(words) } : {}),
  };
  const shown = useSettled(JSON.stringify([options, draft?.title, draft?.author, draft?.items]));
  const preview = useLive(() => call("preview_report", options), [shown]);

  async function write() {
    await change(() => call("get_draft")); // waits for what is being saved
    const warnings = await download("report", format, { ...options, appendix });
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
      {redact && (
        <div class="pair report-masking">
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
