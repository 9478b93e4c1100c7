// Plain names for what the server calls by an id. A plug-in's or a project's own id is shown as it is.
import type { Capture, Outcome, Run } from "../api/types";
import { SPANISH_NAMES } from "./spanishNames";
import { either, type Phrase, spaced, t } from "./words";

const TYPES = new Map<string, Phrase>([
  ["text", "Text"],
  ["Concept", "Concept"],
  ["Url", "Web address"],
  ["Webpage", "Web page"],
  ["Document", "Document"],
  ["Domain", "Domain"],
  ["IPAddress", "IP address"],
  ["Email", "E-mail"],
  ["Phone", "Phone"],
  ["Person", "Person"],
  ["Organization", "Organization"],
  ["Account", "Account"],
  ["Credential", "Credential"],
  ["Location", "Location"],
  ["Identifier", "Identifier"],
  ["WatchlistEntry", "Watchlist entry"],
]);

export const OUTCOMES: Record<Outcome, Phrase> = {
  ok: "done",
  empty: "nothing there",
  needs_browser: "needs a browser",
  login_required: "login required",
  blocked: "blocked",
  layout_changed: "layout changed",
  refused: "refused",
  timeout: "timed out",
  failed: "failed",
  cancelled: "cancelled",
  pending: "waiting",
};

export const outcomeCounts = ({ outcomes, incomplete }: Run) => [
  ...(Object.entries(outcomes) as [Outcome, number][]).map(([outcome, n]) => `${n}\u00a0${t(OUTCOMES[outcome])}`),
  ...(incomplete ? [t("{n} only in part", { n: incomplete })] : []),
];

export const CAPTURE_KINDS: Record<Capture["kind"], Phrase> = {
  response: "As served",
  dom: "Saved page",
  text: "Text",
  screenshot: "Screenshot",
  file: "File",
  network: "Network log",
};

/** Of a field or a relation. */
export const plainName = (name: string) => either([spaced(name), SPANISH_NAMES.get(name) ?? spaced(name)]);

export function typeName(name: string): string {
  const phrase = TYPES.get(name);
  return phrase ? t(phrase) : name;
}

const ABOUT_THE_VISIT = ["title", "url", "final_url", "status", "http_status", "language"];

/** What was extracted comes before what every page has. */
export const fieldRank = (name: string) => ABOUT_THE_VISIT.indexOf(name);
