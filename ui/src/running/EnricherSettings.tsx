// The settings and secrets that an enricher declares, inside the dialog that runs it.
import type { Enricher } from "../api/types";
import { Button, Warnings } from "../parts/controls";
import { SettingField, useForm, useSettings } from "../settings/form";
import { t } from "../words/words";

/** Gives the fields to show, and a function that stores whatever was typed into them. */
export function useEnricherSettings(enricher: Enricher) {
  const current = useSettings().value?.settings ?? [];
  const settings = enricher.settings.map((each) => current.find(({ name }) => name === each.name) ?? each);
  const form = useForm(settings);
  const fields = settings.length > 0 && (
    <details open={enricher.settings.some((each) => each.required && !each.is_set)}>
      <summary>{t("Keys and settings")}</summary>
      <div class="stack">
        {settings.map(({ name }) => (
          <SettingField key={name} form={form} name={name} />
        ))}
        <Warnings of={form.warnings} />
        <div class="row">
          <small class="grow">{t("These are kept on this computer, outside every project.")}</small>
          <Button look="small" disabled={!form.isUnsaved} onClick={form.save}>
            {t("Save the settings")}
          </Button>
        </div>
      </div>
    </details>
  );
  return { fields, save: form.save };
}
