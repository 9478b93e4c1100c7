import { ArrowDown, CalendarRange, FileSearch, Trash2 } from "lucide";
import { call } from "../api/client";
import type { DrawnLink, Neighbour } from "../api/types";
import { openSources } from "../evidence/Evidence";
import { Button, Notice } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { NodeButton, Value } from "../parts/values";
import { AddToReport } from "../report/adding";
import { remove } from "../state/editing";
import { nodes, revision } from "../state/graph";
import { openDialog } from "../state/overlays";
import { plainName } from "../words/names";
import { t } from "../words/words";
import { LinkDatesDialog } from "./editDialogs";
import { Section } from "./Section";

export async function openLinkEvidence(id: string) {
  const link = await call("get_link", { id });
  openSources({ id: link.source }, plainName(link.relation), link.sources, link);
}

/** Shows the dates between which a link holds, and opens them for editing. */
export function LinkDates({ link, compact }: { link: Neighbour; compact?: boolean }) {
  const period = link.start || link.end ? `${link.start ?? "?"} – ${link.end ?? ""}` : "";
  const open = () => openDialog(<LinkDatesDialog link={link} />);
  return compact && !period ? (
    <Button icon={CalendarRange} label={t("Dates of the link")} look="quiet tiny" onClick={open} />
  ) : (
    <Button icon={compact ? undefined : CalendarRange} look="quiet small" onClick={open}>
      {period || t("Dates of the link")}
    </Button>
  );
}

export function LinkDetails({ link }: { link: DrawnLink }) {
  const { value, error } = useLoaded(() => call("get_link", { id: link.id }), [revision.value]);
  const [source, target] = [nodes.value.get(link.source), nodes.value.get(link.target)];
  return (
    <div class="details">
      <header class="stack">
        {source && <NodeButton node={source} />}
        <h2 class="row">
          <Icon of={ArrowDown} size={20} />
          {plainName(link.relation)}
        </h2>
        {target && <NodeButton node={target} />}
        <div class="row wrap">
          <Button icon={FileSearch} look="primary" onClick={() => openLinkEvidence(link.id)}>
            {t("Open the evidence")}
          </Button>
          <AddToReport ids={[link.id]} />
          <Button icon={Trash2} onClick={() => remove([link.id])}>
            {t("Delete")}
          </Button>
        </div>
        <Notice tone="error">{error}</Notice>
      </header>
      {value && <LinkDates link={value} />}
      {value && Object.keys(value.fields).length > 0 && (
        <Section title={t("Fields")}>
          <button
            type="button"
            class="cited"
            onClick={() => openSources({ id: link.source }, plainName(link.relation), value.sources, value)}
          >
            <Value of={value.fields} />
          </button>
        </Section>
      )}
    </div>
  );
}
