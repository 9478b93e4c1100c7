// The files that a person dropped or picked, with the folders that they lie in.
import { messageOf } from "../api/client";

export interface ChosenFile {
  path: string;
  file?: File;
  /** Why the browser could not open this file or folder. */
  problem?: string;
}

export function pickFiles(folder: boolean, then: (files: ChosenFile[]) => unknown) {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    webkitdirectory: folder,
  });
  input.addEventListener("change", () => then([...(input.files ?? [])].map(chosen)));
  input.click();
}

/** Call it while the drop is being handled, since the browser withdraws the items afterwards. */
export async function droppedFiles({ items }: DataTransfer): Promise<ChosenFile[]> {
  const dropped = [...items].filter(({ kind }) => kind === "file");
  const found = dropped.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [chosen(file)] : [];
  });
  return (await Promise.all(found)).flat();
}

export const chosen = (file: File): ChosenFile => ({ path: file.webkitRelativePath || file.name, file });

async function filesUnder(entry: FileSystemEntry): Promise<ChosenFile[]> {
  const path = entry.fullPath.replace(/^\//, "");
  try {
    if (entry.isFile)
      return [{ path, file: await new Promise((give, fail) => (entry as FileSystemFileEntry).file(give, fail)) }];
    const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as ChosenFile[][]];
    // Each call gives only some of the entries, and the last gives none.
    for (;;) {
      const entries = await new Promise<FileSystemEntry[]>((give, fail) => reader.readEntries(give, fail));
      if (!entries.length) return found.flat();
      found.push(...(await Promise.all(entries.map(filesUnder))));
    }
  } catch (error) {
    return [{ path, problem: messageOf(error) }];
  }
}
