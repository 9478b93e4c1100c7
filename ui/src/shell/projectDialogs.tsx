import { useState } from "preact/hooks";
import { address, call } from "../api/client";
import type { KnownProject } from "../api/types";
import { Input } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { t } from "../words/words";

export const switchTo = ({ folder }: KnownProject) => location.assign(address("./", { project: folder }));

export function NewProject() {
  const [name, setName] = useState("");
  return (
    <FormDialog
      title={t("New project")}
      action={t("Create")}
      onSubmit={async () => switchTo(await call("create_project", { name }))}
    >
      <Input
        label={t("Name")}
        hint={t("One project holds one investigation, with all its evidence.")}
        value={name}
        onChange={setName}
        required
        autofocus
      />
    </FormDialog>
  );
}

export function RenameProject({ project }: { project: KnownProject }) {
  const [name, setName] = useState(project.name);
  return (
    <FormDialog
      title={t("Rename the project")}
      action={t("Save")}
      onSubmit={async () => switchTo(await call("rename_project", { name }))}
    >
      <Input
        label={t("Name")}
        hint={t("Its folder stays {folder}.", { folder: project.folder })}
        value={name}
        onChange={setName}
        required
        autofocus
      />
    </FormDialog>
  );
}
