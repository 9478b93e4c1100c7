// The settings of search engines, services and plug-ins.
import { call } from "../api/client";
import { Notice } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { t } from "../words/words";
import { type Setting, SettingField, SettingsPanel, settingsChanges, useForm, type Verdict } from "./form";

/** The search APIs, by the name of their setting. */
export const SEARCH_APIS = new Map([
  ["brave_api_key", "Brave Search API"],
  ["searxng_url", "SearXNG"],
]);

interface SourceProps {
  title: string;
  settings: Setting[];
  /** The name of a setting that the person came to change. */
  wanted?: string;
  isTestable?: boolean;
}

function Source({ title, settings, wanted, isTestable }: SourceProps) {
  const form = useForm(settings);
  const key = settings.find(({ kind }) => kind === "secret");
  const test = () => call("check_setting", { name: settings[0]?.name ?? "" });
  return (
    <details class="card" aria-label={title} open={settings.some(({ name }) => name === wanted)}>
      <summary>
        <b>{title}</b>{" "}
        {key && (
          <span class={`chip ${key.is_set ? "offline" : ""}`}>
            {t(key.is_set ? "has a key" : key.required ? "needs a key" : "takes a key")}
          </span>
        )}
      </summary>
      <SettingsPanel form={form} test={isTestable ? test : undefined}>
        {settings.map(({ name }) => (
          <SettingField key={name} form={form} name={name} />
        ))}
      </SettingsPanel>
    </details>
  );
}

async function testEngine(name: string): Promise<Verdict> {
  const { engines } = await call("check_engines", { engines: [name] });
  const worst = engines.find(({ ok }) => !ok) ?? engines[0];
  return { status: worst?.ok ? "ok" : "failed", detail: worst?.message ?? "" };
}

export function EngineSettings({ settings, wanted }: Pick<SourceProps, "settings" | "wanted">) {
  const { value, error } = useLoaded(() => call("list_engines"), [settingsChanges.value]);
  const others = value?.engines.filter(({ name }) => name !== "brave_api" && name !== "searxng");
  return (
    <>
      <p>{t("A test searches once for an everyday phrase, and says whether the results could be read.")}</p>
      <Notice tone="error">{error}</Notice>
      {others?.map(({ name, server }) => (
        <section key={name} class="card" aria-label={name}>
          <SettingsPanel test={() => testEngine(name)} title={name} note={server} />
        </section>
      ))}
      {[...SEARCH_APIS].map(([name, title]) => (
        <Source
          key={name}
          title={title}
          settings={settings.filter((each) => each.name === name)}
          wanted={wanted}
          isTestable
        />
      ))}
    </>
  );
}

export function ServiceSettings({ settings, wanted }: Pick<SourceProps, "settings" | "wanted">) {
  const services = settings
    .filter(({ service }) => service)
    .map((address) => ({
      title: address.service ?? "",
      settings: [address, ...settings.filter(({ name }) => name === address.name.replace(/url$/, "api_key"))],
    }))
    .toSorted((a, b) => b.settings.length - a.settings.length || a.title.localeCompare(b.title));
  const rest = settings.filter(
    (each) => !SEARCH_APIS.has(each.name) && !services.some((one) => one.settings.includes(each)),
  );
  return (
    <>
      <p>{t("These are the registers and other services that enrichers and plug-ins ask. Most need no key.")}</p>
      {services.map((each) => (
        <Source key={each.settings[0]?.name} {...each} wanted={wanted} isTestable />
      ))}
      {rest.length > 0 && <Source title={t("Other settings of enrichers")} settings={rest} wanted={wanted} />}
    </>
  );
}
