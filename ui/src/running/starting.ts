import { call } from "../api/client";
import type { Fields, Run } from "../api/types";
import { record } from "../state/history";
import { refresh } from "../state/live";

export async function start(started: Promise<Run>) {
  const { id } = await started;
  record({ run: id });
  await refresh();
  return id;
}

export const startEnricher = (enricher: string, targets: string[], params: Fields = {}, type?: string) =>
  start(call("start_run", { enricher, targets, params, type }));

export async function resume(id: string, password?: string) {
  await call("resume_run", { id, password });
  await refresh();
}
