// What an empty project shows: three ways to start, and the practice investigation.
import { FileSpreadsheet, FolderOpen, GraduationCap, UserSearch } from "lucide";
import { useState } from "preact/hooks";
import { addOrAsk } from "../details/AddDialog";
import { chooseFile, previewImport } from "../files/ImportDialog";
import { previewIngest } from "../files/IngestDialog";
import { Button, Notice } from "../parts/controls";
import { useAttempt } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { practiceSite, startPractice } from "../practice/Guide";
import { t } from "../words/words";

export function Welcome() {
  const [text, setText] = useState("");
  const { busy, error, attempt } = useAttempt();
  if (practiceSite.value)
    return (
      <div class="welcome">
        <h1>{t("Who won berth 7?")}</h1>
        <p class="faint">
          {t("Follow the steps in the bar above. Nothing that you do here touches your other projects.")}
        </p>
      </div>
    );
  return (
    <div class="welcome">
      <h1>{t("What do you have?")}</h1>
      <ol>
        <li class="broad">
          <Icon of={UserSearch} size={20} />
          <b>{t("Start with one lead")}</b>
          <small>{t("A name, a web address, an e-mail, a phone number or a domain.")}</small>
          <form
            class="row"
            onSubmit={(event) => {
              event.preventDefault();
              void attempt(() => addOrAsk(text));
            }}
          >
            <input
              class="grow"
              required
              aria-label={t("Your first lead")}
              placeholder={t("A person's or a company's name")}
              value={text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
            <Button look="primary" busy={busy}>
              {t("Add")}
            </Button>
          </form>
          <Notice tone="error">{error}</Notice>
        </li>
        <li>
          <Icon of={FileSpreadsheet} size={20} />
          <b>{t("Start with a spreadsheet")}</b>
          <small>{t("Its rows become people and companies. You see a preview first.")}</small>
          <Button onClick={() => chooseFile(previewImport)}>{t("Choose a spreadsheet")}</Button>
        </li>
        <li>
          <Icon of={FolderOpen} size={20} />
          <b>{t("Start with a folder")}</b>
          <small>{t("Its PDFs, mail, office files and scans become searchable.")}</small>
          <Button onClick={() => previewIngest()}>{t("Choose the documents")}</Button>
        </li>
        <li class="broad practice">
          <Icon of={GraduationCap} size={20} />
          <b>{t("New here? Practise first")}</b>
          <small>{t("Go from a name to a report, step by step, on a made-up site and in a project of its own.")}</small>
          <Button onClick={startPractice}>{t("Start the practice investigation")}</Button>
        </li>
      </ol>
    </div>
  );
}
