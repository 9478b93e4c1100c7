// The addresses that a run left unopened. They are plain text, since some would act if they were clicked.
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Run } from "../api/types";
import { Button, Notice, ShowMore } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { openDialog } from "../state/overlays";
import { t } from "../words/words";

const AT_ONCE = 100;

export function Skipped({ run }: { run: Run }) {
  const count = Object.values(run.skipped_counts).reduce((sum, n) => sum + n, 0);
  if (!count) return null;
  return (
    <div class="row">
      <Button look="small" onClick={() => openDialog(<SkippedDialog id={run.id} />)}>
        {t("Skipped addresses ({count})", { count })}
      </Button>
    </div>
  );
}

function SkippedDialog({ id }: { id: string }) {
  const [limit, setLimit] = useState(AT_ONCE);
  const { value, error } = useLoaded(() => call("list_skipped", { id, limit }), [id, limit]);
  const links = value?.skipped ?? [];
  return (
    <Dialog title={t("Skipped by {run}", { run: id })} size="wide">
      <div class="body stack">
        <Notice tone="error">{error}</Notice>
        {[...new Set(links.map((link) => link.message))].map((why) => (
          <section key={why}>
            <b>{why}</b>
            <ul>
              {links
                .filter((link) => link.message === why)
                .map((link) => (
                  <li key={link.url} class="value">
                    {link.url} <small>{link.text}</small>
                  </li>
                ))}
            </ul>
          </section>
        ))}
        <ShowMore shown={links.length} total={value?.total ?? 0} onClick={() => setLimit(limit * 3)} />
      </div>
    </Dialog>
  );
}
