// Repairing a type after its site was redesigned: the old values beside what each proposed selector reads now.
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Json, View } from "../api/types";
import { Check, Message, Notice, Spinner, Warnings } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { asText, isRecord } from "../parts/values";
import { start } from "../running/starting";
import { loadCatalogue } from "../state/catalogue";
import { record } from "../state/history";
import { showToast } from "../state/overlays";
import { count, type Phrase, t } from "../words/words";
import { selectorOf } from "./lesson";

type Repaired = View<"RepairedField">;

const PAGES_SHOWN = 5;
const SHOWN = 3;
const STATUSES: Record<Repaired["status"], [words: Phrase, look: string]> = {
  works: ["still works", ""],
  repaired: ["can be repaired", "good"],
  unsure: ["not sure", "target"],
  not_found: ["not found", "bad"],
  unchecked: ["not checked", ""],
};

export function Repair({ type }: { type: string }) {
  const { value: repair, error } = useLoaded(() => call("repair_type", { type }), []);
  const [accept, setAccept] = useState<string[]>([]);
  const broken = repair?.fields.filter(({ status }) => status !== "works" && status !== "unchecked") ?? [];
  const others = repair?.fields.filter((field) => !broken.includes(field)) ?? [];
  const chosen = broken.filter(({ name, status }) => status === "repaired" || accept.includes(name));
  const misreads = repair?.messages.some(({ code }) => code === "repair.old_layout");

  async function apply() {
    const done = await call("repair_type", { type, apply: true, accept });
    if (done.run) record({ run: done.run });
    await loadCatalogue();
    showToast(t("{name} is saved in types.yaml.", { name: type }));
    if (!misreads) await start(call("start_run", { enricher: "extract_dom_data", all: type }));
  }

  return (
    <FormDialog
      title={t("Repair {type}", { type })}
      size="wide"
      action={misreads ? t("Save") : t("Save and extract")}
      disabled={!chosen.length}
      aside={repair && <small>{count(repair.pages, "Checked on {n} saved page", "Checked on {n} saved pages")}</small>}
      onSubmit={apply}
    >
      {error ? <Notice tone="error">{error}</Notice> : !repair && <Spinner />}
      <Warnings of={repair?.warnings} />
      {!!repair?.captured_twice && !broken.length && <p>{t("No field needs a repair.")}</p>}
      {broken.map((field) => (
        <Proposal key={field.name} field={field}>
          {field.status === "unsure" && field.new_selector !== null && (
            <Check
              label={t("These values are right: save this selector too")}
              value={accept.includes(field.name)}
              onChange={(on) =>
                setAccept((now) => [...now.filter((name) => name !== field.name), ...(on ? [field.name] : [])])
              }
            />
          )}
        </Proposal>
      ))}
      <div class="row wrap">
        {others.map(({ name, status }) => (
          <span key={name} class="chip">{`${name}: ${t(STATUSES[status][0])}`}</span>
        ))}
      </div>
    </FormDialog>
  );
}

function Proposal({ field, children }: { field: Repaired; children: preact.ComponentChildren }) {
  const [words, look] = STATUSES[field.status];
  const rules = [field.new_selector ?? []].flat();
  const old = JSON.stringify([field.old_selector].flat());
  const added = rules.filter((rule) => !old.includes(JSON.stringify(rule)));
  const open = field.columns.filter(({ reason }) => reason);
  return (
    <div class="card stack repaired">
      <div class="row">
        <b>{field.name}</b>
        <span class={`chip ${look}`}>{t(words)}</span>
        <code class="grow clip" title={JSON.stringify(added)}>
          {added.map((rule) => selectorOf(rule)).join("  ")}
        </code>
        <small>
          {t("Pages: {same} as before, {different} different, {first_read} new, {empty} empty", countsOf(field))}
        </small>
      </div>
      {[field, ...open].map(
        ({ name, reason }, index) =>
          reason && (
            <small key={index}>
              {index > 0 && <b>{name}: </b>}
              <Message text={reason} />
            </small>
          ),
      )}
      <table>
        <thead>
          <tr>
            <th>{t("Page")}</th>
            <th>{t("Old value")}</th>
            <th>{t("New value")}</th>
          </tr>
        </thead>
        <tbody>
          {field.values.slice(0, PAGES_SHOWN).map((each) => (
            <tr key={each.node}>
              <td class="clip" title={each.url}>
                {each.label}
              </td>
              <Cell of={each.old} />
              <Cell of={each.new} />
            </tr>
          ))}
        </tbody>
      </table>
      {children}
    </div>
  );
}

const countsOf = ({ same, different, first_read, empty }: Repaired) => ({ same, different, first_read, empty });

function Cell({ of }: { of: Json }) {
  const items = of === null ? [] : [of].flat();
  const line = (item: Json) =>
    isRecord(item)
      ? Object.entries(item)
          .map(([name, value]) => `${name}: ${asText(value) || "—"}`)
          .join(" · ")
      : asText(item);
  return (
    <td>
      {!items.length && <span class="faint">—</span>}
      {items.slice(0, SHOWN).map((item, index) => (
        <span key={index} class="preview">
          {line(item).slice(0, 400)}
        </span>
      ))}
      {items.length > SHOWN && <small>…</small>}
    </td>
  );
}
