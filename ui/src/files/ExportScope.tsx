// The part of the project that is exported: the selection, the view, everything, or another part.
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Arguments } from "../api/types";
import { Choice } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { types } from "../state/catalogue";
import { inView, nodes, period, selected, selection } from "../state/graph";
import { runs } from "../state/live";
import { view } from "../state/overlays";
import { filter } from "../table/rows";
import { typeName } from "../words/names";
import { describeRun } from "../words/runs";
import { count, t } from "../words/words";

export type Scope = Arguments<"count_export">;

const theView = (): Scope =>
  view.value === "table" ? { filter: filter.value } : { nodes: inView.value.map((node) => node.id) };

function otherParts(): [Scope, string][] {
  const [around] = selected.value;
  return [
    ...(around ? [1, 2, 3] : []).map((depth): [Scope, string] => [
      { around: around?.id, depth },
      t("Around {name}, to a depth of {n}", { name: around?.label.slice(0, 40) ?? "", n: depth }),
    ]),
    ...[...types.value.keys()].map((type): [Scope, string] => [{ type }, `${t("Type")}: ${typeName(type)}`]),
    ...runs.value.runs
      .filter((run) => run.kind !== "edit" && run.status !== "undone")
      .map((run): [Scope, string] => [{ run: run.id }, describeRun(run)]),
  ];
}

/** Returns the chosen scope, and the controls that choose it. */
export function useScope() {
  // What was selected and in view when the dialog opened is what its counts describe.
  const [scopes] = useState(() => ({ selection: { nodes: selection.value }, view: theView(), all: {} }));
  const sizes = useLoaded(
    () => Promise.all([scopes.selection, scopes.view, scopes.all].map((each) => call("count_export", each))),
    [],
  );
  const [ofSelection, ofView, ofAll] = sizes.value ?? [];
  const [chosen, setChosen] = useState<keyof typeof scopes>();
  const [other, setOther] = useState("");
  const ofOther = useLoaded(() => (other ? call("count_export", JSON.parse(other)) : undefined), [other]).value;
  const isFiltered = inView.value.length < nodes.value.size && !!ofView?.node_count;
  // Adding a node or reading one selects it, so a single node is seldom what the person means to export.
  const current = chosen ?? (scopes.selection.nodes.length > 1 ? "selection" : isFiltered ? "view" : "all");
  const sized = (size?: typeof ofAll) =>
    size
      ? `${count(size.node_count, "{n} node", "{n} nodes")} · ${count(size.link_count, "{n} link", "{n} links")}`
      : "…";
  const cards = [
    ["selection", t("The selection"), ofSelection],
    ["view", t("What is in view"), ofView],
    ["all", t("The whole project"), ofAll],
  ] as const;
  const isPart = !!other || current !== "all";
  const controls = (
    <>
      <h3>{t("What to include")}</h3>
      <div class="formats" role="radiogroup" aria-label={t("What to include")}>
        {cards.map(([name, title, size]) => (
          <label key={name} class="card check">
            <input
              type="radio"
              name="scope"
              checked={!other && current === name}
              disabled={name !== "all" && size?.node_count === 0}
              onChange={() => {
                setChosen(name);
                setOther("");
              }}
            />
            <span>
              <b>{title}</b>
              <small>{sized(size)}</small>
            </span>
          </label>
        ))}
      </div>
      <Choice
        label={t("Or another part")}
        hint={[
          other && `${sized(ofOther)}.`,
          isPart && t("Other nodes, the links to them and the evidence shared with them are left out."),
          period.value && t("The links between these nodes are exported whatever their dates."),
        ]
          .filter(Boolean)
          .join(" ")}
        value={other}
        onChange={setOther}
        options={[["", "—"], ...otherParts().map(([given, text]) => [JSON.stringify(given), text] as const)]}
      />
    </>
  );
  const scope: Scope = other ? JSON.parse(other) : scopes[current];
  return { scope: { ...scope, strict: isPart }, isReady: !sizes.loading, controls };
}
