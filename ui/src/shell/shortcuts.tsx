// Keys, pasting and dropping, anywhere on the page.
import { signal } from "@preact/signals";
import { board } from "../canvas/Board";
import { AddDialog, addOrAsk } from "../details/AddDialog";
import { MergeDialog, NoteDialog, TagDialog } from "../details/editDialogs";
import { showPath } from "../details/reasoning";
import { droppedFiles } from "../files/chosenFiles";
import { previewFiles } from "../files/ImportDialog";
import { Dialog } from "../parts/Dialog";
import { ReviewDialog } from "../review/ReviewDialog";
import { beginLink, CanvasMenu, finishLink, LinkMenu, NodeMenu, selectAll } from "../running/menus";
import { hide, remove } from "../state/editing";
import { expand, linkingFrom, select, selected, selectedLink, selection } from "../state/graph";
import { redoLast, undoLast } from "../state/history";
import { dialogs, menu, openDialog, panel, showError, view } from "../state/overlays";
import { type Phrase, t } from "../words/words";

export const draggingFile = signal(false);

const withSelection = (least: number, work: (ids: string[]) => unknown) => () =>
  selection.value.length >= least && work(selection.value);

const SHORTCUTS: [keys: string[], does: Phrase, run: () => unknown][] = [
  [["/", "Ctrl+K"], "Search", () => document.getElementById("search")?.focus()],
  [["A"], "Add nodes", () => openDialog(<AddDialog />)],
  [["R", "Enter"], "Open the menu", () => (linkingFrom.value ? finishLink() : openMenu())],
  [["E"], "Expand neighbours", withSelection(1, expand)],
  [["H"], "Hide", withSelection(1, hide)],
  [["L"], "Draw a link", beginLink],
  [["P"], "Find a path", showPath],
  [["M"], "Merge into one", withSelection(2, () => openDialog(<MergeDialog among={selected.value} />))],
  [["Q"], "Review candidates", () => openDialog(<ReviewDialog />)],
  [["T"], "Add a tag", withSelection(1, (ids) => openDialog(<TagDialog ids={ids} />))],
  [["N"], "Add a note", withSelection(1, (ids) => openDialog(<NoteDialog ids={ids} />))],
  [["Delete", "Backspace"], "Delete", () => remove(selectedLink.value ? [selectedLink.value] : selection.value)],
  [["Ctrl+Z"], "Undo", undoLast],
  [["Ctrl+Shift+Z", "Ctrl+Y"], "Redo", redoLast],
  [["Ctrl+A"], "Select all", selectAll],
  [
    ["Escape"],
    "Select nothing",
    () => {
      if (linkingFrom.value) linkingFrom.value = null;
      else select([]);
    },
  ],
  [["F"], "Fit the graph", () => board.value?.camera.fit()],
  [["+", "="], "Zoom in", () => board.value?.camera.zoomBy(1.4)],
  [["-"], "Zoom out", () => board.value?.camera.zoomBy(1 / 1.4)],
  [
    ["V"],
    "Graph or table",
    () => {
      view.value = view.value === "graph" ? "table" : "graph";
    },
  ],
  [
    ["C"],
    "Details or Echo",
    () => {
      panel.value = panel.value === "echo" ? "details" : "echo";
    },
  ],
  [["?"], "Keyboard shortcuts", () => openDialog(<ShortcutsDialog />)],
];

function openMenu() {
  const box = document.querySelector("main")?.getBoundingClientRect();
  const content = selection.value.length ? <NodeMenu /> : selectedLink.value ? <LinkMenu /> : <CanvasMenu />;
  menu.value = { x: (box?.left ?? 0) + 60, y: (box?.top ?? 0) + 60, content };
}

function isTaken({ target }: Event): boolean {
  const isTyping = target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
  return isTyping || dialogs.value.length > 0 || menu.value !== null;
}

export function addGlobalListeners() {
  addEventListener("keydown", (event) => {
    // Without Ctrl, Shift only chooses the character, as it does for the question mark.
    const held = event.ctrlKey || event.metaKey ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "";
    const pressed = `${held}${event.key}`.toLowerCase();
    const shortcut = SHORTCUTS.find(([keys]) => keys.some((key) => key.toLowerCase() === pressed));
    const pressesControl = pressed === "enter" && (event.target as Element).matches("button, a, summary");
    if (!shortcut || isTaken(event) || event.defaultPrevented || event.altKey || pressesControl) return;
    event.preventDefault();
    Promise.resolve(shortcut[2]()).catch(showError);
  });
  addEventListener("paste", (event) => {
    const [file, text] = [event.clipboardData?.files[0], event.clipboardData?.getData("text").trim()];
    if (isTaken(event) || event.defaultPrevented) return;
    event.preventDefault(); // or the browser pastes the text again, into the dialog that opens
    if (text) addOrAsk(text).catch(showError);
    else if (file) previewFiles([{ path: file.name, file }]);
  });
  // Without this, the browser refuses a drop that comes just as the pointer reaches another element.
  addEventListener("dragenter", (event) => event.preventDefault());
  addEventListener("dragover", (event) => {
    event.preventDefault();
    draggingFile.value = !dialogs.value.length && !!event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) draggingFile.value = false;
  });
  addEventListener("drop", (event) => {
    const [files, text] = [[...(event.dataTransfer?.files ?? [])], event.dataTransfer?.getData("text").trim()];
    draggingFile.value = false;
    if (!files.length && isTaken(event)) return;
    event.preventDefault();
    if (files.length && event.dataTransfer && !dialogs.value.length)
      droppedFiles(event.dataTransfer).then(previewFiles, showError);
    // A page can make a dragged link differ from what it shows, so the address is shown before it counts as given.
    if (!files.length && text) openDialog(<AddDialog text={text} />);
  });
}

export function ShortcutsDialog() {
  const gestures: [string[], Phrase][] = [
    [["←", "↑", "→", "↓"], "Move between nodes"],
    [["Shift"], "Click, drag or move to select several"],
    [["Ctrl+V"], "Add what is on the clipboard"],
  ];
  return (
    <Dialog title={t("Keyboard shortcuts")} size="wide">
      <div class="body shortcuts">
        {[...gestures, ...SHORTCUTS].map(([keys, does]) => (
          <div key={does} class="row">
            <span class="grow">{t(does)}</span>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </div>
        ))}
      </div>
    </Dialog>
  );
}
