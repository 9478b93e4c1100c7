// Who owns a company, through which chains, and whether any of them is on a watchlist.
import { CornerDownRight, FileSearch, Network } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Brief, View } from "../api/types";
import { Blank, Button, Input, Notice, ShowMore, Spinner, Warnings } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { NodeButton } from "../parts/values";
import { AddToReport } from "../report/adding";
import { revision } from "../state/graph";
import { openDialog } from "../state/overlays";
import { type Phrase, t } from "../words/words";
import { openLinkEvidence } from "./LinkDetails";

const AT_ONCE = 50;
const TYPING_PAUSE_MS = 400;
const STATUSES: Record<View<"Owner">["list_status"], [Phrase, tone: string]> = {
  listed: ["On a list", "bad"],
  candidate: ["Possible list match, not reviewed", "target"],
  no_match: ["Screened, no match", "offline"],
  not_screened: ["Not screened", ""],
};

export function OwnersDialog({ node }: { node: Brief }) {
  const [on, setOn] = useState("");
  const [shown, setShown] = useState(AT_ONCE);
  const load = () => call("find_owners", { id: node.id, on: on.trim() || null });
  const { value, error } = useLoaded(load, [on, revision.value], on ? TYPING_PAUSE_MS : 0);
  return (
    <Dialog title={t("Owners of {name}", { name: node.label })} size="wide">
      <div class="body stack owners">
        <Input
          label={t("On this date, or else today")}
          placeholder="2019, 2019-03, 2019-03-14"
          value={on}
          onChange={setOn}
        />
        {value && (
          <div class="row">
            <AddToReport ids={[node.id]} result="owners" on={on.trim() || null} />
          </div>
        )}
        {!value && !error && <Spinner />}
        <Notice tone="error">{error}</Notice>
        {value && <CompanyLine company={value} />}
        {value?.message && <Blank icon={Network} title={value.message} />}
        {value?.owners.slice(0, shown).map((owner) => (
          <OwnerCard key={owner.node.id} owner={owner} />
        ))}
        {value && <ShowMore shown={shown} total={value.owners.length} onClick={() => setShown(shown * 4)} />}
        {value && <RelatedLines company={value} />}
        <Warnings of={value?.warnings} />
      </div>
    </Dialog>
  );
}

/** One line for each of several companies, with its last known owners and any that are on a list. */
export function OwnerSummaryDialog({ ids }: { ids: string[] }) {
  const { value, error } = useLoaded(() => call("summarise_owners", { ids }), [revision.value]);
  return (
    <Dialog title={t("Who owns them")} size="wide">
      <div class="body stack owners">
        {!value && !error && <Spinner />}
        <Notice tone="error">{error}</Notice>
        {value?.companies.map((company) => (
          <div key={company.node.id} class="card stack">
            <div class="row">
              <CompanyLine company={company} />
              <Button icon={Network} look="small" onClick={() => openDialog(<OwnersDialog node={company.node} />)}>
                {t("Chains and gaps")}
              </Button>
            </div>
            {company.message && <small>{company.message}</small>}
            {company.owners.slice(0, AT_ONCE).map((owner) => (
              <OwnerLine key={owner.node.id} owner={owner} />
            ))}
            <RelatedLines company={company} />
          </div>
        ))}
      </div>
    </Dialog>
  );
}

/** The company, with what its own screening found. */
function CompanyLine({ company }: { company: View<"Owners"> }) {
  const [status, tone] = STATUSES[company.list_status];
  return (
    <div class="row">
      <NodeButton node={company.node} />
      <span class={`chip ${tone}`}>{t(status)}</span>
    </div>
  );
}

function RelatedLines({ company }: { company: View<"Owners"> }) {
  return company.related.map(({ node, role, link, list_status }) => {
    const [status, tone] = STATUSES[list_status];
    return (
      <div key={link.id} class="row wrap">
        <NodeButton node={node} />
        <span class="value">{role}</span>
        <span class={`chip ${tone}`}>{t(status)}</span>
        <Button
          icon={FileSearch}
          label={t("Open the evidence")}
          look="quiet"
          onClick={() => openLinkEvidence(link.id)}
        />
      </div>
    );
  });
}

function OwnerLine({ owner }: { owner: View<"Owner"> }) {
  const [status, tone] = STATUSES[owner.list_status];
  return (
    <div class="row">
      <b class="share">{owner.share_text}</b>
      <NodeButton node={owner.node} />
      {!owner.ultimate && <span class="chip">{t("Owned by others")}</span>}
      <span class={`chip ${tone}`} title={owner.screening}>
        {t(status)}
      </span>
    </div>
  );
}

function OwnerCard({ owner }: { owner: View<"Owner"> }) {
  return (
    <div class="card stack">
      <OwnerLine owner={owner} />
      {owner.list_hits.map((hit) => (
        <small key={hit.id} class="chain value">
          {hit.source} · {hit.entry.id} · {hit.entry.name}
        </small>
      ))}
      {owner.chains.map((chain, index) => (
        <div key={index} class="chain">
          {owner.chains.length > 1 && <small>{t("{share} through this chain", { share: chain.share_text })}</small>}
          {chain.steps.map((step) => (
            <div key={step.owned} class="row wrap">
              <Icon of={CornerDownRight} size={14} />
              <span class="value">
                {step.share_min === null
                  ? t("An unknown share of {name}", { name: step.owned_label })
                  : t("{share} of {name}", { share: step.share_text, name: step.owned_label })}
              </span>
              {step.links.map((link) => (
                <Button key={link.id} icon={FileSearch} look="quiet small" onClick={() => openLinkEvidence(link.id)}>
                  {link.start || link.end ? `${link.start ?? "?"} – ${link.end ?? ""}` : t("Open the evidence")}
                </Button>
              ))}
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}
