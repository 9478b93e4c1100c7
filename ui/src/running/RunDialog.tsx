import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Brief, Enricher, Exposure, Playbook, Schema } from "../api/types";
import { Choice, Input, Message, Notice } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { TypeBadge } from "../parts/Icon";
import { useSuggestedProfiles } from "../profiles/suggestions";
import { enrichers, types } from "../state/catalogue";
import { enricherDoes, enricherName, playbookDoes, playbookName } from "../words/enrichers";
import { type Phrase, t } from "../words/words";
import { useEnricherSettings } from "./EnricherSettings";
import { ParamField, typedValue } from "./ParamField";
import { start, startEnricher } from "./starting";

const EXPOSURES: Record<Exposure, [short: Phrase, long: Phrase]> = {
  offline: ["offline", "Nothing leaves this machine."],
  third_party: ["third party", "Asks a third party. The target is not contacted."],
  target: ["contacts target", "May contact the target, which can notice the visit."],
};
const COMMON_PARAMS = new Set([
  "browser_profile",
  "screenshot",
  "scroll",
  "refresh",
  "engine",
  "query",
  "limit",
  "url",
]);
type Typed = Record<string, string>;

export const ExposureChip = ({ of }: { of: Exposure }) => (
  <span class={`chip ${of}`} title={t(EXPOSURES[of][1])}>
    {t(EXPOSURES[of][0])}
  </span>
);

export function RunDialog({ enricher, targets }: { enricher: Enricher; targets: Brief[] }) {
  const form = useParams(
    enricher,
    enricher.params,
    targets,
    enricher.id === "fetch_webpage_browser" ? { screenshot: "true" } : {},
  );
  const [type, setType] = useState("");
  const taught = [...types.value.values()].filter((each) => Object.keys(each.selectors).length);
  const settings = useEnricherSettings(enricher);
  const run = async () => {
    await settings.save();
    return startEnricher(
      enricher.id,
      targets.map(({ id }) => id),
      given(enricher.params, form.typed),
      type || undefined,
    );
  };
  return (
    <FormDialog title={enricherName(enricher.id)} action={t("Run")} disabled={!form.ready} onSubmit={run}>
      <Summary of={enricher} targets={targets} />
      {enricher.id === "extract_dom_data" && taught.length > 0 && (
        <Choice
          label={t("Read as")}
          value={type}
          onChange={setType}
          options={[["", t("The type that matches each page")], ...taught.map(({ name }) => [name, name] as const)]}
        />
      )}
      <Params enricher={enricher.id} params={enricher.params} form={form} />
      {settings.fields}
    </FormDialog>
  );
}

export function PlaybookDialog({ playbook, targets }: { playbook: Playbook; targets: Brief[] }) {
  const [budget, setBudget] = useState(String(playbook.budget));
  const steps = enrichers.value.filter(({ id }) => playbook.enrichers.includes(id));
  const browsing = steps.find((step) => step.params.browser_profile);
  const profile = browsing?.params.browser_profile;
  const params: Record<string, Schema> = profile ? { browser_profile: profile } : {};
  const form = useParams(playbook, params, targets);
  const run = () =>
    start(
      call("start_playbook", {
        playbook: playbook.name,
        targets: targets.map(({ id }) => id),
        params: given(params, form.typed),
        budget: budget as unknown as number, // as it was typed, so that the server names a mistake
      }),
    );
  return (
    <FormDialog title={playbookName(playbook.name)} action={t("Run")} disabled={!form.ready} onSubmit={run}>
      <Summary of={playbook} targets={targets} />
      <ol>
        {playbook.enrichers.map((id, index) => (
          <li key={index}>{enricherName(id)}</li>
        ))}
      </ol>
      <Input label={t("At most this many tasks")} value={budget} onChange={setBudget} required />
      <Params enricher={browsing?.id ?? ""} params={params} form={form} />
    </FormDialog>
  );
}

/** What is typed into the params. A run that visits its targets starts with the login that fits them. */
function useParams(of: Enricher | Playbook, params: Record<string, Schema>, targets: Brief[], start: Typed = {}) {
  const [changed, setChanged] = useState(start);
  const visitsTargets = of.exposure === "target" && "browser_profile" in params;
  const { names, working, ready } = useSuggestedProfiles(visitsTargets ? targets.map(({ id }) => id) : []);
  const typed: Typed = working ? { browser_profile: working.name, ...changed } : changed;
  return {
    typed,
    set: (name: string, text: string) => setChanged({ ...changed, [name]: text }),
    profiles: names,
    login: typed.browser_profile === working?.name ? working : undefined,
    ready: ready || !visitsTargets,
  };
}

function given(params: Record<string, Schema>, typed: Typed) {
  const filled = Object.entries(typed).filter(([, text]) => text.trim());
  return Object.fromEntries(filled.map(([name, text]) => [name, typedValue(params[name] ?? {}, text)]));
}

function Summary({ of, targets }: { of: Enricher | Playbook; targets: Brief[] }) {
  return (
    <>
      <div class="row">
        <TypeBadge type={targets[0]?.type ?? ""} />
        <b class="clip">{targets[0]?.label}</b>
        {targets.length > 1 && <span class="chip">{t("and {n} more", { n: targets.length - 1 })}</span>}
      </div>
      <p class="faint">
        <Message text={"id" in of ? enricherDoes(of) : playbookDoes(of)} />
      </p>
      <Notice tone={of.exposure === "target" ? "warning" : "plain"}>{t(EXPOSURES[of.exposure][1])}</Notice>
    </>
  );
}

function Params(props: { enricher: string; params: Record<string, Schema>; form: ReturnType<typeof useParams> }) {
  const { enricher, params, form } = props;
  const all = Object.entries(params);
  const isCommon = ([name, schema]: [string, Schema]) =>
    all.length <= 4 || COMMON_PARAMS.has(name) || !("default" in schema);
  const field = ([name, schema]: [string, Schema]) => (
    <ParamField
      key={name}
      enricher={enricher}
      name={name}
      schema={schema}
      text={form.typed[name]}
      suggestions={name === "browser_profile" ? form.profiles : undefined}
      onChange={(text) => form.set(name, text)}
    />
  );
  return (
    <>
      {form.login && (
        <Notice>
          {t("{site} will see that you are logged in. To visit without the login {name}, empty the profile's field.", {
            site: form.login.site ?? "",
            name: form.login.name,
          })}
        </Notice>
      )}
      {all.filter(isCommon).map(field)}
      {!all.every(isCommon) && (
        <details>
          <summary>{t("More options")}</summary>
          <div class="stack">{all.filter((each) => !isCommon(each)).map(field)}</div>
        </details>
      )}
    </>
  );
}
