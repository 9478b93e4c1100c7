// All the hits of a search, beside the page of the chosen one.
import { FileSearch } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import { Blank, Check, Input, Notice, ShowMore, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { NodeButton } from "../parts/values";
import { t } from "../words/words";
import { Coverage } from "./Coverage";
import { type Hit, HitLine } from "./HitLine";
import { PageViewer } from "./PageViewer";

const NODES_AT_ONCE = 30;
const HITS_A_NODE = 10;

const keyOf = (hit: Hit) => `${hit.node} ${hit.sha256} ${hit.start}`;

export function HitsDialog(props: { text: string; near?: boolean; hit?: Hit }) {
  const [typed, setTyped] = useState(props.text);
  const [near, setNear] = useState(props.near ?? false);
  const [limit, setLimit] = useState(NODES_AT_ONCE);
  const [picked, setPicked] = useState(props.hit && keyOf(props.hit));
  const text = typed.trim();
  const { value, error, loading } = useLoaded(
    async () => {
      if (!text) return undefined;
      return { text, near, found: await call("find_nodes", { text, near, limit, max_hits: limit * HITS_A_NODE }) };
    },
    [text, near, limit],
    120,
  );
  const found = value?.found;
  const hit = found?.hits.find((each) => keyOf(each) === picked) ?? found?.hits[0];
  return (
    <Dialog title={t("Search the documents")} size="full">
      <div class="split hits">
        <aside class="split-side stack">
          <Input
            label={t("Words to find")}
            hint={t("Quotes make a phrase, and -word excludes.")}
            value={typed}
            onChange={setTyped}
          />
          <Check label={t("Allow near spellings, for OCR errors")} value={near} onChange={setNear} />
          <Notice tone="error">{error}</Notice>
          {found ? <Coverage key={found.total} found={found} /> : loading && <Spinner />}
          {found?.nodes.map((node) => (
            <section key={node.id}>
              <NodeButton node={node} />
              {found.hits
                .filter((each) => each.node === node.id)
                .map((each) => (
                  <button
                    key={keyOf(each)}
                    type="button"
                    aria-current={each === hit}
                    onClick={() => setPicked(keyOf(each))}
                  >
                    <HitLine hit={each} />
                  </button>
                ))}
            </section>
          ))}
          {found && (
            <ShowMore
              shown={found.nodes.length < found.total ? found.nodes.length : found.hits.length}
              total={found.nodes.length < found.total ? found.total : found.hit_total}
              onClick={() => setLimit(limit + NODES_AT_ONCE)}
            />
          )}
        </aside>
        <div class="split-main">
          {value && hit ? (
            <PageViewer
              key={`${keyOf(hit)} ${value.near} ${value.text}`}
              place={{ id: hit.node, sha256: hit.sha256, start: hit.start, text: value.text, near: value.near }}
            />
          ) : (
            !loading && <Blank icon={FileSearch} title={t("No page has these words")} />
          )}
        </div>
      </div>
    </Dialog>
  );
}
