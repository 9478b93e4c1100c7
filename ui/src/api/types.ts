// Names for the API's types. `python hatch_build.py types` generates the schema that they come from.
import type { components, operations } from "../../api-types/generated/schema";

export type Json = string | number | boolean | null | Json[] | { [name: string]: Json };
export type Fields = Record<string, Json>;

/** The generator writes `unknown` for a value that can be any JSON. */
type WithJson<Type> = unknown extends Type ? Json : { [Key in keyof Type]: WithJson<Type[Key]> };
type JsonBody<Type> = Type extends { content: { "application/json": infer Body } } ? Body : never;
type Success<Responses> = Responses extends { 200: infer Response } ? Response : never;

export type Operation = keyof operations;
export type Arguments<Name extends Operation> = JsonBody<operations[Name]["requestBody"]>;
export type Result<Name extends Operation> = WithJson<JsonBody<Success<operations[Name]["responses"]>>>;
/** The operations that return a certain type. */
export type Returning<Type> = { [Name in Operation]: Result<Name> extends Type ? Name : never }[Operation];

/** A result's type, by the name of its Python class. */
export type View<Name extends keyof components["schemas"]> = WithJson<components["schemas"][Name]>;

export type Brief = Pick<GraphNode, "id" | "type" | "label">;
export type Capture = View<"CaptureView">;
export type CodedMessage = View<"CodedMessage">;
export type Drawing = View<"Drawing">;
export type DrawnLink = View<"DrawnLink">;
export type DrawnNode = View<"DrawnNode">;
export type Edit = View<"Edit">;
export type Enricher = Omit<View<"EnricherInfo">, "params"> & { params: Record<string, Schema> };
export type Exposure = Enricher["exposure"];
export type GraphNode = View<"Node">;
export type KnownProject = View<"KnownProject">;
export type Neighbour = View<"Neighbour">;
export type NodeDetail = View<"NodeDetail">;
export type NodeType = View<"TypeInfo">;
export type Outcome = View<"Outcome">;
export type Playbook = View<"PlaybookInfo">;
export type Profile = View<"Profile">;
export type Run = View<"RunSummary">;
export type Source = View<"Source">;
export type Task = View<"Task">;
export type Visit = View<"SavedVisit">;

/** The parts of a param's JSON Schema that the forms read. */
export interface Schema {
  type?: string;
  enum?: Json[];
  anyOf?: Schema[];
  default?: Json;
  description?: string;
}
