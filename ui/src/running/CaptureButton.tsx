import { Camera, KeyRound } from "lucide";
import { useState } from "preact/hooks";
import type { Fields } from "../api/types";
import { Button } from "../parts/controls";
import { useSuggestedProfiles } from "../profiles/suggestions";
import { runs } from "../state/live";
import { t } from "../words/words";
import { startEnricher } from "./starting";

/** A site sees who is logged in, so a login is used only by a button that names it. */
export function CaptureButton({ ids }: { ids: string[] }) {
  const [started, setStarted] = useState<string>();
  const { working, ready } = useSuggestedProfiles(ids);
  const busy = runs.value.runs.some((run) => run.id === started && run.status === "running");
  const capture = async (params: Fields = {}) =>
    setStarted(await startEnricher("extract_dom_data", ids, { screenshot: true, ...params }));
  if (!working)
    return (
      <Button icon={Camera} look="primary" busy={busy} disabled={!ready} onClick={() => capture()}>
        {t("Capture")}
      </Button>
    );
  return (
    <>
      <Button icon={KeyRound} look="primary" busy={busy} onClick={() => capture({ browser_profile: working.name })}>
        {t("Capture as {name}", { name: working.name })}
      </Button>
      {working.name !== "default" && (
        <Button icon={Camera} disabled={busy} onClick={() => capture()}>
          {t("Capture without the login")}
        </Button>
      )}
    </>
  );
}
