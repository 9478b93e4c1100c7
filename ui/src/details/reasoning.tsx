// How nodes are tied to each other: paths, what they share, and likely duplicates.

import { CopyCheck, FileSearch, Waypoints } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Brief, View } from "../api/types";
import { openSources } from "../evidence/Evidence";
import { Blank, Button, Notice, ShowMore, Spinner, Warnings } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { NodeButton } from "../parts/values";
import { AddToReport, addToReport } from "../report/adding";
import { Reasons } from "../review/CompareDialog";
import { reveal, revision, selection } from "../state/graph";
import { openDialog, showToast } from "../state/overlays";
import { plainName } from "../words/names";
import { count, t } from "../words/words";
import { MergeDialog } from "./editDialogs";
import { openLinkEvidence } from "./LinkDetails";

const AT_ONCE = 100;

export async function showPath() {
  const [source, target, ...rest] = selection.value;
  if (!source || !target || rest.length)
    return showToast(t("Select two nodes first. Shift+click adds to the selection."));
  const path = await call("find_path", { source, target });
  if (!path.found) return showToast(path.message, "warning");
  await reveal(path.nodes.map((node) => node.id));
  showToast(
    count(path.nodes.length - 1, "The shortest path has {n} link.", "The shortest path has {n} links."),
    "plain",
    {
      label: t("Add the path to the report"),
      run: () => addToReport({ ids: path.links.map((link) => link.id), result: "path" }),
    },
  );
}

export function SharedDialog({ ids }: { ids: string[] }) {
  const [limit, setLimit] = useState(AT_ONCE);
  const { value, error } = useLoaded(() => call("find_shared", { ids, limit }), [limit]);
  const side = (node: Brief, link: View<"SourcedLink">) => (
    <td>
      <NodeButton node={node} />
      <Button
        icon={FileSearch}
        look="quiet small"
        onClick={() =>
          link.id ? openLinkEvidence(link.id) : openSources(node, plainName(link.relation), link.sources)
        }
      >
        {plainName(link.relation)}
      </Button>
    </td>
  );
  return (
    <Dialog title={t("What they share")} size="wide">
      <div class="body stack">
        {!value && !error && <Spinner />}
        <Notice tone="error">{error}</Notice>
        <Warnings of={value?.warnings} />
        {value?.ties.length === 0 && <Blank icon={Waypoints} title={t("No node is linked with two of these")} />}
        <table class="grid ties" hidden={!value?.ties.length}>
          <thead>
            <tr>
              <th>{t("Node")}</th>
              <th>{t("In common")}</th>
              <th>{t("Node")}</th>
            </tr>
          </thead>
          <tbody>
            {value?.ties.map((tie, index) => (
              <tr key={index}>
                {side(tie.a, tie.a_link)}
                <td>
                  {tie.shared.id.startsWith("n") ? (
                    <NodeButton node={tie.shared} />
                  ) : (
                    <p class="value">{tie.shared.label}</p>
                  )}
                  <small>
                    {t("shared by {n} nodes", { n: tie.shared_by })}
                    {tie.overlap && ` · ${tie.overlap.replace(/ to (now)?/, " – ")}`}
                  </small>
                  {tie.a_link.id && tie.b_link.id && (
                    <AddToReport ids={[tie.a_link.id, tie.b_link.id]} result="path" look="quiet small" />
                  )}
                </td>
                {side(tie.b, tie.b_link)}
              </tr>
            ))}
          </tbody>
        </table>
        {value && <ShowMore shown={value.ties.length} total={value.total} onClick={() => setLimit(limit * 3)} />}
      </div>
    </Dialog>
  );
}

export function DuplicatesDialog() {
  const [limit, setLimit] = useState(AT_ONCE);
  const { value, error } = useLoaded(() => call("find_duplicates", { limit }), [revision.value, limit]);
  return (
    <Dialog title={t("Likely duplicates")} size="wide">
      <div class="body stack">
        {!value && !error && <Spinner />}
        <Notice tone="error">{error}</Notice>
        {value?.pairs.length === 0 && <Blank icon={CopyCheck} title={t("No two nodes look like one")} />}
        {!!value?.total && (
          <b>
            {value.pairs.length < value.total
              ? t("The likeliest {n} of {total} pairs", { n: value.pairs.length, total: value.total })
              : count(value.total, "{n} pair", "{n} pairs")}
          </b>
        )}
        {value?.pairs.map(({ a, b, reasons }) => (
          <div key={a.id + b.id} class="card row">
            <div class="grow">
              <NodeButton node={a} />
              <NodeButton node={b} />
            </div>
            <small class="grow">
              <Reasons of={reasons} />
            </small>
            <Button onClick={() => openDialog(<MergeDialog among={[a, b]} />)}>{t("Merge")}</Button>
          </div>
        ))}
        {value && <ShowMore shown={value.pairs.length} total={value.total} onClick={() => setLimit(limit * 3)} />}
      </div>
    </Dialog>
  );
}
