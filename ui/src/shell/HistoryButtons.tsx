import { Redo2, Undo2 } from "lucide";
import { Button } from "../parts/controls";
import { describe, nextToRedo, nextToUndo, redoLast, undoLast } from "../state/history";
import { t } from "../words/words";

export function HistoryButtons() {
  const [back, forward] = [nextToUndo.value, nextToRedo.value];
  return (
    <>
      <Button
        icon={Undo2}
        label={back ? t("Undo: {what}", { what: describe(back) }) : t("Undo")}
        look="quiet"
        disabled={!back}
        onClick={undoLast}
      />
      <Button
        icon={Redo2}
        label={forward ? t("Redo: {what}", { what: describe(forward) }) : t("Redo")}
        look="quiet"
        disabled={!forward}
        onClick={redoLast}
      />
    </>
  );
}
