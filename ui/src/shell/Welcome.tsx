// What an empty project shows.
import { Camera, Crosshair, FileSearch, FileUp, FolderOpen } from "lucide";
import { useState } from "preact/hooks";
import { chooseFile, previewImport } from "../files/ImportDialog";
import { previewIngest } from "../files/IngestDialog";
import { Button, Notice } from "../parts/controls";
import { useAttempt } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { t } from "../words/words";
import { addOrAsk } from "./Search";

export function Welcome() {
  const [text, setText] = useState("");
  const { busy, error, attempt } = useAttempt();
  const steps = [
    [Camera, t("Capture"), t("Right-click a node to capture its page, search for it or follow its leads.")],
    [Crosshair, t("Point at fields"), t("Click the values on one saved page, and the rest of the site is read alike.")],
    [FileSearch, t("Open the evidence"), t("Every value opens the page it came from, with its time and hash.")],
  ] as const;
  return (
    <div class="welcome">
      <h1>{t("Start with one lead")}</h1>
      <p class="faint">{t("A web address, a name, an e-mail, a phone number or a domain.")}</p>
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
          placeholder="https://"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <Button look="primary" busy={busy}>
          {t("Add")}
        </Button>
      </form>
      <Notice tone="error">{error}</Notice>
      <Button icon={FileUp} look="quiet" onClick={() => chooseFile(previewImport)}>
        {t("Or drop a spreadsheet anywhere")}
      </Button>
      <Button icon={FolderOpen} look="quiet" onClick={() => previewIngest()}>
        {t("Or drop a folder of documents")}
      </Button>
      <ol>
        {steps.map(([icon, title, how]) => (
          <li key={title}>
            <Icon of={icon} size={20} />
            <b>{title}</b>
            <small>{how}</small>
          </li>
        ))}
      </ol>
    </div>
  );
}
