import { Globe, KeyRound, Search, Sparkles, Stethoscope } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import { Notice, Segments, Spinner, Warnings } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { openDialog } from "../state/overlays";
import { type Phrase, t } from "../words/words";
import { useSettings, VerdictNotice } from "./form";
import { ModelSettings } from "./ModelSettings";
import { NetworkSettings } from "./NetworkSettings";
import { EngineSettings, SEARCH_APIS, ServiceSettings } from "./sources";
import "./settings.css";

type Page = "model" | "network" | "engines" | "services" | "machine";

export const openSettings = (page: Page = "model") => openDialog(<SettingsDialog first={page} />);

/** Opens the page that has this setting of an enricher, with the setting in view. */
export const openSetting = (name: string) =>
  openDialog(<SettingsDialog first={SEARCH_APIS.has(name) ? "engines" : "services"} wanted={name} />);

function SettingsDialog({ first, wanted }: { first: Page; wanted?: string }) {
  const [page, setPage] = useState(first);
  const { value, error } = useSettings();
  const of = (wantedGroup: string) => value?.settings.filter(({ group }) => group === wantedGroup) ?? [];
  return (
    <Dialog title={t("Settings")} size="wide">
      <div class="body stack settings">
        <Segments
          value={page}
          onChange={setPage}
          options={[
            ["model", t("Model"), Sparkles],
            ["network", t("Network"), Globe],
            ["engines", t("Search engines"), Search],
            ["services", t("Services"), KeyRound],
            ["machine", t("This computer"), Stethoscope],
          ]}
        />
        <Notice tone="error">{error}</Notice>
        {value && page === "model" && <ModelSettings settings={of("model")} />}
        {value && page === "network" && <NetworkSettings settings={of("network")} />}
        {value && page === "engines" && <EngineSettings settings={of("enrichers")} wanted={wanted} />}
        {value && page === "services" && <ServiceSettings settings={of("enrichers")} wanted={wanted} />}
        {page === "services" && <Warnings of={value?.warnings} />}
        {page === "machine" && <Checkup />}
      </div>
      <footer>
        <small class="grow">
          {t("Settings are kept on this computer, outside every project. A saved key is never shown again.")}
        </small>
      </footer>
    </Dialog>
  );
}

const CHECKS: Record<string, Phrase> = {
  "app folder": "App folder",
  settings: "Settings",
  project: "This project",
  browser: "Browser for captures",
  network: "Network",
  display: "Screen",
  model: "Model",
};

function Checkup() {
  const { value, error, loading } = useLoaded(() => call("check_machine"), []);
  return (
    <>
      {loading && <Spinner />}
      <Notice tone="error">{error}</Notice>
      {value?.checks.map((check) => (
        <div key={check.name} class="checkup">
          <b>{CHECKS[check.name] ? t(CHECKS[check.name] as Phrase) : check.name}</b>
          <VerdictNotice {...check} />
        </div>
      ))}
    </>
  );
}
