// The settings and secrets that an enricher declares. They are stored in the app folder, for every project.
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Enricher, View } from "../api/types";
import { Button, Input, Warnings } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { t } from "../words/words";

type Setting = View<"SettingInfo">;

/** Gives the fields to show, and a function that stores whatever was typed into them. */
export function useEnricherSettings(enricher: Enricher) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [changed, setChanged] = useState<View<"SettingList">>();
  const current = useLoaded(() => call("list_settings"), [changed]).value?.settings ?? [];
  const settings = enricher.settings.map((each) => current.find(({ name }) => name === each.name) ?? each);
  const unsaved = Object.entries(typed).filter(([, value]) => value.trim());

  async function save() {
    for (const [name, value] of unsaved) setChanged(await call("set_setting", { name, value }));
    setTyped({});
  }

  const fields = settings.length > 0 && (
    <details open={enricher.settings.some((each) => each.required && !each.is_set)}>
      <summary>{t("Keys and settings")}</summary>
      <div class="stack">
        {settings.map((each) => (
          <div key={each.name}>
            <Input
              label={each.description}
              secret={each.kind === "secret"}
              placeholder={each.value ?? ""}
              hint={`${each.name}: ${status(each)}`}
              value={typed[each.name] ?? ""}
              onChange={(value) => setTyped({ ...typed, [each.name]: value })}
            />
            {each.origin === "stored" && (
              <Button look="small" onClick={async () => setChanged(await call("unset_setting", { name: each.name }))}>
                {t("Remove the stored value")}
              </Button>
            )}
          </div>
        ))}
        <Warnings of={changed?.warnings} />
        <div class="row">
          <small class="grow">{t("These are kept on this computer, outside every project.")}</small>
          <Button look="small" disabled={!unsaved.length} onClick={save}>
            {t("Save the settings")}
          </Button>
        </div>
      </div>
    </details>
  );
  return { fields, save };
}

function status({ origin, variable, is_set }: Setting): string {
  if (origin === "stored") return t("set");
  if (origin) return t("set in {place}", { place: origin === "variable" ? variable : origin });
  return is_set ? t("the default") : t("not set");
}
