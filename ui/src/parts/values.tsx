// Values from pages and people. They are only ever text.
import type { Brief, Fields, Json } from "../api/types";
import { reveal } from "../state/graph";
import { showError } from "../state/overlays";
import { plainName } from "../words/names";
import { t } from "../words/words";
import { useClose } from "./Dialog";
import { TypeBadge } from "./Icon";

export const isRecord = (value: Json | undefined): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function asText(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(asText).join(", ");
  if (!isRecord(value)) return String(value ?? "");
  return Object.entries(value)
    .flatMap(([name, inner]) => (inner === null ? [] : `${plainName(name)}: ${asText(inner)}`))
    .join(" · ");
}

const CHARS_SHOWN = 2000;

const clipped = (text: string) =>
  text.length > CHARS_SHOWN
    ? `${text.slice(0, CHARS_SHOWN)}… (${t("{n} of {total} characters", { n: CHARS_SHOWN, total: text.length })})`
    : text;

export function Value({ of }: { of: Json }) {
  if (!isRecord(of)) return <span class="value">{clipped(asText(of))}</span>;
  return (
    <span class="record">
      {Object.entries(of).map(
        ([name, inner]) =>
          inner !== null && [
            <span key={`name ${name}`}>{plainName(name)}</span>,
            <span key={name} class="value">
              {clipped(asText(inner))}
            </span>,
          ],
      )}
    </span>
  );
}

/** Selects the node, and closes the dialog that it is in. */
export function NodeButton({ node }: { node: Brief }) {
  const close = useClose();
  return (
    <button type="button" class="node" title={node.label} onClick={() => reveal([node.id]).then(close, showError)}>
      <TypeBadge type={node.type} />
      <span class="clip">{node.label}</span>
    </button>
  );
}
