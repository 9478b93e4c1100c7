// The matcher's score and reasons for two selected nodes.
import { call } from "../api/client";
import { Notice, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { t } from "../words/words";

export const Reasons = ({ of }: { of: string[] }) => (
  <ul class="reasons">
    {of.map((reason, index) => (
      <li key={index}>{reason}</li>
    ))}
  </ul>
);

export function CompareDialog({ ids: [a = "", b = ""] }: { ids: string[] }) {
  const { value, error } = useLoaded(() => call("compare", { a, b }), []);
  return (
    <Dialog title={t("Compare the two")}>
      <div class="body stack">
        {!value && !error && <Spinner />}
        <Notice tone="error">{error}</Notice>
        {value && (
          <div class="row">
            <b>{t(value.match ? "They may be the same" : "They do not match")}</b>
            <span class="chip">{t("Score {score}", { score: value.score })}</span>
          </div>
        )}
        {value && <Reasons of={value.reasons} />}
      </div>
    </Dialog>
  );
}
