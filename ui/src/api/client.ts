import { language } from "../state/preferences";
import { t } from "../words/words";
import type { Arguments, CodedMessage, Operation, Result } from "./types";

const opened = new URLSearchParams(location.search);

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly messages: CodedMessage[] = [],
  ) {
    super(message);
  }
}

/** A route's address, with the token and the project that this tab was opened with. */
export function address(path: string, query: Record<string, string> = {}): string {
  return `${path}?${new URLSearchParams({ ...Object.fromEntries(opened), ...query })}`;
}

export async function request(path: string, init: RequestInit = {}, query?: Record<string, string>): Promise<Response> {
  // This header asks for messages in the reader's language, and with no command to type.
  const headers = { ...init.headers, "X-Gx-Language": language.peek() };
  const response = await fetch(address(`api/${path}`, query), { ...init, headers }).catch(() => {
    throw new Refusal(t("The server does not answer. Start graph_explorer again."), 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(body.error, response.status, body.messages);
}

export const asJson = (body: unknown): RequestInit => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

export async function call<Name extends Operation>(
  operation: Name,
  ...[given]: Record<string, never> extends Arguments<Name> ? [Arguments<Name>?] : [Arguments<Name>]
): Promise<Result<Name>> {
  return (await request(operation, asJson(given ?? {}))).json();
}

export async function upload<Route extends "import" | "cookies">(
  route: Route,
  file: File,
  query: Record<string, string>,
): Promise<Result<`upload_${Route}`>> {
  return (await request(`upload/${route}`, { method: "POST", body: file }, { name: file.name, ...query })).json();
}

/** Saves what the server writes, and returns its warnings. */
export async function download<Route extends "export" | "report">(
  route: Route,
  extension: string,
  given: Arguments<`download_${Route}`>,
): Promise<string[]> {
  const response = await request(`download/${route}`, asJson(given), { extension });
  const named = /filename\*=utf-8''(.+)|filename="(.+)"/i.exec(response.headers.get("Content-Disposition") ?? "");
  save(await response.blob(), named?.[1] ? decodeURIComponent(named[1]) : (named?.[2] ?? `${route}.${extension}`));
  return JSON.parse(decodeURIComponent(response.headers.get("X-Gx-Warnings") ?? "[]"));
}

export function save(content: Blob, name: string) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
