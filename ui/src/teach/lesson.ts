// The fields of a type while they are being pointed at, and how they are written in types.yaml.
import type { Fields, Json, View } from "../api/types";
import { isRecord } from "../parts/values";

export type Lesson = View<"Lesson">;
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
}

let made = 0;

export function draft(name: string, rule: Json, elements: number[] = []): Draft {
  if (!isRecord(rule) || !isRecord(rule.fields)) return { key: ++made, name, rule, columns: [], elements };
  const { fields, ...own } = rule;
  return { key: ++made, name, rule: own, columns: drafts(fields), elements };
}

export const drafts = (selectors: Fields) => Object.entries(selectors).map(([name, rule]) => draft(name, rule));

export function written(fields: Draft[]): Fields {
  const ruleOf = ({ rule, columns }: Draft): Json => {
    if (!isRecord(rule)) return rule;
    if (columns.length) return { ...rule, fields: written(columns) };
    return Object.keys(rule).length === 1 ? (rule.css ?? rule.xpath ?? rule) : rule;
  };
  return Object.fromEntries(fields.map((field) => [field.name.trim(), ruleOf(field)]));
}

/** Undefined for a rule that is not one selector, such as fallbacks or JSON. */
export function selectorOf(rule: Json): string | undefined {
  const selector = isRecord(rule) ? (rule.css ?? rule.xpath) : rule;
  return typeof selector === "string" ? selector : undefined;
}

export function changed(rule: Json, selector: string, as?: string): Fields {
  const { css: _css, xpath: _xpath, as: before, ...rest } = isRecord(rule) ? rule : ({} as Fields);
  const conversion = as ?? before;
  const language = /^(\/|\.\/|\(|\.\.|@|\.$)/.test(selector) ? "xpath" : "css";
  return { [language]: selector, ...rest, ...(conversion ? { as: conversion } : {}) };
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
