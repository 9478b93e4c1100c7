import { ShieldCheck } from "lucide";
import { call } from "../api/client";
import type { View } from "../api/types";
import { Blank, Notice, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { t } from "../words/words";

export function DamageNotice({ damage }: { damage: View<"Damage"> }) {
  return (
    <Notice tone="error">
      <b>{damage.problem === "missing" ? t("Missing") : t("Changed")}</b> {damage.url}
      {damage.restored && <p>{t("The true bytes have been captured again. The altered file is kept here:")}</p>}
      <small>{damage.path}</small>
    </Notice>
  );
}

export function VerifyDialog() {
  const { value, error, loading } = useLoaded(() => call("verify_project"), []);
  return (
    <Dialog title={t("Verify the evidence")}>
      <div class="body stack">
        {loading && <Spinner />}
        <Notice tone="error">{error}</Notice>
        {value?.ok && (
          <Blank icon={ShieldCheck} title={t("Every file matches its hash")}>
            <p>{t("Files checked: {n}", { n: value.checked })}</p>
          </Blank>
        )}
        {value?.problems.map((damage) => (
          <DamageNotice key={damage.path} damage={damage} />
        ))}
      </div>
    </Dialog>
  );
}
