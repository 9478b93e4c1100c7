import { FileUp, PanelRight, Sparkles } from "lucide";
import { Canvas } from "../canvas/Canvas";
import { Details } from "../details/Details";
import { Echo } from "../echo/Echo";
import { Blank, Message, Segments, Spinner, Warnings } from "../parts/controls";
import { Dialogs } from "../parts/Dialog";
import { Menu } from "../parts/Menu";
import { Toasts } from "../parts/Toasts";
import { Guide } from "../practice/Guide";
import { Activity } from "../running/Activity";
import { catalogueProblems } from "../state/catalogue";
import { nodes, projectSize, revision } from "../state/graph";
import { outage } from "../state/live";
import { panel, view } from "../state/overlays";
import { Table } from "../table/Table";
import { Timeline } from "../timeline/Timeline";
import { t } from "../words/words";
import { Filters } from "./Filters";
import { draggingFile } from "./shortcuts";
import { TopBar } from "./TopBar";
import { Welcome } from "./Welcome";

export function App() {
  return (
    <>
      <TopBar />
      <Outage />
      <Guide />
      <div class="workbench">
        <aside class="left">
          <Filters />
          <div class="scroll">
            <Warnings of={catalogueProblems.value} />
            <Activity />
          </div>
        </aside>
        <main>
          <Canvas />
          <OverCanvas />
          <Timeline />
        </main>
        <aside class="right">
          <div class="bar">
            <Segments
              value={panel.value}
              onChange={(chosen) => {
                panel.value = chosen;
              }}
              options={[
                ["details", t("Details"), PanelRight],
                ["echo", "Echo", Sparkles],
              ]}
            />
          </div>
          {panel.value === "echo" ? <Echo /> : <Details />}
        </aside>
      </div>
      {draggingFile.value && (
        <div class="dropping">
          <Blank icon={FileUp} title={t("Drop it to see a preview")} />
        </div>
      )}
      <Dialogs />
      <Menu />
      <Toasts />
    </>
  );
}

function OverCanvas() {
  if (revision.value === null)
    return (
      <div class="welcome">
        <Spinner />
      </div>
    );
  if (!nodes.value.size && projectSize.value === null) return <Welcome />;
  return view.value === "table" ? <Table /> : null;
}

function Outage() {
  return (
    outage.value && (
      <div class="outage" role="alert">
        <Spinner />
        <span>
          <Message
            text={
              outage.value.away
                ? t(
                    "The server is gone. Your work is saved, and this page reconnects when graph_explorer is started again.",
                  )
                : outage.value.message
            }
          />
        </span>
      </div>
    )
  );
}
