import { Ellipsis, Play, Route, Ungroup } from "lucide";
import { unfold } from "../canvas/gestures";
import { picture } from "../canvas/picture";
import { Button } from "../parts/controls";
import { NodeButton } from "../parts/values";
import { AddToReport } from "../report/adding";
import { CaptureButton } from "../running/CaptureButton";
import { ActionItems, RunItems } from "../running/menus";
import { selected, selection } from "../state/graph";
import { openMenuUnder } from "../state/overlays";
import { t } from "../words/words";
import { showPath } from "./reasoning";
import { Section } from "./Section";

const LISTED = 200;
const MAX_CAPTURED_WITHOUT_FORM = 10; // more go through Run, whose form says that the sites are contacted

export function SeveralNodes() {
  const [chosen, ids] = [selected.value, new Set(selection.value)];
  const groups = [...picture.value.shapes.values()].filter(
    (shape) => shape.isGroup && ids.has(shape.members[0]?.id ?? ""),
  );
  const addresses = chosen.flatMap(({ id, type }) => (type === "Url" ? id : []));
  const toCapture = addresses.length > 0 && addresses.length <= MAX_CAPTURED_WITHOUT_FORM;
  return (
    <div class="details">
      <header class="stack">
        <h2>{t("{n} nodes selected", { n: chosen.length })}</h2>
        <div class="row wrap">
          {toCapture && <CaptureButton ids={addresses} />}
          <Button icon={Play} look={toCapture ? "" : "primary"} onClick={(event) => openMenuUnder(event, <RunItems />)}>
            {t("Run")}
          </Button>
          {chosen.length === 2 && (
            <Button icon={Route} onClick={showPath}>
              {t("Find a path")}
            </Button>
          )}
          <AddToReport ids={[...ids]} />
          {groups.length > 0 && (
            <Button icon={Ungroup} onClick={() => groups.map((group) => unfold(group.id))}>
              {t("Unfold")}
            </Button>
          )}
          <Button
            icon={Ellipsis}
            label={t("More actions")}
            onClick={(event) => openMenuUnder(event, <ActionItems />)}
          />
        </div>
      </header>
      <Section title={t("Nodes")}>
        {chosen.slice(0, LISTED).map((node) => (
          <NodeButton key={node.id} node={node} />
        ))}
        {chosen.length > LISTED && <small>{t("The table lists them all.")}</small>}
      </Section>
    </div>
  );
}
