import { FileUp } from "lucide";
import { useState } from "preact/hooks";
import { call, upload } from "../api/client";
import type { Profile } from "../api/types";
import { chooseFile } from "../files/ImportDialog";
import { Button, Input } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { asText } from "../parts/values";
import { showToast } from "../state/overlays";
import { type Phrase, t } from "../words/words";
import { useSuggestedProfiles } from "./suggestions";

export const LIMITS: [key: string, label: Phrase, example: string][] = [
  ["sites", "Only these sites", "example.com, example.org"],
  ["delay_s", "Seconds between pages", "5"],
  ["max_pages_per_day", "Pages a day", "100"],
  ["proxy", "Proxy", "socks5://127.0.0.1:9050"],
  ["logged_in_if", "Selector that proves the login", ".account-menu"],
];

export function LimitsDialog({ profile }: { profile: Profile }) {
  // Only what was retyped is sent: a proxy is shown without its password.
  const [values, setValues] = useState<Record<string, string>>({});
  return (
    <FormDialog
      title={t("Limits of {name}", { name: profile.name })}
      action={t("Save")}
      onSubmit={() => call("set_profile", { name: profile.name, values })}
    >
      <p class="faint">{t("They protect the account, and hold for every run. Leave one empty to remove it.")}</p>
      {LIMITS.map(([key, label, example]) => (
        <Input
          key={key}
          label={t(label)}
          placeholder={t("not set")}
          hint={t("For example: {example}", { example })}
          value={values[key] ?? asText(profile.limits[key])}
          onChange={(text) => setValues({ ...values, [key]: text })}
        />
      ))}
    </FormDialog>
  );
}

export function CookiesDialog(start: { profile?: string }) {
  const [profile, setProfile] = useState(start.profile ?? "");
  const [file, setFile] = useState<File>();
  const [url, setUrl] = useState("");
  const { names } = useSuggestedProfiles([url]);
  const query = { profile: profile.trim(), ...(url.trim() && { url: url.trim() }) };
  const send = async () => file && showToast((await upload("cookies", file, query)).message);
  return (
    <FormDialog title={t("Import cookies")} action={t("Import")} disabled={!file} onSubmit={send}>
      <p class="faint">{t("A cookies.txt, a browser extension's JSON, or a Playwright storage state.")}</p>
      <Input label={t("Profile")} value={profile} onChange={setProfile} suggestions={names} required autofocus />
      <Input
        label={t("A page for members")}
        hint={t("Optional. The login is checked there. Give one if the site's address has a port.")}
        placeholder="https://"
        value={url}
        onChange={setUrl}
      />
      <Button icon={FileUp} onClick={() => chooseFile(setFile)}>
        {file?.name ?? t("Choose a file")}
      </Button>
    </FormDialog>
  );
}

export const DeleteDialog = ({ name }: { name: string }) => (
  <FormDialog
    title={t("Delete {name}", { name })}
    action={t("Delete")}
    danger
    onSubmit={() => call("delete_profile", { name })}
  >
    <p>{t("Its logins and limits are deleted for good. The sites are not told, so their sessions stay open.")}</p>
  </FormDialog>
);
