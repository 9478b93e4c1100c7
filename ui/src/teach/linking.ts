// Making each value or row of a field a linked node.
import type { Fields } from "../api/types";
import { isRecord } from "../parts/values";
import { lineage, types } from "../state/catalogue";
import { type Draft, optionOf, selectorOf, unused, withOptions } from "./lesson";

/** Without these, a link would give its text and not its address. */
const CONVERSIONS = new Map([
  ["Url", "url"],
  ["Email", "email"],
  ["Phone", "phone"],
]);

export const linkedType = (field: Draft) => optionOf(field, "node");

/** The extractor names a row's node by the column that is called this. */
export const valueField = (type: string) => Object.keys(types.value.get(type)?.fields ?? {})[0] ?? "";

/** With no `type`, it makes no node. `namingKey` is of the column that names the nodes. */
export function linked(field: Draft, type: string, namingKey?: number): Draft {
  const { node: _, ...rule } = isRecord(field.rule) ? field.rule : ({} as Fields);
  if (!type && rule.key === "auto") delete rule.key; // saving added it, and it means nothing without a node
  const columns = field.columns.map(({ former, ...column }) => ({ ...column, name: former ?? column.name }));
  if (!type) return { ...field, rule, columns };

  const [name, conversion] = [valueField(type), CONVERSIONS.get(lineage(type).at(-1)?.name ?? "")];
  const converted = (each: Draft): Draft =>
    selectorOf(each.rule) && !optionOf(each, "as") ? withOptions(each, { as: conversion }) : each;
  const naming =
    columns.find(({ key }) => key === namingKey) ??
    columns.find((column) => column.name === name) ??
    columns.find((column) => optionOf(column, "as") === conversion) ??
    columns[0];
  const whole = { ...field, rule: { ...rule, node: type } };
  if (!naming) return converted(whole);
  const renamed = (column: Draft): Draft => {
    if (column === naming) return converted({ ...column, name, former: column.name });
    return column.name === name ? { ...column, name: unused(name, columns), former: name } : column;
  };
  return { ...whole, columns: columns.map(renamed) };
}
