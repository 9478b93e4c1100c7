// The menus of a right click.
import {
  CopyCheck,
  Eraser,
  Expand,
  Eye,
  EyeOff,
  FileSearch,
  Focus,
  Group,
  ImageDown,
  ListTree,
  Maximize,
  Merge,
  Network,
  Orbit,
  Pencil,
  Play,
  Plus,
  Route,
  Spline,
  SquareDashedMousePointer,
  StickyNote,
  Tag,
  Trash2,
  Waypoints,
  Wrench,
} from "lucide";
import { board } from "../canvas/Board";
import { askToArrange, savePicture } from "../canvas/commands";
import { AddDialog } from "../details/AddDialog";
import { LinkDialog, MergeDialog, NoteDialog, RenameDialog, TagDialog } from "../details/editDialogs";
import { openLinkEvidence } from "../details/LinkDetails";
import { OwnerSummaryDialog, OwnersDialog } from "../details/Owners";
import { PurgeDialog } from "../details/PurgeDialog";
import { DuplicatesDialog, SharedDialog, showPath } from "../details/reasoning";
import { Item } from "../parts/Menu";
import { AddToReportItem } from "../report/adding";
import { CompareDialog } from "../review/CompareDialog";
import { enrichers, isA, playbooks, types } from "../state/catalogue";
import { hide, remove } from "../state/editing";
import {
  expand,
  hidden,
  inView,
  linkingFrom,
  select,
  selected,
  selectedLink,
  selection,
  unfolded,
} from "../state/graph";
import { openDialog, view } from "../state/overlays";
import { selectAllRows } from "../table/rows";
import { Repair } from "../teach/Repair";
import { enricherName, enricherRank, playbookDoes, playbookName } from "../words/enrichers";
import { t } from "../words/words";
import { ExposureChip, PlaybookDialog, RunDialog } from "./RunDialog";

export function beginLink() {
  const [source, target, ...rest] = selection.value;
  if (!source || rest.length) return;
  if (target) return openDialog(<LinkDialog ends={[source, target]} />);
  view.value = "graph";
  linkingFrom.value = source;
  // The canvas cannot take the keys until it is on show.
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".canvas")?.focus());
}

/** Ends the link that is being drawn at the node that the arrows reached. */
export function finishLink() {
  const [source, [target, ...rest]] = [linkingFrom.value, selection.value];
  if (!source || !target || target === source || rest.length) return;
  linkingFrom.value = null;
  openDialog(<LinkDialog ends={[source, target]} />);
}

export const selectAll = () => (view.value === "table" ? selectAllRows() : select(inView.value.map((node) => node.id)));

export function RunItems() {
  const fitting = (wanted: string[]) => selected.value.filter((node) => isA(node.type, wanted));
  const single = enrichers.value.filter((each) => fitting(each.applies_to).length);
  const chained = playbooks.value.filter((each) => fitting(each.applies_to).length);
  return (
    <div class="menu-column">
      <h3>{t("Enrichers")}</h3>
      {!single.length && <small>{t("None applies to this type.")}</small>}
      {single
        .toSorted((one, other) => enricherRank(one.id) - enricherRank(other.id))
        .map((each) => (
          <Item
            key={each.id}
            icon={Play}
            title={each.id}
            aside={<ExposureChip of={each.exposure} />}
            onClick={() => openDialog(<RunDialog enricher={each} targets={fitting(each.applies_to)} />)}
          >
            {enricherName(each.id)}
          </Item>
        ))}
      {chained.length > 0 && <h3>{t("Playbooks")}</h3>}
      {chained.map((each) => (
        <Item
          key={each.name}
          icon={ListTree}
          title={playbookDoes(each)}
          aside={<ExposureChip of={each.exposure} />}
          onClick={() => openDialog(<PlaybookDialog playbook={each} targets={fitting(each.applies_to)} />)}
        >
          {playbookName(each.name)}
        </Item>
      ))}
    </div>
  );
}

export function ActionItems() {
  const [ids, chosen] = [selection.value, selected.value];
  const only = chosen.length === 1 ? chosen[0] : undefined;
  const companies = chosen.filter((node) => isA(node.type, ["Organization"])).map((node) => node.id);
  const others = () => inView.value.flatMap(({ id }) => (ids.includes(id) ? [] : id));
  return (
    <div class="menu-column">
      <h3>{t("Selection")}</h3>
      <Item icon={Expand} aside={<kbd>E</kbd>} onClick={() => expand(ids)}>
        {t("Expand neighbours")}
      </Item>
      {ids.length <= 2 && (
        <Item icon={Spline} aside={<kbd>L</kbd>} onClick={beginLink}>
          {t("Draw a link")}
        </Item>
      )}
      {ids.length === 2 && (
        <Item icon={Route} aside={<kbd>P</kbd>} onClick={showPath}>
          {t("Find a path")}
        </Item>
      )}
      {companies.length > 0 && (
        <Item
          icon={Network}
          onClick={() => openDialog(only ? <OwnersDialog node={only} /> : <OwnerSummaryDialog ids={companies} />)}
        >
          {t("Owners")}
        </Item>
      )}
      {ids.length === 2 && (
        <Item icon={CopyCheck} onClick={() => openDialog(<CompareDialog ids={ids} />)}>
          {t("Compare the two")}
        </Item>
      )}
      {!only && (
        <Item icon={Waypoints} onClick={() => openDialog(<SharedDialog ids={ids} />)}>
          {t("What they share")}
        </Item>
      )}
      {!only && (
        <Item icon={Merge} aside={<kbd>M</kbd>} onClick={() => openDialog(<MergeDialog among={chosen} />)}>
          {t("Merge into one")}
        </Item>
      )}
      {only && (
        <Item icon={Pencil} onClick={() => openDialog(<RenameDialog node={only} />)}>
          {t("Rename or change type")}
        </Item>
      )}
      {only && Object.keys(types.value.get(only.type)?.selectors ?? {}).length > 0 && (
        <Item icon={Wrench} onClick={() => openDialog(<Repair type={only.type} />)}>
          {t("Repair the selectors")}
        </Item>
      )}
      <AddToReportItem ids={ids} />
      <Item icon={Tag} aside={<kbd>T</kbd>} onClick={() => openDialog(<TagDialog ids={ids} />)}>
        {t("Add a tag")}
      </Item>
      <Item icon={StickyNote} aside={<kbd>N</kbd>} onClick={() => openDialog(<NoteDialog ids={ids} />)}>
        {t("Add a note")}
      </Item>
      <Item icon={EyeOff} aside={<kbd>H</kbd>} onClick={() => hide(ids)}>
        {t("Hide")}
      </Item>
      <Item
        icon={Focus}
        onClick={() => {
          hide(others());
          select(ids);
        }}
      >
        {t("Hide the rest")}
      </Item>
      <Item icon={Trash2} aside={<kbd>Del</kbd>} onClick={() => remove(ids)}>
        {t("Delete")}
      </Item>
      {only && (
        <Item icon={Eraser} onClick={() => openDialog(<PurgeDialog node={only} />)}>
          {t("Erase for good")}
        </Item>
      )}
    </div>
  );
}

export const NodeMenu = () => (
  <div class="menu-columns">
    <RunItems />
    <ActionItems />
  </div>
);

export function LinkMenu() {
  const id = selectedLink.value ?? "";
  return (
    <>
      <Item icon={FileSearch} onClick={() => openLinkEvidence(id)}>
        {t("Open the evidence")}
      </Item>
      <AddToReportItem ids={[id]} />
      <Item icon={Trash2} onClick={() => remove([id])}>
        {t("Delete")}
      </Item>
    </>
  );
}

export function CanvasMenu() {
  return (
    <>
      <Item icon={Plus} aside={<kbd>A</kbd>} onClick={() => openDialog(<AddDialog />)}>
        {t("Add nodes")}
      </Item>
      <Item icon={SquareDashedMousePointer} onClick={selectAll}>
        {t("Select all")}
      </Item>
      <Item icon={CopyCheck} onClick={() => openDialog(<DuplicatesDialog />)}>
        {t("Likely duplicates")}
      </Item>
      <hr />
      <Item icon={Maximize} aside={<kbd>F</kbd>} onClick={() => board.value?.camera.fit()}>
        {t("Fit the graph")}
      </Item>
      <Item icon={Orbit} onClick={askToArrange}>
        {t("Arrange again")}
      </Item>
      <Item
        icon={Group}
        onClick={() => {
          unfolded.value = new Set();
        }}
      >
        {t("Fold groups again")}
      </Item>
      <Item
        icon={Eye}
        onClick={() => {
          hidden.value = new Set();
        }}
      >
        {t("Show hidden nodes")}
      </Item>
      <Item icon={ImageDown} onClick={savePicture}>
        {t("Save as PNG")}
      </Item>
    </>
  );
}
