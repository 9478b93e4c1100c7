// What the report and the exports have in common: masking, and the warnings that come with a file.
import { useState } from "preact/hooks";
import { Input, Warnings } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { openDialog } from "../state/overlays";
import { t } from "../words/words";

const lines = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

/** Returns the arguments that ask for masking, and the boxes for them, which are there only while `redact` is on. */
export function useMasking() {
  const [redact, setRedact] = useState(false);
  const [words, setWords] = useState("");
  const [selectors, setSelectors] = useState("");
  const boxes = redact && (
    <div class="pair masking">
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
  );
  const masking = redact ? { redact, redact_selectors: lines(selectors), redact_texts: lines(words) } : {};
  return { redact, setRedact, masking, boxes };
}

export function warnBeforeSharing(warnings: string[]) {
  if (!warnings.length) return;
  openDialog(
    <Dialog title={t("Before you share this file")}>
      <div class="body stack">
        <Warnings of={warnings} />
      </div>
    </Dialog>,
  );
}
