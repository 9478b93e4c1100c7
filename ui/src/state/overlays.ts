import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { messageOf, Refusal } from "../api/client";
import { actionsOf } from "./actions";
import { language } from "./preferences";

export interface Toast {
  id: number;
  text: string;
  tone: "plain" | "warning" | "error";
  action?: { label: string; run: () => unknown };
}

/** The open dialogs. The last one is on top. */
export const dialogs = signal<VNode[]>([]);
/** Instructions that a dialog repeats, if it is large enough to cover them. */
export const dialogNote = signal<string | null>(null);
export const menu = signal<{ x: number; y: number; content: VNode } | null>(null);
export const toasts = signal<Toast[]>([]);
export const view = signal<"graph" | "table">("graph");
export const panel = signal<"details" | "echo">("details");

let toastCount = 0;

// A toast was worded when it appeared, so a change of language clears it.
language.subscribe(() => {
  toasts.value = [];
});

export function openDialog(dialog: VNode) {
  menu.value = null;
  dialogs.value = [...dialogs.value, dialog];
}

export function openMenuUnder(event: { currentTarget: HTMLElement }, content: VNode) {
  const box = event.currentTarget.getBoundingClientRect();
  menu.value = { x: box.left, y: box.bottom + 4, content };
}

export function dismiss(id: number) {
  toasts.value = toasts.value.filter((each) => each.id !== id);
}

export function showToast(text: string, tone: Toast["tone"] = "plain", action?: Toast["action"]) {
  const id = ++toastCount;
  toasts.value = [...toasts.value.filter((each) => each.text !== text).slice(-2), { id, text, tone, action }];
  setTimeout(() => dismiss(id), tone === "plain" ? 5000 : 15_000);
}

export const showError = (error: unknown) =>
  showToast(messageOf(error), "error", error instanceof Refusal ? actionsOf(error.messages)[0] : undefined);
