import { AppWindow, Cookie, DoorClosed, KeyRound, LogIn, ShieldCheck, SlidersHorizontal, Trash2 } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Profile } from "../api/types";
import { Blank, Button, Message, Notice, Warnings } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useAttempt, useLoaded } from "../parts/hooks";
import { asText } from "../parts/values";
import { dialogs, openDialog } from "../state/overlays";
import { count, type Phrase, t } from "../words/words";
import { LoginDialog } from "./LoginDialog";
import { CookiesDialog, DeleteDialog, LIMITS, LimitsDialog } from "./profileDialogs";

const REFRESH_MS = 3000;
const SITES_LISTED = 20;
const STATUSES: Record<Profile["status"], [Phrase, string]> = {
  valid: ["valid", "offline"],
  expired: ["expired", "bad"],
  unknown: ["unknown", ""],
  empty: ["empty", ""],
};

export function Profiles() {
  const [round, setRound] = useState(0);
  const again = () => setRound((last) => last + 1);
  const { value, error, loading } = useLoaded(() => call("profile_status"), [round, dialogs.value]);
  useEffect(() => {
    const timer = loading ? undefined : setTimeout(again, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [loading]);
  return (
    <Dialog title={t("Profiles")} size="wide">
      <div class="body stack">
        <Notice tone="error">{error}</Notice>
        {value?.profiles.length === 0 && (
          <Blank icon={KeyRound} title={t("No logins yet")}>
            <p>{t("Log in to a site once, and enrichers can read it as you.")}</p>
          </Blank>
        )}
        {value?.profiles.map((profile) => (
          <ProfileCard key={profile.name} profile={profile} onChange={again} />
        ))}
      </div>
      <footer>
        <Button icon={Cookie} onClick={() => openDialog(<CookiesDialog />)}>
          {t("Import cookies")}
        </Button>
        <Button icon={AppWindow} onClick={() => openDialog(<LoginDialog browse otherwise="default" />)}>
          {t("Capture by hand")}
        </Button>
        <span class="grow" />
        <Button icon={LogIn} look="primary" onClick={() => openDialog(<LoginDialog />)}>
          {t("Log in to a site")}
        </Button>
      </footer>
    </Dialog>
  );
}

function ProfileCard({ profile, onChange }: { profile: Profile; onChange: () => void }) {
  const { name, status, last_url } = profile;
  const { busy, error, attempt } = useAttempt();
  const [warnings, setWarnings] = useState<string[]>();
  const check = () =>
    attempt(async () => setWarnings((await call("check_profiles", { name })).warnings)).then(onChange);
  const close = () => attempt(() => call("close_profile", { name })).then(onChange);
  return (
    <article class="card stack" aria-label={name}>
      <div class="row">
        <h3>{name}</h3>
        <span class={`chip ${STATUSES[status][1]}`}>{t(STATUSES[status][0])}</span>
        {profile.in_use && (
          <span class="chip target" title={profile.holder ?? ""}>
            {t("in use")}
          </span>
        )}
        <small class="grow clip end">
          {count(profile.cookie_count, "{n} cookie", "{n} cookies")}
          {last_url && ` · ${last_url}`}
        </small>
      </div>
      <small class="value">
        <Message text={profile.why} />
      </small>
      <div class="row wrap">
        {profile.logins.slice(0, SITES_LISTED).map((login) => (
          <span key={login.site} class={`chip ${STATUSES[login.status][1]}`} title={login.why}>
            {login.site}
          </span>
        ))}
        {profile.logins.length > SITES_LISTED && (
          <small>{t("and {n} more", { n: profile.logins.length - SITES_LISTED })}</small>
        )}
        {LIMITS.map(
          ([key, label]) =>
            key in profile.limits && (
              <span key={key} class="chip">
                {t(label)}: {asText(profile.limits[key])}
              </span>
            ),
        )}
      </div>
      <Notice tone="error">{error}</Notice>
      <Warnings of={warnings} />
      <div class="row wrap">
        <Button
          icon={LogIn}
          look="small"
          onClick={() => openDialog(<LoginDialog profile={name} url={last_url ?? ""} />)}
        >
          {t("Log in")}
        </Button>
        <Button
          icon={AppWindow}
          look="small"
          onClick={() => openDialog(<LoginDialog browse profile={name} url={last_url ?? ""} />)}
        >
          {t("Browse")}
        </Button>
        {profile.logins.length > 0 && (
          <Button icon={ShieldCheck} look="small" busy={busy} onClick={check}>
            {t("Check on the site")}
          </Button>
        )}
        <Button icon={SlidersHorizontal} look="small" onClick={() => openDialog(<LimitsDialog profile={profile} />)}>
          {t("Limits")}
        </Button>
        <Button icon={Cookie} look="small" onClick={() => openDialog(<CookiesDialog profile={name} />)}>
          {t("Import cookies")}
        </Button>
        {profile.in_use && (
          <Button icon={DoorClosed} look="small" disabled={busy} onClick={close}>
            {t("Save and close")}
          </Button>
        )}
        <span class="grow" />
        <Button
          icon={Trash2}
          label={t("Delete {name}", { name })}
          look="quiet small"
          onClick={() => openDialog(<DeleteDialog name={name} />)}
        />
      </div>
    </article>
  );
}
