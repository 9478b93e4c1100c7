// Files and folders that will be read as documents.
import { Files, FolderOpen } from "lucide";
import { useEffect, useMemo, useState } from "preact/hooks";
import { call, messageOf, Refusal, request } from "../api/client";
import type { Result } from "../api/types";
import { Button, Input, Notice } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { resume, start } from "../running/starting";
import { openDialog } from "../state/overlays";
import { count, t } from "../words/words";
import { type ChosenFile, pickFiles } from "./chosenFiles";

const UPLOADS_AT_ONCE = 4;
const NAMES_SHOWN = 6;

export const previewIngest = (files?: ChosenFile[]) => openDialog(<IngestDialog given={files} />);

function IngestDialog({ given }: { given?: ChosenFile[] }) {
  const [files, setFiles] = useState(given);
  const [password, setPassword] = useState("");
  const [sent, setSent] = useState<number>();
  const closing = useMemo(() => new AbortController(), []);
  useEffect(() => () => closing.abort(), []);
  const ordered = useMemo(() => files?.toSorted((one, other) => (one.path < other.path ? -1 : 1)) ?? [], [files]);
  const megabytes = useMemo(
    () => Math.ceil(ordered.reduce((sum, { file }) => sum + (file?.size ?? 0), 0) / 1e6),
    [files],
  );

  async function read() {
    try {
      const uploaded = await uploadAll(ordered, setSent, closing.signal);
      await start(call("ingest_uploads", { files: uploaded, password }));
    } finally {
      setSent(undefined);
    }
  }

  const add = (picked: ChosenFile[]) => setFiles([...ordered, ...picked]);
  return (
    <FormDialog
      title={t("Read documents")}
      action={t("Read")}
      disabled={!ordered.length}
      onSubmit={read}
      aside={
        !!ordered.length && (
          <small>{`${count(ordered.length, "{n} file", "{n} files")} · ${megabytes.toLocaleString()} MB`}</small>
        )
      }
    >
      <p>
        {t(
          "Each file is copied into the project as evidence, and its text becomes searchable. Nothing leaves this computer.",
        )}
      </p>
      {sent === undefined ? (
        <div class="row wrap">
          <Button icon={FolderOpen} onClick={() => pickFiles(true, add)}>
            {t("Choose a folder")}
          </Button>
          <Button icon={Files} onClick={() => pickFiles(false, add)}>
            {t("Choose files")}
          </Button>
        </div>
      ) : (
        <progress max={ordered.length} value={sent} aria-label={t("Progress")} />
      )}
      {files?.length === 0 && <Notice>{t("That folder has no files.")}</Notice>}
      {ordered.slice(0, NAMES_SHOWN).map(({ path }, index) => (
        <small key={index} class="clip">
          {path}
        </small>
      ))}
      {ordered.length > NAMES_SHOWN && <small>…</small>}
      <PasswordInput label={t("Password, if any file needs one")} value={password} onChange={setPassword} />
    </FormDialog>
  );
}

export function PasswordDialog({ run }: { run: string }) {
  const [password, setPassword] = useState("");
  return (
    <FormDialog
      title={t("Give a password")}
      action={t("Read")}
      disabled={!password}
      onSubmit={() => resume(run, password)}
    >
      <PasswordInput label={t("Password")} value={password} onChange={setPassword} autofocus />
    </FormDialog>
  );
}

function PasswordInput(props: Omit<Parameters<typeof Input>[0], "hint" | "secret">) {
  const hint = t(
    "It is tried on every encrypted file, and is not stored. What it unlocks is stored without encryption.",
  );
  return <Input secret hint={hint} {...props} />;
}

/** A file that cannot be sent is still listed, with the cause, so that the run names it. */
async function uploadAll(files: ChosenFile[], report: (sent: number) => void, signal: AbortSignal) {
  const listed = files.map(({ path, file, problem }) => ({
    path,
    sha256: "",
    modified: file ? file.lastModified / 1000 : null,
    problem: problem ?? "",
  }));
  let [next, sent] = [0, 0];
  async function work() {
    while (next < files.length) {
      const [file, entry] = [files[next]?.file, listed[next++]];
      try {
        if (file && entry) entry.sha256 = await uploadOne(file, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof Refusal && error.status !== 413) throw error;
        if (entry) entry.problem = messageOf(error).replace(/\.$/, "");
      }
      report(++sent);
    }
  }
  report(0);
  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, work));
  signal.throwIfAborted();
  return listed;
}

async function uploadOne(file: File, signal: AbortSignal): Promise<string> {
  await file.slice(0, 1).arrayBuffer(); // or a file that cannot be opened would look like a server that is away
  const response = await request("upload/document", { method: "POST", body: file, signal });
  return ((await response.json()) as Result<"upload_document">).sha256;
}
