// What a table's rows stand for, how each column is read, and what the first rows then give.
import type { Fields, View } from "../api/types";
import { Choice, Input } from "../parts/controls";
import { TypeBadge } from "../parts/Icon";
import { asText } from "../parts/values";
import { types } from "../state/catalogue";
import { plainName, typeName } from "../words/names";
import { spaced, t } from "../words/words";
import "./import.css";

type Import = View<"Import">;
type Column = View<"Column">;

/** What the person chose. A column is named as `keyOf` names it. */
export interface Reading {
  mapping: Record<string, string>;
  subject?: string;
  link?: [string, string];
  relation?: string;
}

interface Props {
  of: Import;
  reading: Reading;
  onChange: (reading: Reading) => void;
}

const LINK = "@link";

// Two sheets can have the same heading, and a choice is for one of them.
const keyOf = ({ name, sheet }: Column) => (sheet === null ? name : `${sheet}!${name}`);
const readAs = (column: Column, { mapping }: Reading) =>
  new Map(Object.entries(mapping)).get(keyOf(column)) ?? column.read_as;
const makesNodes = (role: string) => role === "any" || types.value.has(role);

/** The options of the import. The relation of a row's link is a part of the mapping of its second column. */
export function optionsOf({ mapping, subject, link, relation }: Reading) {
  const named = link && relation?.trim() ? { [link[1]]: `${mapping[link[1]]}:${relation.trim()}` } : {};
  return { mapping: { ...mapping, ...named }, subject, link };
}

export function RowMeaning({ of, reading, onChange }: Props) {
  const columns = new Map(of.columns.map((column) => [keyOf(column), column]));
  const roleOf = (key: string) => readAs(columns.get(key) as Column, reading);
  const named = (name?: string) => [...columns].find(([, column]) => column.name === name)?.[0] ?? "";
  const link = reading.link ?? (reading.subject || !of.link ? undefined : [named(of.link[0]), named(of.link[1])]);
  const wordy = [...columns].filter(([, column]) => /\p{L}/u.test(column.samples[0] ?? "")).map(([key]) => key);
  const likeliest = [...new Set([...[...columns.keys()].filter((key) => makesNodes(roleOf(key))), ...wordy])];
  const first = reading.subject ?? [...columns].find(([, column]) => column.subject)?.[0] ?? likeliest[0] ?? "";
  const subject = columns.has(first) ? first : ([...columns.keys()][0] ?? "");
  const kind = link ? LINK : makesNodes(roleOf(subject)) ? roleOf(subject) : "";
  const typed = (key: string) => (makesNodes(roleOf(key)) ? roleOf(key) : "Organization");

  function chooseLink(ends: [string, string]) {
    const mapping = { ...reading.mapping, [ends[0]]: typed(ends[0]), [ends[1]]: typed(ends[1]) };
    onChange({ mapping, link: ends, relation: reading.relation });
  }
  function chooseKind(chosen: string) {
    const second = [...likeliest, ...columns.keys()].find((key) => key !== subject) ?? subject;
    if (chosen === LINK) chooseLink([subject, second]);
    else if (chosen) onChange({ mapping: { ...reading.mapping, [subject]: chosen }, subject });
  }
  function chooseSubject(key: string) {
    // A type that was chosen for the rows moves with them. A column that has a type of its own keeps it.
    const moves = !makesNodes(roleOf(key));
    const kept = Object.entries(reading.mapping).filter(([each]) => !moves || each !== reading.subject);
    onChange({
      mapping: { ...Object.fromEntries(kept), [key]: moves ? kind || "Organization" : roleOf(key) },
      subject: key,
    });
  }

  const options = [...columns].map(([key, { name, sheet }]) => [key, sheet ? `${name} (${sheet})` : name] as const);
  const hasSubject = of.columns.some((column) => column.subject); // an owner, for one, has no single type
  const kinds = [
    ...(kind ? [] : [["", hasSubject ? t("As its columns say") : t("Choose…")] as const]),
    ...[...types.value.keys()].map((name) => [name, typeName(name)] as const),
    ["any", t("Recognise each one")] as const,
    ...(columns.size > 1 ? [[LINK, t("A link between two columns")] as const] : []),
  ];
  return (
    <div class="row-meaning">
      <Choice label={t("Each row is")} value={kind} options={kinds} onChange={chooseKind} />
      {link ? (
        <>
          <Choice
            label={t("Link from")}
            value={link[0]}
            options={options}
            onChange={(key) => chooseLink([key, key === link[1] ? link[0] : link[1]])}
          />
          <Choice
            label={t("Link to")}
            value={link[1]}
            options={options}
            onChange={(key) => chooseLink([key === link[0] ? link[1] : link[0], key])}
          />
          <Input
            label={t("Relation")}
            placeholder={plainName("related_to")}
            value={reading.relation ?? ""}
            onChange={(relation) =>
              onChange({ mapping: { ...reading.mapping, [link[1]]: roleOf(link[1]) }, link, relation })
            }
          />
        </>
      ) : (
        <Choice label={t("Named in the column")} value={subject} options={options} onChange={chooseSubject} />
      )}
    </div>
  );
}

export function FirstRows({ of }: { of: Import }) {
  const fields = (held: Fields) => <small class="clip">{asText(held)}</small>;
  return of.first_rows.length ? (
    <section class="first-rows" aria-label={t("What the first rows give")}>
      <small>{t("What the first rows give")}</small>
      {of.first_rows.map(({ nodes, links }, index) => (
        <div key={index} class="row wrap">
          {nodes.slice(0, 6).map((node, at) => {
            const link = links.find(({ target }) => target === node.label);
            return (
              <span key={at} class="row">
                {at > 0 && link && <small>{plainName(link.relation)} →</small>}
                <TypeBadge type={node.type} />
                <b class="clip">{node.label}</b>
                {fields({ ...node.fields, ...(at > 0 && link?.fields) })}
              </span>
            );
          })}
        </div>
      ))}
    </section>
  ) : null;
}

export function Columns({ of, reading, onChange }: Props) {
  const roles = new Map([
    ["field", t("A field")],
    ["number", t("Number")],
    ["number:point", t("Number, as 1,234.5")],
    ["number:comma", t("Number, as 1.234,5")],
    ["date", t("Date")],
    ["date:dmy", t("Date, day first")],
    ["date:mdy", t("Date, month first")],
    ["any", t("Recognise each one")],
    ["type", t("Type")],
    ["tags", t("Tags")],
    ["notes", t("Notes")],
    ["first_name", t("First name")],
    ["last_name", t("Last name")],
    ["relation", t("Relation")],
    ["owner", t("Owner")],
    ["owned", t("What is owned")],
    ["share", t("Share")],
    ["skip", t("Leave out")],
  ]);
  const withStyles = (choice: string) => [choice, ...[...roles.keys()].filter((role) => role.startsWith(`${choice}:`))];
  const options = of.choices
    .flatMap(withStyles)
    .map((each) => [each, types.value.has(each) ? typeName(each) : (roles.get(each) ?? spaced(each))] as const);
  function choose(key: string, role: string) {
    const subject = reading.subject === key && !makesNodes(role) ? undefined : reading.subject;
    const link = reading.link?.includes(key) && !makesNodes(role) ? undefined : reading.link;
    onChange({ ...reading, subject, link, mapping: { ...reading.mapping, [key]: role } });
  }
  return of.columns.length ? (
    <table class="grid columns">
      <thead>
        <tr>
          <th>{t("Column")}</th>
          <th>{t("Read as")}</th>
          <th>{t("First values")}</th>
        </tr>
      </thead>
      <tbody>
        {of.columns.map((column, index) => (
          <tr key={index}>
            <td>
              <b>{column.name}</b> {column.subject && !of.link && <span class="chip">{t("subject of the row")}</span>}{" "}
              <small>{column.sheet}</small>
            </td>
            <td>
              <Choice
                bare
                label={column.name}
                value={readAs(column, reading)}
                options={options}
                onChange={(as) => choose(keyOf(column), as)}
              />
            </td>
            <td class="faint">{column.samples.join(" · ")}</td>
          </tr>
        ))}
      </tbody>
    </table>
  ) : null;
}
