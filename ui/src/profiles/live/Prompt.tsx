// What the remote browser would draw outside its page: dialogs, drop-down lists, pickers and password prompts.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, Input, Notice } from "../../parts/controls";
import { t } from "../../words/words";
import type { LivePrompt, LiveSession } from "./session";

const MAX_FILE_MB = 14; // in base64, that is just under the server's limit for a request

interface Props {
  session: LiveSession;
  prompt: LivePrompt;
  /** Where the click that opened it was. */
  at: { x: number; y: number } | null;
}

export function Prompt({ session, prompt, at }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const [value, setValue] = useState(prompt.value);
  const [password, setPassword] = useState("");
  const [files, setFiles] = useState<File[]>([]);
  const { type } = prompt;
  const isControl = type === "select" || type === "picker";
  const tooLarge = files.reduce((sum, file) => sum + file.size, 0) > MAX_FILE_MB * 2 ** 20;

  useLayoutEffect(() => {
    const [box, cover] = [form.current, form.current?.parentElement];
    if (box && cover && at && isControl) {
      const left = Math.max(0, Math.min(at.x - 24, cover.clientWidth - box.offsetWidth));
      const top = Math.max(0, Math.min(at.y + 12, cover.clientHeight - box.offsetHeight));
      Object.assign(box.style, { position: "absolute", left: `${left}px`, top: `${top}px` });
    }
    box?.querySelector<HTMLElement>("select, input, .primary")?.focus();
  }, []);

  const decline = () => session.send({ kind: "answer", prompt: prompt.id, accepted: false });
  async function accept(chosen = value) {
    const values = type === "credentials" ? [chosen, password] : [chosen];
    const encoded = await Promise.all(files.map(encode));
    session.send({ kind: "answer", prompt: prompt.id, accepted: true, values, files: encoded });
  }
  function onKeyDown(event: KeyboardEvent) {
    const chooses = type === "select" && (event.key === "Enter" || event.key === "Tab");
    if (event.key !== "Escape" && !chooses) return;
    event.preventDefault();
    event.stopPropagation();
    if (chooses) void accept(form.current?.querySelector("select")?.value);
    else decline();
  }

  return (
    <div
      class={`live-cover ${isControl ? "" : "dimmed"}`}
      onPointerDown={(event) => isControl && event.target === event.currentTarget && decline()}
    >
      <form
        ref={form}
        class={`live-prompt stack ${type}`}
        aria-label={t("{site} asks", { site: prompt.site })}
        onKeyDown={onKeyDown}
        onSubmit={(event) => {
          event.preventDefault();
          void accept();
        }}
      >
        {type === "select" ? (
          <Options prompt={prompt} onChoose={accept} />
        ) : (
          <>
            {!isControl && <b>{t("{site} asks", { site: prompt.site })}</b>}
            {(type === "alert" || type === "confirm") && <p>{prompt.text}</p>}
            {type === "beforeunload" && <p>{t("Leave this page? What you entered in it may be lost.")}</p>}
            {type === "prompt" && <Input label={prompt.text} value={value} onChange={setValue} />}
            {type === "picker" && (
              <input
                {...({ type: prompt.text } as { type: "date" })}
                aria-label={t("Value")}
                defaultValue={prompt.value}
                onInput={(event) => setValue(event.currentTarget.value)}
              />
            )}
            {type === "credentials" && (
              <>
                <Input label={t("User name")} value={value} onChange={setValue} />
                <Input label={t("Password")} value={password} onChange={setPassword} secret />
              </>
            )}
            {(type === "file" || type === "files") && (
              <input
                type="file"
                aria-label={t("Choose a file")}
                multiple={type === "files"}
                onChange={(event) => setFiles([...(event.currentTarget.files ?? [])])}
              />
            )}
            <Notice tone="error">{tooLarge && t("At most {n} MB can be sent from here.", { n: MAX_FILE_MB })}</Notice>
            <div class="row">
              <span class="grow" />
              {type !== "alert" && <Button onClick={decline}>{t("Cancel")}</Button>}
              <Button look="primary" disabled={tooLarge}>
                {t("OK")}
              </Button>
            </div>
          </>
        )}
      </form>
    </div>
  );
}

function Options({ prompt, onChoose }: { prompt: LivePrompt; onChoose: (index: string) => unknown }) {
  const list = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => void Object.assign(list.current ?? {}, { value: prompt.value }), []);
  const rows = prompt.options.flatMap(({ label, group, disabled }, index) => [
    ...(group && group !== prompt.options[index - 1]?.group ? [<optgroup key={`group ${index}`} label={group} />] : []),
    <option key={index} value={index} disabled={disabled}>
      {label}
    </option>,
  ]);
  return (
    <select
      ref={list}
      size={Math.max(2, Math.min(12, rows.length))}
      aria-label={t("Options")}
      onClick={({ target }) => target instanceof HTMLOptionElement && !target.disabled && onChoose(target.value)}
    >
      {rows}
    </select>
  );
}

const encode = (file: File) =>
  new Promise<{ name: string; media_type: string; data: string }>((resolve, reject) => {
    const reader = new FileReader();
    const data = () => String(reader.result).split(";base64,")[1] ?? "";
    reader.onload = () => resolve({ name: file.name, media_type: file.type, data: data() });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
