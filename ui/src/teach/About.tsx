// Saying which person or organisation the pages of a type describe: the `about` key of types.yaml.
import { useState } from "preact/hooks";
import type { Fields } from "../api/types";
import { Choice } from "../parts/controls";
import { asText, isRecord } from "../parts/values";
import { lineage, types } from "../state/catalogue";
import { typeName } from "../words/names";
import { t } from "../words/words";
import type { Draft } from "./lesson";

const ENTITIES = ["Person", "Organization", "Location"];

/** `written` is what to save: undefined leaves the type's `about` alone, and an empty object removes it. */
export function useAbout(stored: Fields | null | undefined, fields: Draft[]) {
  const single = fields.filter(({ rule, columns }) => !columns.length && !(isRecord(rule) && rule.many));
  // A choice is held by the field's number, so that it follows the field when that is renamed.
  const numberOf = (name: unknown) => String(single.find((field) => field.name === name)?.key ?? "");
  const nameOf = (number: string) => single.find((field) => String(field.key) === number)?.name.trim();
  const [initial] = useState({
    node: asText(stored?.node ?? ""),
    name: numberOf(stored?.name ?? "name"),
    key: numberOf(stored?.key),
  });
  const [chosen, choose] = useState(initial);
  const inherited = !chosen.name && stored?.name;
  const name = nameOf(chosen.name) || inherited || nameOf(numberOf("name")) || single[0]?.name.trim() || "";
  const { key: storedKey, ...rest } = stored ?? {};
  const key = nameOf(chosen.key) ?? (initial.key ? undefined : storedKey);
  const about: Fields = { ...rest, node: chosen.node, name, ...(key ? { key } : {}) };
  const written = chosen.node ? about : stored ? {} : undefined;
  return { single, chosen: { ...chosen, name: numberOf(name) }, choose, written, changed: chosen !== initial };
}

export function AboutCard({ about: { single, chosen, choose } }: { about: ReturnType<typeof useAbout> }) {
  if (!single.length && !chosen.node) return null;
  const kinds = [...types.value.keys()].filter(
    (name) => name === chosen.node || ENTITIES.includes(lineage(name).at(-1)?.name ?? ""),
  );
  const options = single.map(({ key, name }) => [String(key), name] as const);
  const declared = Object.keys(types.value.get(chosen.node)?.fields ?? {}).filter((name) => name !== "url");
  return (
    <div class="card stack">
      <Choice
        label={t("Each page describes")}
        hint={
          chosen.node &&
          t("It gets the fields that have these names: {names}.", { names: declared.slice(1).join(", ") })
        }
        options={[["", t("Nobody in particular")], ...kinds.map((name) => [name, typeName(name)] as const)]}
        value={chosen.node}
        onChange={(node) => choose((now) => ({ ...now, node }))}
      />
      {chosen.node && (
        <>
          <Choice
            label={t("Its name is in")}
            options={options}
            value={chosen.name}
            onChange={(name) => choose((now) => ({ ...now, name }))}
          />
          <Choice
            label={t("It is identified by")}
            options={[["", t("The page's address")], ...options]}
            value={chosen.key}
            onChange={(key) => choose((now) => ({ ...now, key }))}
          />
        </>
      )}
    </div>
  );
}
