// Opens a profile's browser for the person, here or in a window. Closing the dialog closes the browser.
import { signal } from "@preact/signals";
import { AppWindow } from "lucide";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { request } from "../api/client";
import type { Result } from "../api/types";
import { Button, Input, Notice } from "../parts/controls";
import { Dialog, useClose } from "../parts/Dialog";
import { useAttempt } from "../parts/hooks";
import { openDialog, showError, showToast } from "../state/overlays";
import { t } from "../words/words";
import { LiveBrowser } from "./live/LiveBrowser";
import { LiveSession } from "./live/session";
import { useSuggestedProfiles } from "./suggestions";

const hasDisplay = signal(false);
const POLL_MS = 1000;

/** Shows each login that a run or Echo begins on a server with no screen. */
export async function followLogins() {
  const seen = new Set<string>();
  while (!hasDisplay.value) {
    // The pulse reports an outage, so an error is passed over here.
    const status: Result<"live_status"> | null = await request("live/status")
      .then((reply) => reply.json())
      .catch(() => null);
    hasDisplay.value = !!status?.has_display;
    for (const [id, profile] of Object.entries(status?.waiting_logins ?? {}))
      if (!document.hidden && !seen.has(id)) {
        seen.add(id);
        openDialog(<JoinedLogin id={id} profile={profile} />);
      }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function JoinedLogin({ id, profile }: { id: string; profile: string }) {
  const close = useClose();
  const [session] = useState(() => new LiveSession());
  useEffect(() => {
    session.run({ session: id }).catch(showError).finally(close);
    return () => session.hangUp();
  }, []);
  return (
    <Dialog title={`${t("Log in")} · ${profile}`} size="full">
      <LiveBrowser session={session} />
    </Dialog>
  );
}

interface Props {
  profile?: string;
  /** The name to offer when no `profile` is given and no login fits the address. */
  otherwise?: string;
  url?: string;
  /** To capture pages by hand, instead of logging in. */
  browse?: boolean;
  afterwards?: (profile: string) => unknown;
}

export function LoginDialog({ browse, afterwards, ...start }: Props) {
  const close = useClose();
  const [chosen, setChosen] = useState(start.profile);
  const [url, setUrl] = useState(start.url ?? "");
  const [opened, setOpened] = useState<{ session: LiveSession; inWindow: boolean }>();
  const { error, attempt } = useAttempt();
  const { names, fitting, ready } = useSuggestedProfiles([url]);
  const name = chosen ?? fitting?.name ?? start.otherwise ?? "";
  const nameField = useRef<HTMLDivElement>(null);
  // A suggestion can arrive just as the person starts to type a name, which must then replace it.
  useLayoutEffect(() => {
    if (chosen === undefined) nameField.current?.querySelector<HTMLInputElement>(":focus")?.select();
  }, [name]);
  useLayoutEffect(() => () => opened?.session.hangUp(), [opened]);

  async function open(inWindow: boolean) {
    const [session, profile] = [new LiveSession(), name.trim()];
    setChosen(name);
    setOpened({ session, inWindow });
    const purpose = browse ? "browse" : "login";
    const saved = await session
      .run({ purpose, profile, url: url.trim() || null, in_window: inWindow })
      .finally(() => setOpened(undefined));
    if (saved === "cancelled") return;
    close();
    if (saved?.message) showToast(saved.message, saved.status === "valid" ? "plain" : "warning");
    await afterwards?.(saved?.name ?? profile);
  }
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!opened) void attempt(() => open(false));
  }

  const title = browse ? t("Capture by hand") : t("Log in");
  if (opened && !opened.inWindow)
    return (
      <Dialog title={`${title} · ${name}`} size="full">
        <LiveBrowser session={opened.session} browse={browse} />
      </Dialog>
    );
  const isWaiting = !!opened || (chosen === undefined && !ready && url === start.url);
  return (
    <Dialog title={title}>
      <form onSubmit={submit}>
        <div class="body stack">
          <p class="faint">
            {browse
              ? t(
                  "A browser opens with the profile's logins. In it, Ctrl+Shift+S captures the page that you are looking at.",
                )
              : t(
                  "A browser opens, and you log in there as usual. The login is kept outside the project, and is as good as a password.",
                )}
          </p>
          <Input
            label={t("Address")}
            placeholder="https://"
            value={url}
            onChange={setUrl}
            required={!browse}
            autofocus
          />
          <div ref={nameField}>
            <Input
              label={t("Profile")}
              hint={
                fitting?.name === name
                  ? t("It has a login for {site}", { site: fitting.site ?? "" })
                  : t("A name for this login, such as the site's")
              }
              value={name}
              onChange={setChosen}
              suggestions={names}
              required
            />
          </div>
          {opened && (
            <Notice>
              {opened.session.notice.value || t("Waiting for you to close the window. It may be behind this one.")}
            </Notice>
          )}
        </div>
        <Notice tone="error">{error}</Notice>
        <footer>
          {opened ? (
            <Button onClick={() => opened.session.send({ kind: "done" })}>{t("I am done")}</Button>
          ) : (
            hasDisplay.value && (
              <Button
                icon={AppWindow}
                disabled={isWaiting}
                onClick={(event) => event.currentTarget.form?.reportValidity() && void attempt(() => open(true))}
              >
                {t("In a window")}
              </Button>
            )
          )}
          <span class="grow" />
          <Button onClick={close}>{t("Cancel")}</Button>
          <Button look="primary" busy={!!opened} disabled={isWaiting}>
            {afterwards ? t("Open, then resume") : t("Open here")}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
