import { Plus, Scaling, Scissors, X } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Json } from "../api/types";
import { Button, Choice } from "../parts/controls";
import { asText, isRecord } from "../parts/values";
import { types } from "../state/catalogue";
import { typeName } from "../words/names";
import { t } from "../words/words";
import { changed, type Draft, optionOf, selectorOf, withOptions } from "./lesson";
import { linked, linkedType, valueField } from "./linking";
import { Preview } from "./previews";
import { LocaleChoice, PartOfText } from "./RuleOptions";
import type { usePointing } from "./usePointing";

interface Props {
  field: Draft;
  pointing: ReturnType<typeof usePointing>;
  /** The page on show, and then those to compare it with. */
  pages: string[];
  /** What the field reads, or undefined while its selector is being tried. */
  value: Json | undefined;
  /** Passing null removes the field. */
  onChange: (field: Draft | null) => void;
}

export function FieldCard(props: Props) {
  const { field, pointing, pages, value, onChange } = props;
  const isList = isRecord(field.rule) && field.rule.many === true && selectorOf(field.rule) !== undefined;
  const { mode, latest } = pointing;
  return (
    <div class="card stack taught">
      <Rule {...props}>{isRecord(field.rule) && selectorOf(field.rule) !== undefined && <AlsoNode {...props} />}</Rule>
      <NamingColumn {...props} />
      <KeyColumn {...props} />
      {field.columns.map((column) => (
        <div key={column.key} class="column stack">
          <Rule
            field={column}
            list={field}
            pages={pages}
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
        {latest?.key === field.key && latest.wider !== undefined && (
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

function KeyColumn({ field, value, onChange }: Props) {
  if (!field.columns.length) return null;
  const column = field.columns.find(({ key }) => key === field.identifiedBy);
  const several = isRecord(field.rule) && Array.isArray(field.rule.key) ? field.rule.key.join(" + ") : "";
  const keys = (Array.isArray(value) ? value : []).map((row) => isRecord(row) && row[column?.name.trim() ?? ""]);
  return (
    <div class="naming">
      <Choice
        label={t("A row is identified by")}
        options={[
          ["", t("Automatic")],
          ...(several ? [["several", several] as const] : []),
          ...field.columns.map(({ key, name }) => [String(key), name] as const),
        ]}
        value={several ? "several" : String(column?.key ?? "")}
        onChange={(key) =>
          onChange({
            ...withOptions(field, { key: !key && linkedType(field) ? "auto" : "" }),
            identifiedBy: Number(key),
          })
        }
      />
      {column && value !== undefined && (
        <small>
          {t("Different values: {n}. Rows with the same value count as one.", {
            n: new Set(keys.filter(Boolean).map((key) => asText(key))).size,
          })}
        </small>
      )}
    </div>
  );
}

function Rule(props: Props & { list?: Draft; children?: ComponentChildren }) {
  const { field, pointing, value, onChange, children } = props;
  const [isCutting, setCutting] = useState(false);
  const name = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (pointing.latest?.key !== field.key) return;
    name.current?.focus();
    name.current?.select();
    name.current?.closest(".stack")?.scrollIntoView({ block: "nearest" });
  }, [pointing.latest?.key]);
  const cutting = useRef<HTMLDivElement>(null);
  useEffect(() => void cutting.current?.scrollIntoView({ block: "center" }), [isCutting]);
  const selector = selectorOf(field.rule);
  const isValue = selector !== undefined && !field.columns.length;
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
        {isValue && (
          <>
            <Choice
              bare
              label={t("Read as")}
              options={[...conversions]}
              value={optionOf(field, "as")}
              onChange={(as) => onChange(withOptions(field, { as }))}
            />
            <Button
              icon={Scissors}
              label={t("Keep a part of the text")}
              look="quiet small"
              pressed={isCutting}
              onClick={() => setCutting(!isCutting)}
            />
          </>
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
      {isValue && isCutting && (
        // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps Enter from saving the type
        <div ref={cutting} class="naming stack cutting" onKeyDown={stay}>
          <PartOfText {...props} />
        </div>
      )}
      {isValue && <LocaleChoice field={field} onChange={onChange} />}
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
