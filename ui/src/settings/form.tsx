// Editing and trying stored settings. They are kept in the app folder, for every project.
import { signal } from "@preact/signals";
import { CircleCheck, FlaskConical } from "lucide";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { View } from "../api/types";
import { Button, Input, Message, Notice, Warnings } from "../parts/controls";
import { useAttempt, useLoaded } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { t } from "../words/words";

export type Setting = View<"SettingInfo">;
export type Verdict = Pick<View<"Check">, "status" | "detail">;
export type Form = ReturnType<typeof useForm>;

/** Counts the changes, so that whatever depends on a setting loads again. */
export const settingsChanges = signal(0);

export const useSettings = () => useLoaded(() => call("list_settings"), [settingsChanges.value]);

/** Holds what was typed until `save`. Emptying a field removes its stored value, except that of a key. */
export function useForm(settings: Setting[]) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [warnings, setWarnings] = useState<string[]>([]);
  const isChanged = ({ name, value, origin, kind, has_login }: Setting) => {
    const text = typed[name]?.trim();
    if (text === undefined) return false;
    return text ? text !== value || has_login : origin === "stored" && kind !== "secret";
  };
  // A key belongs to the address that is set when it is stored, so keys go last.
  const unsaved = settings.filter(isChanged).toSorted((a, b) => +(a.kind === "secret") - +(b.kind === "secret"));

  async function store(changes: (readonly [name: string, value: string | undefined])[]) {
    const said = new Map<string, string>();
    try {
      for (const [name, value] of changes) {
        const reply = await (value ? call("set_setting", { name, value }) : call("unset_setting", { name }));
        said.delete(`setting.key_withheld ${name}`);
        for (const { code, params, text } of reply.messages) said.set(`${code} ${params.name}`, text);
        setTyped(({ [name]: _, ...others }) => others);
      }
    } finally {
      setWarnings([...said.values()]);
      if (changes.length) settingsChanges.value++;
    }
  }

  return {
    warnings,
    isUnsaved: unsaved.length > 0,
    get: (name: string) => settings.find((each) => each.name === name),
    text: (name: string) => typed[name] ?? settings.find((each) => each.name === name)?.value ?? "",
    type: (name: string, value: string) => setTyped((last) => ({ ...last, [name]: value })),
    save: () => store(unsaved.map(({ name }) => [name, typed[name]?.trim()])),
    remove: (name: string) => store([[name, undefined]]),
  };
}

interface FieldProps {
  form: Form;
  name: string;
  label?: string;
  placeholder?: string;
  required?: boolean;
}

export function SettingField({ form, name, label, placeholder, required }: FieldProps) {
  const setting = form.get(name);
  if (!setting) return null;
  const isSecret = setting.kind === "secret";
  return (
    <div class="setting">
      <Input
        label={label ?? setting.description}
        secret={isSecret}
        required={required}
        placeholder={isSecret && setting.is_set ? "••••••••" : placeholder}
        hint={statusOf(setting)}
        value={form.text(name)}
        onChange={(value) => form.type(name, value)}
      />
      {setting.origin === "stored" && isSecret && (
        <Button look="small" onClick={() => form.remove(name)}>
          {t("Remove the key")}
        </Button>
      )}
    </div>
  );
}

export function statusOf({ origin, variable, kind, is_set, is_withheld, sent_to }: Setting): string | undefined {
  if (is_withheld)
    return t("This key was given for another address. Type it again to use it with {server}.", {
      server: sent_to ?? "",
    });
  const place = origin === "variable" ? variable : origin;
  if (kind !== "secret")
    return place && origin !== "stored" ? t("This value comes from {place}.", { place }) : undefined;
  if (!is_set || !place) return t("No key is saved.");
  const source = origin === "stored" ? t("A key is saved.") : t("This value comes from {place}.", { place });
  return sent_to ? `${source} ${t("It is sent only to {server}.", { server: sent_to })}` : source;
}

export function VerdictNotice({ status, detail }: Verdict) {
  if (status !== "ok") return <Notice tone={status === "failed" ? "error" : "plain"}>{detail}</Notice>;
  return (
    <div class="notice good" role="status">
      <Icon of={CircleCheck} />
      <div>
        <Message text={detail} />
      </div>
    </div>
  );
}

interface PanelProps {
  form?: Form;
  /** Runs after anything that was typed is saved, since only saved settings are ever tried. */
  test?: () => Promise<Verdict>;
  title?: string;
  note?: string;
  children?: ComponentChildren;
}

/** Some fields with their Save and Test buttons, and what came of pressing them. */
export function SettingsPanel({ form, test, title, note, children }: PanelProps) {
  const { busy, error, attempt } = useAttempt();
  const [verdict, setVerdict] = useState<Verdict>();
  const saveAnd = (then?: () => Promise<Verdict>) =>
    attempt(async () => {
      setVerdict(undefined);
      await form?.save();
      setVerdict(then ? await then() : { status: "ok", detail: t("Saved.") });
    });
  return (
    <form
      class="stack"
      onInput={() => setVerdict(undefined)}
      onSubmit={(event) => {
        event.preventDefault();
        void saveAnd();
      }}
    >
      {children}
      <div class="row">
        {title && <b>{title}</b>}
        <small class="grow">{note}</small>
        {test && (
          <Button
            icon={FlaskConical}
            busy={busy}
            onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && saveAnd(test)}
          >
            {t(form?.isUnsaved ? "Save and test" : "Test")}
          </Button>
        )}
        {form && (
          <Button look="primary" disabled={!form.isUnsaved || busy}>
            {t("Save")}
          </Button>
        )}
      </div>
      <Warnings of={form?.warnings} />
      <Notice tone="error">{error}</Notice>
      {verdict && <VerdictNotice {...verdict} />}
    </form>
  );
}
