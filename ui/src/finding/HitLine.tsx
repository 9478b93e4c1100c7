import type { View } from "../api/types";
import { t } from "../words/words";
import "./finding.css";

export type Hit = View<"Hit">;

/** A hit's page, whether it came from OCR, and its snippet with the matches marked. */
export function HitLine({
  hit,
  lead = Infinity,
}: {
  hit: Pick<Hit, "page" | "snippet" | "marks" | "ocr">;
  lead?: number;
}) {
  const letters = [...hit.snippet]; // the server counts code points
  const start = Math.max(0, (hit.marks[0]?.[0] ?? 0) - lead);
  const edges = [start, ...hit.marks.flat(), letters.length];
  const parts = edges.slice(1).map((end, at) => letters.slice(edges[at], end).join(""));
  return (
    <span class="hit">
      {hit.page !== null && <span class="chip">{t("Page {n}", { n: hit.page })}</span>}
      {hit.ocr && <span class="chip target">OCR</span>}
      <span dir="auto">
        {start > 0 && "…"}
        {parts.map((part, at) => (at % 2 ? <mark key={at}>{part}</mark> : part))}
      </span>
    </span>
  );
}
