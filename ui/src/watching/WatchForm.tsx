// Making a watch of a run, or changing one.
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { View } from "../api/types";
import { Check, Input } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { refresh } from "../state/live";
import { showToast } from "../state/overlays";
import { t } from "../words/words";

export function WatchForm({ run, watch }: { run: string; watch?: View<"Watch"> }) {
  const [name, setName] = useState(watch?.name ?? "");
  const [every, setEvery] = useState(watch?.every ?? "1d");
  const [words, setWords] = useState(watch?.words.join(", ") ?? "");
  const [fields, setFields] = useState(watch?.fields.join(", ") ?? "");
  const [mute, setMute] = useState(watch?.mute.join("\n") ?? "");
  const [notify, setNotify] = useState("");
  const [silent, setSilent] = useState(false);
  const [content, setContent] = useState(watch?.content ?? false);

  async function save() {
    // The server never sends an address back, so an empty box keeps those that it has.
    const urls = silent ? [] : notify.trim() ? notify.trim().split(/\s+/) : undefined;
    const limits = { words: words.split(","), fields: fields.split(","), mute: mute.split("\n") };
    const given = { name, every, ...limits, notify: urls, content };
    const saved = await (watch ? call("set_watch", given) : call("add_watch", { ...given, run }));
    showToast([t("The watch {name} is saved.", { name: saved.name }), ...saved.warnings].join(" "));
    await refresh();
  }

  return (
    <FormDialog title={watch ? name : t("Watch {run}", { run })} action={t("Save")} onSubmit={save}>
      {!watch && <Input label={t("Name")} value={name} onChange={setName} required autofocus />}
      <Input
        label={t("Repeat every")}
        hint={t("Such as 30m, 6h, 1d or 1w.")}
        value={every}
        onChange={setEvery}
        suggestions={["1h", "6h", "1d", "1w"]}
        required
      />
      <Input
        label={t("Only changes with these words")}
        hint={t("Separate them with commas.")}
        value={words}
        onChange={setWords}
      />
      <Input label={t("Only changes of these fields")} value={fields} onChange={setFields} />
      <Input
        label={t("Mute these parts of the page")}
        hint={t("One CSS or XPath selector, or one field's name, on each line.")}
        value={mute}
        onChange={setMute}
        lines={2}
      />
      <Input
        label={t("Notify")}
        hint={t("Apprise addresses, such as ntfys://ntfy.sh/TOPIC. They stay in the app folder.")}
        placeholder={watch?.notify.map((service) => `${service}://…`).join(" ")}
        value={notify}
        onChange={setNotify}
        secret
      />
      {!!watch?.notify.length && <Check label={t("Remove its addresses")} value={silent} onChange={setSilent} />}
      <Check
        label={t("Quote the changes in notifications")}
        hint={t("Otherwise they give only the watch's name and counts.")}
        value={content}
        onChange={setContent}
      />
    </FormDialog>
  );
}
