import { X } from "lucide";
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { dialogNote, dialogs, openDialog } from "../state/overlays";
import { t } from "../words/words";
import { Button, Notice } from "./controls";
import { useAttempt } from "./hooks";

const Closing = createContext(() => {});
const keys = new WeakMap<VNode, number>();
let opened = 0;

export const useClose = () => useContext(Closing);

export function Dialogs() {
  return (
    <>
      {dialogs.value.map((dialog) => {
        if (!keys.has(dialog)) keys.set(dialog, ++opened);
        const close = () => {
          dialogs.value = dialogs.value.filter((each) => each !== dialog);
        };
        return (
          <Closing.Provider key={keys.get(dialog)} value={close}>
            {dialog}
          </Closing.Provider>
        );
      })}
    </>
  );
}

interface DialogProps {
  title: string;
  size?: "wide" | "full";
  /** While this is true, the dialog asks before Escape or its close button closes it. */
  unsaved?: { current: boolean };
  children?: ComponentChildren;
}

export function Dialog({ title, size, unsaved, children }: DialogProps) {
  const close = useClose();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const [dialog, opener] = [element.current, document.activeElement];
    dialog?.showModal();
    (dialog?.querySelector<HTMLElement>("[autofocus]") ?? dialog)?.focus();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  const leave = (event: Event) => {
    event.preventDefault();
    if (!unsaved?.current) return close();
    openDialog(
      <FormDialog title={t("Leave without saving?")} action={t("Leave")} danger onSubmit={close}>
        <p>{t("What you entered here will be lost.")}</p>
      </FormDialog>,
    );
  };
  return (
    <dialog
      ref={element}
      class={size}
      tabIndex={-1}
      aria-label={title}
      onClose={close}
      onCancel={(event) => event.cancelable && leave(event)}
      onKeyDown={(event) => event.key === "Escape" && leave(event)}
    >
      <header>
        <h2>{title}</h2>
        <Button icon={X} label={t("Close")} look="quiet" onClick={leave} />
      </header>
      {size === "full" && dialogNote.value && <p class="guide">{dialogNote.value}</p>}
      {children}
    </dialog>
  );
}

interface FormProps extends DialogProps {
  action: string;
  danger?: boolean;
  disabled?: boolean;
  aside?: ComponentChildren;
  /** The dialog closes when this succeeds. */
  onSubmit: () => unknown;
}

export function FormDialog({ action, danger, disabled, aside, onSubmit, children, ...frame }: FormProps) {
  const close = useClose();
  const { busy, error, attempt } = useAttempt();
  const unsaved = useRef(false);
  const trackUnsaved = ({ target }: Event) => {
    if (target instanceof HTMLTextAreaElement) unsaved.current = target.value.trim() !== "";
  };
  async function submit(event: Event) {
    event.preventDefault();
    if (!busy && (await attempt(onSubmit))) close();
  }
  return (
    <Dialog {...frame} unsaved={unsaved}>
      <form onSubmit={submit} onInput={trackUnsaved}>
        <div class="body stack">{children}</div>
        <Notice tone="error">{error}</Notice>
        <footer>
          <span class="grow">{aside}</span>
          <Button onClick={close}>{t("Cancel")}</Button>
          <Button look={danger ? "danger" : "primary"} busy={busy} disabled={disabled}>
            {action}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
