import { FileSearch, UserPen } from "lucide";
import type { View } from "../api/types";
import { openLinkEvidence } from "../details/LinkDetails";
import { openSources } from "../evidence/Evidence";
import { Icon } from "../parts/Icon";
import { NodeButton } from "../parts/values";
import { showError } from "../state/overlays";
import { plainName } from "../words/names";
import { t } from "../words/words";

/** The date and what happened open the source, and the name goes to the node. */
export function EventRow({ event }: { event: View<"Event"> }) {
  const [node, ...others] = event.nodes;
  if (!node) return null;
  const name =
    event.kind === "mail" ? t("Mail") : event.kind === "post" ? t("Post") : event.names.map(plainName).join(", ");
  const parties = others.map(({ label }) => label).join(", ");
  const what = (event.kind === "link" ? [parties, event.text] : [event.text, parties]).filter(Boolean).join(" · ");
  const open = () =>
    event.link ? openLinkEvidence(event.link).catch(showError) : openSources(node, name, event.sources);
  return (
    <div class="event">
      <span class="when">
        {event.when}
        {event.written && <small> {t("written {date}", { date: event.written })}</small>}
      </span>
      <NodeButton node={node} />
      <button type="button" class="cited" title={`${t("Open the evidence")}\n${what}`} onClick={open}>
        <span class="grow clip" dir="auto">
          <span class="faint">{name}</span> {what}
        </span>
        {!event.certain && (
          <span class="chip" title={t("Its dates are too vague to say that it falls in this period")}>
            {t("uncertain")}
          </span>
        )}
        {event.disputed && <span class="chip target">{t("Sources disagree")}</span>}
        <Icon of={event.sources.some((source) => source.capture) ? FileSearch : UserPen} size={14} />
      </button>
    </div>
  );
}
