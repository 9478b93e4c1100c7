import {
  Check,
  ChevronDown,
  Download,
  FileText,
  FileUp,
  FolderOpen,
  FolderPlus,
  Keyboard,
  KeyRound,
  ListChecks,
  Pencil,
  Plus,
  ScanSearch,
  Settings2,
  ShieldCheck,
  SlidersHorizontal,
  Table2,
  Waypoints,
} from "lucide";
import { useEffect } from "preact/hooks";
import { call } from "../api/client";
import { AddDialog } from "../details/AddDialog";
import { VerifyDialog } from "../evidence/VerifyDialog";
import { ExportDialog } from "../files/ExportDialog";
import { chooseFile, previewImport } from "../files/ImportDialog";
import { previewIngest } from "../files/IngestDialog";
import { Button, Segments } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { Item } from "../parts/Menu";
import { Profiles } from "../profiles/Profiles";
import { ReportDialog } from "../report/ReportDialog";
import { ReviewDialog } from "../review/ReviewDialog";
import { ScreeningDialog } from "../screening/ScreeningDialog";
import { openSettings } from "../settings/SettingsDialog";
import { revision } from "../state/graph";
import { openDialog, openMenuUnder, view } from "../state/overlays";
import { chooseLanguage, chooseTheme, language, theme } from "../state/preferences";
import { WatchesButton } from "../watching/Watches";
import { t } from "../words/words";
import { HistoryButtons } from "./HistoryButtons";
import { NewProject, RenameProject, switchTo } from "./projectDialogs";
import { Search } from "./Search";
import { ShortcutsDialog } from "./shortcuts";

export function TopBar() {
  const current = useLoaded(() => call("list_projects"), [revision.value === null]).value?.current;
  useEffect(() => {
    if (current) document.title = `${current.name} · graph_explorer`;
  }, [current]);
  return (
    <header class="top">
      <div class="row project">
        <span class="logo">
          <Icon of={Waypoints} size={18} />
        </span>
        <Button look="quiet" label={t("Switch project")} onClick={(event) => openMenuUnder(event, <ProjectItems />)}>
          <b class="clip">{current?.name ?? "graph_explorer"}</b>
          <Icon of={ChevronDown} size={14} />
        </Button>
      </div>
      <Segments
        value={view.value}
        onChange={(chosen) => {
          view.value = chosen;
        }}
        options={[
          ["graph", t("Graph"), Waypoints],
          ["table", t("Table"), Table2],
        ]}
      />
      <Search />
      <nav class="row">
        <HistoryButtons />
        <Button icon={Plus} look="quiet" onClick={() => openDialog(<AddDialog />)}>
          <span>{t("Add")}</span>
        </Button>
        <Button icon={FileUp} look="quiet" onClick={() => chooseFile(previewImport)}>
          <span>{t("Import")}</span>
        </Button>
        <Button icon={FolderOpen} label={t("Read documents")} look="quiet" onClick={() => previewIngest()} />
        <Button
          icon={ListChecks}
          label={t("Review candidates")}
          look="quiet"
          onClick={() => openDialog(<ReviewDialog />)}
        />
        <WatchesButton />
        <Button icon={KeyRound} label={t("Profiles")} look="quiet" onClick={() => openDialog(<Profiles />)} />
        <Button icon={FileText} look="quiet" onClick={() => openDialog(<ReportDialog />)}>
          <span>{t("Report")}</span>
        </Button>
        <Button icon={Download} onClick={() => openDialog(<ExportDialog />)}>
          <span>{t("Export")}</span>
        </Button>
        <Button
          icon={Settings2}
          label={t("Language and appearance")}
          look="quiet"
          onClick={(event) => openMenuUnder(event, <PreferenceItems />)}
        />
      </nav>
    </header>
  );
}

function ProjectItems() {
  const { value, error } = useLoaded(() => call("list_projects"), []);
  return (
    <>
      <h3>{t("Projects")}</h3>
      {error && <small>{error}</small>}
      {value?.projects.map((project) => (
        <Item
          key={project.folder}
          title={project.folder}
          icon={project.folder === value.current.folder ? Check : undefined}
          onClick={() => switchTo(project)}
        >
          {project.name}
        </Item>
      ))}
      <hr />
      <Item icon={FolderPlus} onClick={() => openDialog(<NewProject />)}>
        {t("New project")}
      </Item>
      {value && (
        <Item icon={Pencil} onClick={() => openDialog(<RenameProject project={value.current} />)}>
          {t("Rename the project")}
        </Item>
      )}
      <Item icon={ScanSearch} onClick={() => openDialog(<ScreeningDialog />)}>
        {t("Screen against watchlists")}
      </Item>
      <Item icon={ShieldCheck} onClick={() => openDialog(<VerifyDialog />)}>
        {t("Verify the evidence")}
      </Item>
    </>
  );
}

function PreferenceItems() {
  const languages = [
    ["en", "English"],
    ["es", "Español"],
  ] as const;
  const themes = [
    ["system", t("As the system")],
    ["light", t("Light")],
    ["dark", t("Dark")],
  ] as const;
  return (
    <>
      <h3>{t("Language")}</h3>
      {languages.map(([code, name]) => (
        <Item key={code} icon={code === language.value ? Check : undefined} onClick={() => chooseLanguage(code)}>
          {name}
        </Item>
      ))}
      <h3>{t("Appearance")}</h3>
      {themes.map(([code, name]) => (
        <Item key={code} icon={code === theme.value ? Check : undefined} onClick={() => chooseTheme(code)}>
          {name}
        </Item>
      ))}
      <hr />
      <Item icon={SlidersHorizontal} onClick={() => openSettings()}>
        {t("Settings")}
      </Item>
      <Item icon={Keyboard} aside={<kbd>?</kbd>} onClick={() => openDialog(<ShortcutsDialog />)}>
        {t("Keyboard shortcuts")}
      </Item>
    </>
  );
}
