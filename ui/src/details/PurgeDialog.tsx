import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Brief } from "../api/types";
import { Check, Notice, Spinner } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { NodeButton } from "../parts/values";
import { refresh } from "../state/live";
import { t } from "../words/words";

export function PurgeDialog({ node }: { node: Brief }) {
  const [sure, setSure] = useState(false);
  const { value, error } = useLoaded(() => call("preview_purge", { id: node.id }), []);
  const erase = () => call("purge_node", { id: node.id }).then(refresh);
  return (
    <FormDialog title={t("Erase for good")} action={t("Erase")} danger disabled={!value || !sure} onSubmit={erase}>
      <b class="value">{node.label}</b>
      {!value && !error && <Spinner />}
      <Notice tone="error">{error}</Notice>
      {value && (
        <p>
          {t(
            "This erases nodes: {nodes}, facts: {facts}, evidence files: {files}, backups: {backups}, conversations with Echo: {talks}.",
            {
              nodes: value.nodes.length,
              facts: value.facts,
              files: value.evidence_files,
              backups: value.backups.length,
              talks: value.conversations.length,
            },
          )}
        </p>
      )}
      {!!value?.kept_captures.length && (
        <Notice>
          {t("Captures that stay, since something else cites them: {n}.", { n: value.kept_captures.length })}
        </Notice>
      )}
      {!!value?.still_named_in.length && (
        <div>
          <small>{t("These will still name it:")}</small>
          {value.still_named_in.map((each) => (
            <NodeButton key={each.id} node={each} />
          ))}
        </div>
      )}
      <Check label={t("I know that this cannot be undone")} value={sure} onChange={setSure} />
    </FormDialog>
  );
}
