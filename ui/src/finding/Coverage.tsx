import type { Result } from "../api/types";
import { NodeButton } from "../parts/values";
import { t } from "../words/words";

/** How much a search covered, and the documents that it could not. */
export function Coverage({ found }: { found: Result<"find_nodes"> }) {
  const { unread, unread_total, partly_read_total } = found.searched;
  const total = unread_total + partly_read_total;
  if (!total) return <small role="status">{found.message}</small>;
  return (
    <details class="coverage" open={!found.total}>
      <summary>{found.message}</summary>
      {unread.map(({ node, label, reason }) => (
        <div key={node}>
          <NodeButton node={{ id: node, label, type: "Document" }} />
          <small>{reason}</small>
        </div>
      ))}
      {unread.length < total && <small>{t("{n} of {total} shown", { n: unread.length, total })}</small>}
    </details>
  );
}
