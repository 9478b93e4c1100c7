// The fields of a type while they are being pointed at, and how they are written in types.yaml.
import type { Fields, Json, View } from "../api/types";
import { asText, isRecord } from "../parts/values";

export type Lesson = View<"Lesson">;
export type NextLink = string | Fields | Json[];
export interface Draft {
  key: number;
  name: string;
  /** As under `selectors:`, but with no `fields`, which are the columns. */
  rule: Json;
  columns: Draft[];
  /** What it selected when it was pointed at. */
  elements: number[];
  /** The column's name before it was chosen to name the nodes. */
  former?: string;
  /** The rule as pointing made it. What `rule` has besides is the person's own choice. */
  pointed?: Fields;
  /** The `key` of the column that identifies a row, so that the choice follows it when it is renamed. */
  identifiedBy?: number;
}

let drafted = 0;

export function draft(name: string, rule: Json, elements: number[] = []): Draft {
  const made = { key: ++drafted, name, columns: [], elements };
  if (typeof rule === "string") return { ...made, rule: changed(null, rule) };
  if (!isRecord(rule) || !isRecord(rule.fields)) return { ...made, rule };
  const { fields, ...own } = rule;
  const columns = drafts(fields);
  const identifiedBy = columns.find((column) => column.name === own.key)?.key;
  if (identifiedBy) delete own.key;
  return { ...made, rule: own, columns, identifiedBy };
}

export const drafts = (selectors: Fields) => Object.entries(selectors).map(([name, rule]) => draft(name, rule));

export function written(fields: Draft[]): Fields {
  const ruleOf = ({ rule, columns, identifiedBy }: Draft): Json => {
    if (!isRecord(rule)) return rule;
    const key = columns.find((column) => column.key === identifiedBy)?.name.trim();
    if (columns.length) return { ...rule, ...(key ? { key } : {}), fields: written(columns) };
    const selector = selectorOf(rule);
    return selector && Object.keys(rule).join() === languageOf(selector) ? selector : rule;
  };
  return Object.fromEntries(fields.map((field) => [field.name.trim(), ruleOf(field)]));
}

/** Undefined for a rule that is not one selector, such as fallbacks or JSON. */
export function selectorOf(rule: Json): string | undefined {
  const selector = isRecord(rule) ? (rule.css ?? rule.xpath) : rule;
  return typeof selector === "string" ? selector : undefined;
}

const languageOf = (selector: string) => (/^(\/|\.\/|\(|\.\.|@|\.$)/.test(selector) ? "xpath" : "css");

export function changed(rule: Json, selector: string): Fields {
  const { css: _css, xpath: _xpath, ...rest } = isRecord(rule) ? rule : ({} as Fields);
  return { [languageOf(selector)]: selector, ...rest };
}

export const optionOf = ({ rule }: Draft, name: string) => (isRecord(rule) ? asText(rule[name]) : "");

/** An empty option is removed. */
export function withOptions(field: Draft, options: Record<string, Json | undefined>): Draft {
  const all = Object.entries({ ...(isRecord(field.rule) ? field.rule : {}), ...options });
  const kept = all.filter(([name, value]) => value || !(name in options));
  return { ...field, rule: Object.fromEntries(kept) as Fields };
}

/** The field with another element. It keeps what the person chose, except the part of a text that it no longer reads. */
export function repointed(field: Draft, pointed: Fields, elements: number[]): Draft {
  const isChosen = ([name, value]: [string, Json]) =>
    !["css", "xpath", "regex", "template"].includes(name) &&
    (field.pointed?.[name] !== value || (name === "as" && optionOf(field, "node")));
  const chosen = Object.entries(isRecord(field.rule) ? field.rule : {}).filter(isChosen);
  return { ...field, rule: { ...pointed, ...Object.fromEntries(chosen) }, pointed, elements };
}

export function unused(name: string, fields: Draft[]): string {
  const taken = new Set(fields.map((field) => field.name));
  let number = 1;
  while (taken.has(number === 1 ? name : `${name}_${number}`)) number++;
  return number === 1 ? name : `${name}_${number}`;
}

/** "Company page" is CompanyPage. */
export const typeNameFrom = (typed: string) =>
  typed
    .trim()
    .normalize()
    .replace(/\s+(\S)/gu, (_, first: string) => first.toUpperCase());

export const clashing = (fields: Draft[]): boolean =>
  new Set(fields.map(({ name }) => name.trim()).filter(Boolean)).size < fields.length ||
  fields.some((field) => clashing(field.columns));

export function fits(pattern: string, url: string): boolean {
  const parts = pattern.split("*").map((part) => part.replace(/[^\w]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(url);
}
