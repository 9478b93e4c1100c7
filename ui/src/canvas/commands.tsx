// The canvas's commands that both its toolbar and its menu offer.
import { save } from "../api/client";
import { FormDialog } from "../parts/Dialog";
import { openDialog } from "../state/overlays";
import { t } from "../words/words";
import { board } from "./Board";
import { showDetail } from "./detail";
import { palette } from "./style";

const PNG_SIDE = 8000;

export async function savePicture() {
  const cy = board.value?.cy;
  if (!cy || cy.nodes().empty()) return;
  cy.elements().addClass("near");
  const { w, h } = cy.elements().boundingBox();
  const scale = Math.min(2, PNG_SIDE / Math.max(w, h));
  save(await cy.png({ output: "blob-promise", full: true, bg: palette().paper, scale }), "graph.png");
  showDetail(cy);
}

export function askToArrange() {
  openDialog(
    <FormDialog title={t("Arrange again")} action={t("Arrange")} onSubmit={() => board.value?.arrange()}>
      <p>{t("Every node in view gets a new place, also those that you dragged.")}</p>
    </FormDialog>,
  );
}
