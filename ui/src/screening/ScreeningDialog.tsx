// The watchlists on this machine, and screening the project's names against them.

import { useState } from "preact/hooks";
import { call, messageOf, request } from "../api/client";
import type { View } from "../api/types";
import { Button, Input, Notice, Spinner, Warnings } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { ReviewDialog } from "../review/ReviewDialog";
import { refresh } from "../state/live";
import { openDialog } from "../state/overlays";
import { t } from "../words/words";

type Watchlists = View<"Watchlists">;
type Done = { warnings: string[]; message?: string; candidates?: View<"Candidate">[] };

/** OFAC's list is several files, so they are sent together, one after another. */
async function uploadLists(files: File[]): Promise<Watchlists> {
  const parts = JSON.stringify(files.map((file) => [file.name, file.size, file.lastModified / 1000]));
  return (await request("upload/watchlist", { method: "POST", body: new Blob(files) }, { parts })).json();
}

export function ScreeningDialog() {
  const [changes, setChanges] = useState(0);
  const { value, error } = useLoaded(() => call("list_watchlists"), [changes]);
  const [url, setUrl] = useState("");
  const [state, setState] = useState<Partial<Done> & { busy?: boolean; failure?: string }>({});

  async function act(work: () => Promise<Done>) {
    setState({ busy: true });
    try {
      setState(await work());
    } catch (failure) {
      setState({ failure: messageOf(failure) });
    }
    setChanges((n) => n + 1);
    await refresh();
  }

  function chooseFiles() {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.addEventListener("change", () => act(() => uploadLists(Array.from(input.files ?? []))));
    input.click();
  }

  const button = (label: string, onClick: () => unknown, disabled = false, look?: "primary") => (
    <Button look={look} disabled={state.busy || disabled} onClick={onClick}>
      {label}
    </Button>
  );
  const download = (source: string) => () => act(() => call("download_watchlist", { source }));
  const remove = (name: string) => button(t("Remove the list"), () => act(() => call("remove_watchlist", { name })));
  const lists = value?.lists ?? [];
  const warnings = [...(state.warnings ?? []), ...(value?.warnings ?? []), ...lists.flatMap((each) => each.warnings)];
  return (
    <Dialog title={t("Screen against watchlists")} size="wide">
      <div class="body stack">
        <p>{t("Screening happens on this machine, and no name leaves it. Each hit waits for your review.")}</p>
        {lists.map(({ name, entries, date }) => (
          <div key={name} class="row">
            <b>{name}</b>
            <span>{t("Entries: {entries}. Date: {date}.", { entries, date })}</span>
            {remove(name)}
          </div>
        ))}
        {value?.damaged.map((name) => (
          <div key={name} class="row">
            <b>{name}</b>
            {remove(name)}
          </div>
        ))}
        <div class="row wrap">
          {button(t("Download the UN's list"), download("un"))}
          {button(t("Download OFAC's list"), download("ofac"))}
          {button(t("Load a list from files"), chooseFiles)}
        </div>
        <Input label={t("Address of another list")} value={url} onChange={setUrl} />
        <div class="row wrap">
          {button(t("Download this list"), download(url.trim()), !url.trim())}
          {button(
            t("Screen all people and organisations"),
            () => act(() => call("screen_nodes")),
            !lists.length,
            "primary",
          )}
          {state.candidates?.some(({ status }) => status === "undecided") &&
            button(t("Review candidates"), () => openDialog(<ReviewDialog />))}
          {state.busy && <Spinner />}
        </div>
        <Notice tone="error">{state.failure ?? error}</Notice>
        <Notice>{state.message}</Notice>
        <Warnings of={[...new Set(warnings)]} />
      </div>
    </Dialog>
  );
}
