// The picture of the remote page. It takes the mouse, and an unseen text box in it takes the keyboard.
import { useLayoutEffect, useRef } from "preact/hooks";
import { Spinner } from "../../parts/controls";
import { t } from "../../words/words";
import { Prompt } from "./Prompt";
import type { LiveSession } from "./session";

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const LINE_PX = 40;

/** The server's system may differ from this one, so Cmd on a Mac and Ctrl elsewhere are sent as one key. */
function modifiersOf(event: KeyboardEvent | MouseEvent) {
  const held = [
    ["Alt", event.altKey],
    ["Control", IS_MAC && event.ctrlKey],
    ["ControlOrMeta", IS_MAC ? event.metaKey : event.ctrlKey],
    ["Shift", event.shiftKey],
  ] as const;
  return held.flatMap(([name, isDown]) => (isDown ? [name] : []));
}

/** AltGr, and Option on a Mac, write characters such as @. Windows reports AltGr as Ctrl and Alt. */
function writesText(event: KeyboardEvent) {
  const isAltGr = event.getModifierState("AltGraph") || (!IS_MAC && event.ctrlKey && event.altKey);
  const isShortcut = event.ctrlKey || event.metaKey || (event.altKey && !IS_MAC);
  return [...event.key].length === 1 && !event.metaKey && (isAltGr || !isShortcut);
}

/** These keys are left to this browser, which turns them into a composition, a text or a paste. */
function isLeftToTextBox(event: KeyboardEvent) {
  const isV = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "v" : event.code === "KeyV";
  const pastes =
    (isV && (event.ctrlKey || event.metaKey) && !event.altKey) || (event.key === "Insert" && event.shiftKey);
  const isNamed = /^[A-Z][A-Za-z0-9]+$/.test(event.key) && !["Dead", "Process", "Unidentified"].includes(event.key);
  return pastes || event.isComposing || event.keyCode === 229 || !(isNamed || [...event.key].length === 1);
}

export function Screen({ session }: { session: LiveSession }) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const scale = useRef(1);
  const lastPress = useRef({ x: 0, y: 0, at: -Infinity });
  const state = session.state.value;

  useLayoutEffect(() => {
    session.onPicture = (picture, pageWidth) => {
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: picture.width, height: picture.height });
      canvas.current.getContext("2d")?.drawImage(picture, 0, 0);
      scale.current = pageWidth / picture.width;
    };
    const fit = (pixels = 0) => Math.min(4000, Math.max(100, Math.floor(pixels)));
    const observer = new ResizeObserver(([entry]) =>
      session.send({ kind: "resize", width: fit(entry?.contentRect.width), height: fit(entry?.contentRect.height) }),
    );
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [session]);
  useLayoutEffect(() => void (state?.prompt || keys.current?.focus()), [state?.prompt?.id, state?.shown]);

  function place(event: MouseEvent) {
    const box = frame.current?.getBoundingClientRect();
    return { x: event.clientX - (box?.left ?? 0), y: event.clientY - (box?.top ?? 0) };
  }
  function point(kind: "move" | "press" | "release" | "wheel", event: MouseEvent, more = {}) {
    const { x, y } = place(event);
    session.send({ kind, x: x * scale.current, y: y * scale.current, modifiers: modifiersOf(event), ...more });
  }
  function click(kind: "press" | "release", event: MouseEvent) {
    event.preventDefault(); // or the text box would lose the keyboard, and a middle click would paste
    const [button, clicks] = [event.button ? "middle" : "left", Math.min(3, Math.max(1, event.detail))];
    if (event.button < 2) point(kind, event, { button, clicks });
  }
  function onPointerDown(event: PointerEvent & { currentTarget: HTMLElement }) {
    const { x, y } = place(event);
    lastPress.current = { x, y, at: performance.now() };
    // Under the pointer, the text box gives the right button a menu with Paste, and places an input method's list.
    keys.current?.style.setProperty("translate", `${x - 10}px ${y - 10}px`);
    keys.current?.focus({ preventScroll: true });
    if (event.button < 2) event.currentTarget.setPointerCapture(event.pointerId);
  }
  function onWheel(event: WheelEvent) {
    event.preventDefault();
    const unit = [1, LINE_PX, frame.current?.clientHeight ?? 0][event.deltaMode] ?? 1;
    point("wheel", event, { delta_x: event.deltaX * unit, delta_y: event.deltaY * unit });
  }
  function onKey(event: KeyboardEvent) {
    event.stopPropagation(); // Escape belongs to the remote page, and must not close the dialog
    if (isLeftToTextBox(event)) return;
    event.preventDefault();
    const { key, code, keyCode } = event;
    const is_text = writesText(event);
    const modifiers = modifiersOf(event).filter((each) => !is_text || each === "Shift");
    session.send({ kind: "key", down: event.type === "keydown", key, code, key_code: keyCode, is_text, modifiers });
  }
  /** Browsers differ in whether `input` or `compositionend` comes last, so the first of them takes the text. */
  function takeText() {
    const text = keys.current?.value;
    if (!keys.current || !text) return;
    keys.current.value = "";
    session.send({ kind: "text", text });
  }
  function onPaste(event: ClipboardEvent) {
    event.preventDefault();
    session.send({ kind: "paste", text: event.clipboardData?.getData("text/plain") ?? "" });
  }

  const isRecent = performance.now() - lastPress.current.at < 2000;
  return (
    <div ref={frame} class="live-screen">
      <div
        class="live-surface"
        role="application"
        style={{ cursor: session.cursor.value }}
        onPointerDown={onPointerDown}
        onPointerMove={(event) => point("move", event)}
        onMouseDown={(event) => click("press", event)}
        onMouseUp={(event) => click("release", event)}
        onWheel={onWheel}
      >
        <canvas ref={canvas} width={0} height={0} />
        <textarea
          ref={keys}
          aria-label={t("The site's page. Ctrl+L moves to the address.")}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          onKeyDown={onKey}
          onKeyUp={onKey}
          onCompositionUpdate={(event) => session.send({ kind: "compose", text: event.data })}
          onCompositionEnd={takeText}
          onInput={(event) => event.isComposing || takeText()}
          onPaste={onPaste}
        />
      </div>
      {!state && (
        <div class="live-cover">
          <Spinner />
        </div>
      )}
      {state?.prompt && (
        <Prompt
          key={state.prompt.id}
          session={session}
          prompt={state.prompt}
          at={isRecent ? lastPress.current : null}
        />
      )}
    </div>
  );
}
