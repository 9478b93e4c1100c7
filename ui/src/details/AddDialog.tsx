// Typed or pasted leads: how each will be read, before anything is added.
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { View } from "../api/types";
import { previewImport } from "../files/ImportDialog";
import { Button, Choice, Input, Notice, ShowMore } from "../parts/controls";
import { FormDialog, useClose } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { TypeBadge } from "../parts/Icon";
import { addLeads } from "../state/editing";
import { openDialog } from "../state/overlays";
import { count, t } from "../words/words";
import { typeOptions } from "./editDialogs";
import "./leads.css";

const SKIP = "skip";
const LEADS_AT_ONCE = 100;

const importAsTable = (text: string) => previewImport(new File([text], "pasted.tsv"));

/** Leads of one kind whose form proves it, such as addresses, are added at once. Anything else is shown first. */
export async function addOrAsk(text: string) {
  const { leads, is_table } = await call("add_leads", { text, dry_run: true });
  const type = leads[0]?.type;
  if (is_table) importAsTable(text);
  else if (type && leads.every((lead) => lead.type === type && !lead.guessed)) await addLeads({ text });
  else openDialog(<AddDialog text={text} />);
}

export function AddDialog({ text: given = "" }: { text?: string }) {
  const [text, setText] = useState(given);
  const [forAll, setForAll] = useState("");
  const [types, setTypes] = useState(new Map<string, string>());
  const asked = { text, type: forAll || undefined, types: Object.fromEntries(types) };
  const preview = () => call("add_leads", { ...asked, dry_run: true });
  const { value, error, loading } = useLoaded(preview, [text, forAll, types], 150);
  const leads = value?.leads ?? [];
  const added = leads.filter((lead) => lead.type).length;
  const close = useClose();

  async function add() {
    // A correction can be for a line that has since been edited away.
    const present = new Set((await preview()).leads.map((lead) => lead.value));
    await addLeads({ ...asked, types: Object.fromEntries([...types].filter(([lead]) => present.has(lead))) });
  }
  function chooseForAll(type: string) {
    setForAll(type);
    setTypes(new Map([...types].filter(([, chosen]) => chosen === SKIP)));
  }
  function asTable() {
    close();
    importAsTable(text);
  }
  const summary = [
    count(added, "{n} lead to add", "{n} leads to add"),
    ...(leads.length > added ? [t("{n} left out", { n: leads.length - added })] : []),
  ];
  return (
    <FormDialog
      title={t("Add nodes")}
      size="wide"
      action={t("Add")}
      disabled={!loading && !added}
      onSubmit={add}
      aside={leads.length > 0 && <small>{summary.join(" · ")}</small>}
    >
      <div class="leads-input">
        <Input
          label={t("One on each line")}
          placeholder={t("Addresses, names, e-mails, phones, domains…")}
          lines={4}
          value={text}
          onChange={setText}
          required
          autofocus
        />
        <div class="stack">
          <Choice
            label={t("Type")}
            value={forAll}
            onChange={chooseForAll}
            options={[["", t("Recognise each one")], ...typeOptions()]}
          />
          {/\S\t+\S/.test(text) && (
            <Button look="small" onClick={asTable}>
              {t("Import as a table, with links")}
            </Button>
          )}
        </div>
      </div>
      <Notice tone="error">{error}</Notice>
      <Leads of={leads} chosen={types} onChoose={(lead, type) => setTypes(new Map(types).set(lead, type))} />
    </FormDialog>
  );
}

function Leads(props: {
  of: View<"Lead">[];
  chosen: Map<string, string>;
  onChoose: (lead: string, type: string) => void;
}) {
  const { of, chosen, onChoose } = props;
  const [shown, setShown] = useState(LEADS_AT_ONCE);
  const options = [[SKIP, t("Leave out")] as const, ...typeOptions()];
  return of.length ? (
    <>
      <table class="grid leads">
        <thead>
          <tr>
            <th>{t("Lead")}</th>
            <th>{t("Read as")}</th>
            <th />
          </tr>
        </thead>
        <tbody>
          {of.slice(0, shown).map(({ value, type, guessed, remark }, index) => (
            <tr key={index} class={type ? "" : "faint"}>
              <td>
                <span class="row">
                  {type ? <TypeBadge type={type} /> : <span class="badge" />}
                  <span class="value">{value.slice(0, 300)}</span>
                </span>
              </td>
              <td>
                <Choice
                  bare
                  label={value.slice(0, 300)}
                  value={chosen.get(value) ?? type ?? SKIP}
                  options={options}
                  onChange={(as) => onChoose(value, as)}
                />
              </td>
              <td>
                <small>{remark ?? (guessed && t("A guess"))}</small>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <ShowMore shown={shown} total={of.length} onClick={() => setShown(shown * 3)} />
    </>
  ) : null;
}
