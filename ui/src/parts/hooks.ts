import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call, messageOf } from "../api/client";
import { revision } from "../state/graph";
import { complain } from "../state/overlays";

export interface Loaded<Value> {
  value?: Value;
  error?: string;
  loading: boolean;
}

/** Loads again when a dependency changes. The last value stays until the new one is there. */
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
        if (wanted) setState({ error: messageOf(error), loading: false });
      }
    }, pauseMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, on);
  return state;
}

/** Also loads again when the project changes. A slow load is let finish first, or a busy project would show nothing. */
export function useLive<Value>(load: () => Promise<Value>, on: unknown[]): Loaded<Value> {
  const [seen, setSeen] = useState(revision.value);
  const state = useLoaded(load, [...on, seen]);
  useEffect(() => void (state.loading || setSeen(revision.value)), [state.loading, revision.value]);
  return state;
}

/** How many nodes the whole project has of each type and with each tag. */
export const useCounts = () =>
  useLive(() => call<Record<"types" | "tags", Record<string, number>>>("count_nodes"), []).value;

/** For work whose failure is shown beside its button. `attempt` says whether it went well. */
export function useAttempt() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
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
      if (isGone.current) complain(error); // its dialog was closed meanwhile
      setState({ busy: false, error: messageOf(error) });
      return false;
    }
  }
  return { ...state, attempt };
}
