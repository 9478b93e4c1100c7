import {
  ArrowLeft,
  ArrowRight,
  Camera,
  Crosshair,
  Ellipsis,
  FileSearch,
  History,
  Network,
  Pencil,
  Play,
  Plus,
  Trash2,
  X,
} from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Json, Neighbour, NodeDetail, Visit } from "../api/types";
import { Changes } from "../evidence/Changes";
import { openSources, openVisit } from "../evidence/Evidence";
import { Button, Notice, ShowMore, Spinner } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { Icon, TypeBadge } from "../parts/Icon";
import { NodeButton } from "../parts/values";
import { AddToReport } from "../report/adding";
import { CaptureButton } from "../running/CaptureButton";
import { ActionItems, RunItems } from "../running/menus";
import { isA } from "../state/catalogue";
import { edit, remove } from "../state/editing";
import { revision } from "../state/graph";
import { openDialog, openMenuUnder } from "../state/overlays";
import { Teach } from "../teach/Teach";
import { fieldRank, plainName, typeName } from "../words/names";
import { count, lastPart, t, when } from "../words/words";
import { FieldDialog, NoteDialog, RenameDialog, TagDialog } from "./editDialogs";
import { FieldRow } from "./FieldRow";
import { LinkDates } from "./LinkDetails";
import { OwnersDialog } from "./Owners";
import { Section } from "./Section";

const LINKS_AT_ONCE = 50;
const VISITS_AT_ONCE = 20;

export function NodeDetails({ id }: { id: string }) {
  const [linksWanted, setLinksWanted] = useState(LINKS_AT_ONCE);
  const [visitsWanted, setVisitsWanted] = useState(VISITS_AT_ONCE);
  const { value, error } = useLoaded(
    () => Promise.all([call("get_node", { id, max_links: linksWanted }), call("list_visits", { id })]),
    [revision.value, linksWanted],
    30,
  );
  if (!value) return <div class="padded">{error ? <Notice tone="error">{error}</Notice> : <Spinner />}</div>;
  const [node, { visits }] = value;
  const add = (label: string, dialog: () => preact.VNode) => (
    <Button icon={Plus} label={label} look="quiet small" onClick={() => openDialog(dialog())} />
  );
  return (
    <div class="details">
      <Heading node={node} visits={visits} />
      <Section title={t("Fields")} action={add(t("Add a field"), () => <FieldDialog node={node} />)}>
        {Object.keys(node.metadata)
          .toSorted((one, other) => fieldRank(one) - fieldRank(other))
          .map((name) => (
            <FieldRow key={name} node={node} name={name} />
          ))}
      </Section>
      {visits.length > 0 && (
        <Section title={t("Captures")} count={visits.length}>
          {visits.slice(0, visitsWanted).map((visit) => (
            <button
              type="button"
              class="line"
              key={visit.captured_at + visit.url}
              onClick={() => openVisit(node, visit)}
            >
              <Icon of={Camera} />
              <span>{when(visit.captured_at)}</span>
              <small class="grow clip">{visit.url !== visits[0]?.url && lastPart(visit.url)}</small>
              {visit.captures[0]?.logged_in && <span class="chip">{t("logged in")}</span>}
            </button>
          ))}
          <ShowMore shown={visitsWanted} total={visits.length} onClick={() => setVisitsWanted(visitsWanted * 4)} />
          <button type="button" class="line" onClick={() => openDialog(<Changes node={node} visits={visits} />)}>
            <Icon of={History} />
            {t("What changed")}
          </button>
        </Section>
      )}
      {node.link_count > 0 && (
        <Section title={t("Links")} count={node.link_count}>
          <Links node={node} />
          <ShowMore shown={node.links.length} total={node.link_count} onClick={() => setLinksWanted(linksWanted * 4)} />
        </Section>
      )}
      <Section title={t("Tags")} action={add(t("Add a tag"), () => <TagDialog ids={[id]} />)}>
        <div class="row wrap">
          {node.tags.map((tag) => (
            <span key={tag} class="chip">
              {tag}
              <Button
                icon={X}
                label={t("Remove {name}", { name: tag })}
                look="quiet tiny"
                onClick={() => edit("tag_nodes", { ids: [id], tags: [tag], remove: true })}
              />
            </span>
          ))}
        </div>
      </Section>
      <Section title={t("Notes")} action={add(t("Add a note"), () => <NoteDialog ids={[id]} />)}>
        {node.notes.map((text) => (
          <div key={text} class="note">
            <span class="grow value">{text}</span>
            <Button
              icon={X}
              label={t("Remove the note")}
              look="quiet tiny"
              onClick={() => edit("add_note", { id, text, remove: true })}
            />
          </div>
        ))}
      </Section>
    </div>
  );
}

function Heading({ node, visits }: { node: NodeDetail; visits: Visit[] }) {
  const hasPage = visits[0]?.captures.some((capture) => capture.kind === "dom");
  const toCapture = !visits.length && isA(node.type, ["Url"]);
  return (
    <header class="stack">
      <div class="row">
        <TypeBadge type={node.type} large />
        <div class="grow">
          <h2>{node.label}</h2>
          <small>
            {typeName(node.type)} · {node.id}
          </small>
        </div>
        <Button
          icon={Pencil}
          label={t("Rename or change type")}
          look="quiet small"
          onClick={() => openDialog(<RenameDialog node={node} />)}
        />
      </div>
      <div class="row wrap">
        {toCapture && <CaptureButton ids={[node.id]} />}
        <Button icon={Play} look={toCapture ? "" : "primary"} onClick={(event) => openMenuUnder(event, <RunItems />)}>
          {t("Run")}
        </Button>
        {isA(node.type, ["Organization"]) && (
          <Button icon={Network} onClick={() => openDialog(<OwnersDialog node={node} />)}>
            {t("Owners")}
          </Button>
        )}
        {hasPage && (
          <Button icon={Crosshair} onClick={() => openDialog(<Teach node={node} />)}>
            {t("Point at fields")}
          </Button>
        )}
        <AddToReport ids={[node.id]} />
        <Button icon={Ellipsis} label={t("More actions")} onClick={(event) => openMenuUnder(event, <ActionItems />)} />
      </div>
      {node.merged.length > 0 && (
        <div class="row">
          <small class="grow">
            {count(node.merged.length, "Merged with {n} other node", "Merged with {n} other nodes")}
          </small>
          <Button look="small" onClick={() => edit("unmerge_node", { id: node.id })}>
            {t("Separate")}
          </Button>
        </div>
      )}
    </header>
  );
}

function Links({ node }: { node: NodeDetail }) {
  const sources = Map.groupBy(node.sources, (source) => source.link);
  const groups = Map.groupBy(node.links, (link) => `${link.direction} ${link.relation}`);
  return (
    <>
      {[...groups].map(([key, links]) => (
        <div key={key} class="link-group">
          <small class="row">
            <Icon of={key.startsWith("out") ? ArrowRight : ArrowLeft} size={12} />
            {plainName(links[0]?.relation ?? "")}
          </small>
          {links.map((link) => (
            <div key={link.id} class="row">
              <NodeButton node={link.node} />
              <LinkDates link={link} compact />
              <AddToReport ids={[link.id]} look="quiet tiny" />
              <Button icon={Trash2} label={t("Delete this link")} look="quiet tiny" onClick={() => remove([link.id])} />
              <Button
                icon={FileSearch}
                label={t("Evidence for this link")}
                look="quiet small"
                onClick={() => openSources(node, plainName(link.relation), sources.get(link.id) ?? [], link)}
              />
              <LinkValues link={link} />
            </div>
          ))}
        </div>
      ))}
    </>
  );
}

/** A link's amount, date or role, which tells it from another link to the same node. */
function LinkValues({ link }: { link: Neighbour }) {
  const shownAlready: Json[] = [link.start, link.end, link.node.label, link.node.metadata.url ?? null];
  const text = Object.entries(link.fields)
    .filter(([name, value]) => name !== "schema" && typeof value !== "object" && !shownAlready.includes(value))
    .map(([name, value]) => `${plainName(name)}: ${value}`)
    .join(" · ");
  return text ? (
    <small class="link-values clip" title={text}>
      {text}
    </small>
  ) : null;
}
