import { useState } from "preact/hooks";
import type { View } from "../api/types";
import { count, t } from "../words/words";
import { changePeriod } from "./PeriodFields";

type Bar = View<"TimelineBar">;
const nameOf = ({ since, until }: Bar) => (since === until ? since : `${since}–${until}`);

/** How many events each year, month or day has. A click or a drag chooses a period. */
export function Bars({ bars, total }: { bars: Bar[]; total: number }) {
  const [drag, setDrag] = useState<[from: number, to: number] | null>(null);
  const [first, last] = [bars[0], bars.at(-1)];
  if (!first || !last) return null;
  const tallest = Math.max(1, ...bars.map((bar) => bar.count));
  const unplaced = total - bars.reduce((sum, bar) => sum + bar.count, 0);
  const choose = (...ends: number[]) =>
    changePeriod({ since: bars[Math.min(...ends)]?.since, until: bars[Math.max(...ends)]?.until });
  return (
    <div class="timeline-bars">
      <div onPointerLeave={() => setDrag(null)}>
        {bars.map((bar, at) => {
          const label = `${nameOf(bar)}: ${count(bar.count, "{n} event", "{n} events")}`;
          return (
            <button
              key={bar.since}
              type="button"
              class={drag && Math.min(...drag) <= at && at <= Math.max(...drag) ? "chosen" : ""}
              title={label}
              aria-label={label}
              tabIndex={bar.count ? 0 : -1}
              onClick={() => choose(at)}
              onPointerDown={() => setDrag([at, at])}
              onPointerEnter={() => setDrag((held) => held && [held[0], at])}
              onPointerUp={() => {
                if (drag && drag[0] !== at) choose(drag[0], at);
                setDrag(null);
              }}
            >
              {bar.count > 0 && <span style={{ height: `${(100 * bar.count) / tallest}%` }} />}
            </button>
          );
        })}
      </div>
      <small class="row">
        <span>{first.since}</span>
        <span>
          {unplaced > 0
            ? t("Not in the bars, being vaguer or begun earlier: {n}", { n: unplaced })
            : t("Click a bar, or drag across several, to filter")}
        </span>
        <span>{last.until}</span>
      </small>
    </div>
  );
}
