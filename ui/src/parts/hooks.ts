import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import { revision } from "../state/graph";
import { showError } from "../state/overlays";
import { language } from "../state/preferences";
import { explained } from "./controls";

export interface Loaded<Value> {
  value?: Value;
  error?: VNode;
  loading: boolean;
}

/** Loads again when a dependency or the language changes. The last value stays until the new one is there. */
export function useLoaded<Value>(load: () => Promise<Value> | undefined, on: unknown[], pauseMs = 0): Loaded<Value> {
  const [state, setState] = useState<Loaded<Value>>({ loading: true });
  useEffect(() => {
    let wanted = true;
    setState((last) => ({ ...last, loading: true }));
    const timer = setTimeout(async () => {
      try {
        const value = await load();
        if (wanted) setState({ value, loading: false });
      } catch (error) {
        if (wanted) setState({ error: explained(error), loading: false });
      }
    }, pauseMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [...on, language.value]);
  return state;
}

/** Also loads again when the project changes. It waits for a slow load, or a busy project would never show one. */
export function useLive<Value>(load: () => Promise<Value>, on: unknown[]): Loaded<Value> {
  const [seen, setSeen] = useState(revision.value);
  const state = useLoaded(load, [...on, seen]);
  useEffect(() => void (state.loading || setSeen(revision.value)), [state.loading, revision.value]);
  return state;
}

/** How many nodes the whole project has of each type and with each tag. */
export const useCounts = () => useLive(() => call("count_nodes"), []).value;

/** For work whose failure is shown beside its button. `attempt` returns whether it succeeded. */
export function useAttempt() {
  const [state, setState] = useState<{ busy: boolean; error?: VNode }>({ busy: false });
  const isGone = useRef(false);
  useLayoutEffect(
    () => () => {
      isGone.current = true;
    },
    [],
  );
  async function attempt(work: () => unknown): Promise<boolean> {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
      return true;
    } catch (error) {
      if (isGone.current) showError(error); // its dialog was closed meanwhile
      setState({ busy: false, error: explained(error) });
      return false;
    }
  }
  return { ...state, attempt };
}
