// Offers to update a starter type when its outdated copy failed to read a page.
import { RefreshCw } from "lucide";
import { call } from "../api/client";
import type { Task } from "../api/types";
import { Button } from "../parts/controls";
import { loadCatalogue, types } from "../state/catalogue";
import { record } from "../state/history";
import { showToast } from "../state/overlays";
import { t } from "../words/words";
import { startEnricher } from "./starting";

export function UpdateStarter({ task }: { task: Task }) {
  const starter = types.value.get(task.target.type)?.newer_starter;
  const missedSomething = task.outcome === "layout_changed" || (task.outcome === "ok" && task.warnings.length > 0);
  if (!starter || task.enricher !== "extract_dom_data" || !missedSomething) return null;
  return (
    <div class="row wrap">
      <Button icon={RefreshCw} look="small primary" onClick={() => updateAndReadAgain(starter, task)}>
        {t("Update the starter")}
      </Button>
    </div>
  );
}

async function updateAndReadAgain(name: string, task: Task) {
  const done = await call("update_starter_types", {
    name,
  });
  if (done.run) {
    record({ run: done.run });
    showToast(t("{types} updated. Your edits were kept.", { types: done.types.join(", ") }));
  }
  for (const warning of done.warnings) showToast(warning, "warning");
  await loadCatalogue();
  await startEnricher(task.enricher, [task.target.id], task.params);
}
