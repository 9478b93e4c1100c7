// What the button of each action in messages/catalogue/action.toml does. TaskRow has versions that know their task.
import { call } from "../api/client";
import type { Fields } from "../api/types";
import { VerifyDialog } from "../evidence/VerifyDialog";
import { PasswordDialog } from "../files/IngestDialog";
import { LoginDialog } from "../profiles/LoginDialog";
import { ReviewDialog } from "../review/ReviewDialog";
import { resume, startEnricher } from "../running/starting";
import { openSetting, openSettings } from "../settings/SettingsDialog";
import { actionHandlers } from "../state/actions";
import { refresh } from "../state/live";
import { openDialog } from "../state/overlays";
import { Repair } from "../teach/Repair";

const logIn =
  ({ profile, url }: Fields) =>
  () =>
    openDialog(<LoginDialog profile={String(profile ?? "default")} url={String(url ?? "")} />);

export function registerActions() {
  actionHandlers
    .set("log_in", logIn)
    .set("answer_challenge", logIn)
    .set("resume", ({ run }) => (run ? () => resume(String(run)) : undefined))
    .set(
      "cancel_run",
      ({ run }) =>
        () =>
          call("cancel_run", { id: String(run) }).then(refresh),
    )
    .set(
      "use_browser",
      ({ url }) =>
        () =>
          startEnricher("fetch_webpage_browser", [String(url)]),
    )
    .set(
      "give_password",
      ({ run }) =>
        () =>
          openDialog(<PasswordDialog run={String(run)} />),
    )
    .set(
      "repair_type",
      ({ type }) =>
        () =>
          openDialog(<Repair type={String(type)} />),
    )
    .set("set_model", () => () => openSettings("model"))
    .set("set_network", () => () => openSettings("network"))
    .set(
      "set_keys",
      ({ name }) =>
        () =>
          name ? openSetting(String(name)) : openSettings("engines"),
    )
    .set("review", () => () => openDialog(<ReviewDialog />))
    .set("verify", () => () => openDialog(<VerifyDialog />));
}
