// Opens a browser window for the person, and waits until they close it.
import { useState } from "preact/hooks";
import { call } from "../api/client";
import { Button, Input, Notice } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { showToast } from "../state/overlays";
import { t } from "../words/words";

interface Props {
  profile?: string;
  url?: string;
  /** To capture pages by hand, instead of logging in. */
  browse?: boolean;
  afterwards?: (profile: string) => unknown;
}

export function LoginDialog({ browse, afterwards, ...start }: Props) {
  const [name, setName] = useState(start.profile ?? "");
  const [url, setUrl] = useState(start.url ?? "");
  const [waiting, setWaiting] = useState(false);

  async function open() {
    setWaiting(true);
    try {
      if (browse) await call("browse", { profile: name.trim(), url: url.trim() || undefined });
      else {
        const { message, status } = await call("login_profile", { name: name.trim(), url: url.trim() });
        showToast(message, status === "valid" ? "plain" : "warning");
      }
    } finally {
      setWaiting(false);
    }
    await afterwards?.(name.trim());
  }

  return (
    <FormDialog
      title={browse ? t("Capture by hand") : t("Log in")}
      action={afterwards ? t("Open the window, then resume") : t("Open the window")}
      onSubmit={open}
      aside={waiting && <Button onClick={() => call("close_profile", { name: name.trim() })}>{t("I am done")}</Button>}
    >
      <p class="faint">
        {browse
          ? t("A browser window opens. Press Ctrl+Shift+S in it to capture the page that you are looking at.")
          : t(
              "A browser window opens. Log in there as usual, then close it. The login is kept on this machine, outside the project, and is as good as a password.",
            )}
      </p>
      <Input
        label={t("Profile")}
        hint={t("A name for this login, such as the site's")}
        value={name}
        onChange={setName}
        required
        autofocus={!start.profile}
      />
      <Input
        label={t("Address")}
        placeholder="https://"
        value={url}
        onChange={setUrl}
        required={!browse}
        autofocus={!!start.profile}
      />
      {waiting && <Notice>{t("Waiting for you to close the window. It may be behind this one.")}</Notice>}
    </FormDialog>
  );
}
