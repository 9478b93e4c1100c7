// The parts of the server's replies that the page reads. /openapi.json has the whole shapes.

export type Json = string | number | boolean | null | Json[] | { [name: string]: Json };
export type Fields = Record<string, Json>;

export interface Brief {
  id: string;
  type: string;
  label: string;
}
export interface GraphNode extends Brief {
  metadata: Fields;
  tags: string[];
  notes: string[];
}
export interface DrawnNode extends Brief {
  tags: string[];
  degree: number;
  x: number | null;
  y: number | null;
}
export interface DrawnLink {
  id: string;
  source: string;
  relation: string;
  target: string;
}
export interface Drawing {
  revision: number;
  nodes: DrawnNode[];
  links: DrawnLink[];
  gone: string[];
  left_out: boolean;
  ever_added: number;
}
export interface Capture {
  kind: "response" | "dom" | "text" | "screenshot" | "file" | "network";
  url: string;
  sha256: string;
  captured_at: string;
  profile: string | null;
  logged_in: boolean;
  size: number;
}
export interface Visit {
  url: string;
  captured_at: string;
  captures: Capture[];
}
export interface Source {
  field: string;
  value: Json;
  link: string | null;
  run: string;
  task: string | null;
  origin: string;
  enricher: string | null;
  observed_at: string;
  capture: Capture | null;
  locator: string;
}
export interface Neighbour extends DrawnLink {
  fields: Fields;
  direction: "out" | "in";
  node: GraphNode;
}
export interface NodeDetail extends GraphNode {
  links: Neighbour[];
  link_count: number;
  sources: Source[];
  captures: Capture[];
  merged: string[];
}
export interface Edit {
  run: string;
  nodes: GraphNode[];
  warnings: string[];
}
export interface NodeType {
  name: string;
  extends: string | null;
  built_in: boolean;
  icon: string;
  color: string;
  /** The first is the one that a node is known by. */
  fields: Record<string, string>;
  match: string[];
  selectors: Fields;
  /** The starter that it was copied from, if that has a newer version. */
  newer_starter: string | null;
}
export type Exposure = "offline" | "third_party" | "target";
export interface Schema {
  type?: string;
  enum?: Json[];
  anyOf?: Schema[];
  default?: Json;
  description?: string;
}
export interface Enricher {
  id: string;
  description: string;
  applies_to: string[];
  exposure: Exposure;
  params: Record<string, Schema>;
}
export interface Playbook extends Omit<Enricher, "id" | "params"> {
  name: string;
  enrichers: string[];
  budget: number;
}
export type Outcome =
  | "ok"
  | "empty"
  | "needs_browser"
  | "login_required"
  | "blocked"
  | "layout_changed"
  | "refused"
  | "timeout"
  | "failed"
  | "cancelled"
  | "pending";
export interface Run {
  id: string;
  kind: "enricher" | "playbook" | "import" | "edit";
  status: "running" | "interrupted" | "finished" | "undone";
  title: string;
  actor: string;
  started_at: string;
  outcomes: Partial<Record<Outcome, number>>;
  incomplete: number;
  notices: string[];
}
export interface Task {
  id: string;
  enricher: string;
  params: Fields;
  target: GraphNode;
  outcome: Outcome;
  complete: boolean;
  message: string;
  warnings: string[];
  nodes: GraphNode[];
  captures: Capture[];
}
export interface Profile {
  name: string;
  status: "valid" | "expired" | "unknown" | "empty";
  why: string;
  cookie_count: number;
  last_url: string | null;
  in_use: boolean;
  holder: string | null;
  logins: { site: string; status: Profile["status"]; why: string }[];
  limits: Fields;
  message: string;
}
export interface KnownProject {
  name: string;
  folder: string;
}
