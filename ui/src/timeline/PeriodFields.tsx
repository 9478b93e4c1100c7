// Choosing the period, and keeping the graph to it.
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import { Button } from "../parts/controls";
import { clearPeriod, findOutsidePeriod, holdFiltered, nodes, outsidePeriod, period, revision } from "../state/graph";
import { showError, showToast } from "../state/overlays";
import { t } from "../words/words";

type Period = NonNullable<typeof period.value>;
let lastChange = Promise.resolve();

/** Changes are made in turn, and the server checks the dates before they filter anything. */
export function changePeriod(change: Period) {
  lastChange = lastChange.then(() => applyPeriod({ ...period.value, ...change })).catch(showError);
}

async function applyPeriod(wanted: Period) {
  if (!wanted.since && !wanted.until) return clearPeriod();
  const { ids } = await call("draw_period", { period: wanted, shown: [...nodes.value.keys()] });
  period.value = wanted;
  outsidePeriod.value = new Set(ids);
  const total = await holdFiltered({ period: wanted });
  const n = [...nodes.value.keys()].filter((id) => !outsidePeriod.value.has(id)).length;
  if (n < total)
    showToast(t("The graph draws {n} of the {total} nodes of this period. The table lists all.", { n, total }));
}

/** Nodes that are drawn or edited later are filtered too. */
export function usePeriodFilter() {
  useEffect(() => {
    let isCurrent = true;
    findOutsidePeriod([...nodes.value.keys()]).then((ids) => {
      if (isCurrent && ids.symmetricDifference(outsidePeriod.value).size) outsidePeriod.value = ids;
    }, showError);
    return () => {
      isCurrent = false;
    };
  }, [period.value, nodes.value, revision.value]);
}

export function PeriodFields() {
  return (
    <>
      <DateField name="since" label={t("From date")} />
      –
      <DateField name="until" label={t("To date")} />
      {period.value && (
        <Button look="quiet small" onClick={clearPeriod}>
          {t("All dates")}
        </Button>
      )}
    </>
  );
}

function DateField({ name, label }: { name: "since" | "until"; label: string }) {
  const chosen = period.value?.[name] ?? "";
  const [typed, setTyped] = useState(chosen);
  useEffect(() => setTyped(chosen), [chosen, period.value === null]);
  return (
    <input
      aria-label={label}
      placeholder={label}
      title={t("A year, a month or a day: 2019, 2019-03 or 2019-03-14")}
      aria-invalid={typed.trim() !== chosen}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={(event) => changePeriod({ [name]: event.currentTarget.value.trim() })}
    />
  );
}
