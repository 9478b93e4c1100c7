import { Plus, Scaling, X } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Json } from "../api/types";
import { Button, Choice } from "../parts/controls";
import { asText, isRecord } from "../parts/values";
import { types } from "../state/catalogue";
import { typeName } from "../words/names";
import { t } from "../words/words";
import { changed, type Draft, selectorOf } from "./lesson";
import { linked, linkedType, valueField } from "./linking";
import { Preview } from "./previews";
import type { usePointing } from "./usePointing";

interface Props {
  field: Draft;
  pointing: ReturnType<typeof usePointing>;
  /** What the field reads, or undefined while its selector is being tried. */
  value: Json | undefined;
  /** Passing null removes the field. */
  onChange: (field: Draft | null) => void;
}

export function FieldCard(props: Props) {
  const { field, pointing, value, onChange } = props;
  const isList = isRecord(field.rule) && field.rule.many === true && selectorOf(field.rule) !== undefined;
  const { mode, latest } = pointing;
  return (
    <div class="card stack taught">
      <Rule {...props}>{isRecord(field.rule) && selectorOf(field.rule) !== undefined && <AlsoNode {...props} />}</Rule>
      <NamingColumn {...props} />
      {field.columns.map((column) => (
        <div key={column.key} class="column stack">
          <Rule
            field={column}
            pointing={pointing}
            value={
              Array.isArray(value)
                ? value.map((row) => (isRecord(row) ? (row[column.name.trim()] ?? null) : null))
                : undefined
            }
            onChange={(now) =>
              onChange({ ...field, columns: field.columns.flatMap((each) => (each === column ? (now ?? []) : each)) })
            }
          />
        </div>
      ))}
      <div class="row">
        {isList && (
          <Button
            icon={Plus}
            look="small"
            pressed={mode.kind === "column" && mode.of === field.key}
            onClick={() => pointing.setMode({ kind: "column", of: field.key })}
          >
            {t("Add a column")}
          </Button>
        )}
        {latest?.key === field.key && latest.element !== undefined && (
          <Button icon={Scaling} look="small" label={t("Take the element around it")} onClick={pointing.widen}>
            {t("Take more")}
          </Button>
        )}
      </div>
    </div>
  );
}

function AlsoNode({ field, onChange }: Props) {
  const kinds = [...types.value.keys()].map((name) => [name, t("Linked: {name}", { name: typeName(name) })] as const);
  return (
    <Choice
      bare
      label={t("Also make a linked node")}
      options={[["", t("No linked node")], ...kinds]}
      value={linkedType(field)}
      onChange={(type) => onChange(linked(field, type))}
    />
  );
}

function NamingColumn({ field, onChange }: Props) {
  const type = linkedType(field);
  if (!type || !field.columns.length) return null;
  const naming = field.columns.find(({ name }) => name.trim() === valueField(type));
  const options = field.columns.map(({ key, name, former }) => [String(key), former ?? name] as const);
  return (
    <div class="naming">
      <Choice
        label={t("Each node is named by")}
        options={naming ? options : [["", t("Automatic")], ...options]}
        value={String(naming?.key ?? "")}
        onChange={(key) => onChange(linked(field, type, Number(key)))}
      />
    </div>
  );
}

function Rule({ field, pointing, value, onChange, children }: Props & { children?: ComponentChildren }) {
  const name = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (pointing.latest?.key !== field.key) return;
    name.current?.focus();
    name.current?.select();
    name.current?.closest(".stack")?.scrollIntoView({ block: "nearest" });
  }, [pointing.latest?.key]);
  const selector = selectorOf(field.rule);
  const conversions = [
    ["", t("Text")],
    ["url", t("Web address")],
    ["date", t("Date")],
    ["number", t("Number")],
    ["email", t("E-mail")],
    ["phone", t("Phone")],
  ] as const;
  const stay = (event: KeyboardEvent) => event.key === "Enter" && event.preventDefault();
  return (
    <>
      <div class="row">
        <input
          ref={name}
          class="grow name"
          aria-label={t("Name of the field")}
          value={field.name}
          onKeyDown={stay}
          onInput={(event) => onChange({ ...field, name: event.currentTarget.value, former: undefined })}
        />
        {selector !== undefined && !field.columns.length && (
          <Choice
            bare
            label={t("Read as")}
            options={[...conversions]}
            value={isRecord(field.rule) ? asText(field.rule.as) : ""}
            onChange={(as) => onChange({ ...field, rule: changed(field.rule, selector, as) })}
          />
        )}
        <Button
          icon={X}
          label={t("Remove {name}", { name: field.name })}
          look="quiet small"
          onClick={() => onChange(null)}
        />
      </div>
      {field.columns.length && Array.isArray(value) ? (
        <small>{t("{n} rows", { n: value.length })}</small>
      ) : (
        <Preview of={value} />
      )}
      <div class="row">
        <input
          class="selector grow"
          aria-label={t("Selector")}
          spellcheck={false}
          readOnly={selector === undefined}
          value={selector ?? JSON.stringify(field.rule)}
          onKeyDown={stay}
          onInput={(event) =>
            onChange({ ...field, rule: changed(field.rule, event.currentTarget.value), elements: [] })
          }
        />
        {children}
      </div>
    </>
  );
}
