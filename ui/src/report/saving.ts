// The draft is saved as it is typed.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { showError } from "../state/overlays";

const TYPING_PAUSE_MS = 600;
let last: Promise<unknown> = Promise.resolve();

/** Starts `work` once all earlier work has ended, so that a download has the words that were typed just before it. */
export function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
  const result = last.then(work);
  last = result.catch(() => {});
  return result;
}

/** The properties of a box whose text is saved after a pause, when it loses the focus, and when it closes. */
export function useSavedText(stored: string, save: (text: string) => Promise<unknown>) {
  const [value, setValue] = useState(stored);
  const state = useRef({ unsaved: null as string | null, focused: false, timer: 0 }).current;
  function flush() {
    const text = state.unsaved;
    clearTimeout(state.timer);
    state.unsaved = null;
    if (text === null) return;
    inTurn(() => save(text)).catch((error) => {
      state.unsaved ??= text;
      showError(error);
    });
  }
  useEffect(() => void (state.focused || state.unsaved !== null || setValue(stored)), [stored]);
  useLayoutEffect(() => flush, []);
  return {
    value,
    onInput(event: { currentTarget: { value: string } }) {
      state.unsaved = event.currentTarget.value;
      setValue(state.unsaved);
      clearTimeout(state.timer);
      state.timer = window.setTimeout(flush, TYPING_PAUSE_MS);
    },
    onFocus() {
      state.focused = true;
    },
    onBlur() {
      state.focused = false;
      flush();
    },
  };
}

/** Follows `value` once it has stopped changing. */
export function useSettled(value: string) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS / 2);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
