// What the project can hold and do: its types, enrichers and playbooks.
import { batch, signal } from "@preact/signals";
import { call, messageOf } from "../api/client";
import type { Enricher, NodeType, Playbook } from "../api/types";

const SPARE_COLOURS = ["#9a3412", "#881337", "#155e75", "#3f6212", "#854d0e"]; // darker than any built-in type

export const types = signal(new Map<string, NodeType>());
export const enrichers = signal<Enricher[]>([]);
export const playbooks = signal<Playbook[]>([]);
/** Such as a mistake in types.yaml, or a plug-in that does not load. */
export const catalogueProblems = signal<string[]>([]);

export async function loadCatalogue() {
  try {
    const listed = await call("list_types");
    types.value = new Map(listed.types.map((type) => [type.name, type]));
    const single = await call("list_enrichers");
    const chained = await call("list_playbooks");
    batch(() => {
      enrichers.value = single.enrichers as Enricher[];
      playbooks.value = chained.playbooks;
      catalogueProblems.value = [...single.warnings, ...chained.warnings];
    });
  } catch (error) {
    catalogueProblems.value = [messageOf(error)];
  }
}

/** The type and those it extends, nearest first. */
export function lineage(name: string): NodeType[] {
  const type = types.value.get(name);
  return type ? [type, ...(type.extends ? lineage(type.extends) : [])] : [];
}

export const isA = (name: string, wanted: string[]) => lineage(name).some((type) => wanted.includes(type.name));

export function colourOf(name: string): string {
  const [type, parent] = lineage(name);
  // A project's type that chose no colour must still be told from the type it extends.
  if (type && !type.built_in && type.color === parent?.color) {
    return SPARE_COLOURS[[...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % SPARE_COLOURS.length] ?? "";
  }
  const colour = type?.color ?? "";
  return /^(#[0-9a-f]{3}|#[0-9a-f]{6}|[a-z]+)$/i.test(colour) ? colour : "#64748b";
}
