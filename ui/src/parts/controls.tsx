import { CircleAlert, type IconNode, Info, LoaderCircle, TriangleAlert } from "lucide";
import type { ComponentChildren, TargetedMouseEvent } from "preact";
import { useId, useRef } from "preact/hooks";
import { messageOf, Refusal } from "../api/client";
import type { CodedMessage } from "../api/types";
import { actionsOf } from "../state/actions";
import { showError } from "../state/overlays";
import { t } from "../words/words";
import { Icon } from "./Icon";

interface ButtonProps {
  icon?: IconNode;
  /** The accessible name of a button that has no text. */
  label?: string;
  look?: string;
  busy?: boolean;
  disabled?: boolean;
  pressed?: boolean;
  /** A button without this submits its form. A rejected promise is shown as an error. */
  onClick?: (event: TargetedMouseEvent<HTMLButtonElement>) => unknown;
  children?: ComponentChildren;
}

export function Button({ icon, label, look = "", busy, disabled, pressed, onClick, children }: ButtonProps) {
  const working = useRef(false);
  async function press(event: TargetedMouseEvent<HTMLButtonElement>) {
    if (working.current && event.detail > 1) return; // a double click would do it twice
    working.current = true;
    await Promise.resolve(onClick?.(event)).catch(showError);
    working.current = false;
  }
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${look} ${children ? "" : "square"}`}
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled || busy}
      onClick={press}
    >
      {busy ? <Spinner /> : icon && <Icon of={icon} />}
      {children}
    </button>
  );
}

/** Ends a list that is cut short, and says how long the whole is. */
export function ShowMore({ shown, total, onClick }: { shown: number; total: number; onClick: () => unknown }) {
  if (shown >= total) return null;
  return (
    <div class="row">
      <small class="grow">{t("{n} of {total} shown", { n: shown, total })}</small>
      <Button look="quiet small" onClick={onClick}>
        {t("Show more")}
      </Button>
    </div>
  );
}

export const Spinner = () => (
  <span class="spinner" role="img" aria-label={t("Working")}>
    <Icon of={LoaderCircle} />
  </span>
);

interface InputProps {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  required?: boolean;
  autofocus?: boolean;
  lines?: number;
  suggestions?: string[];
  secret?: boolean;
}

export function Input({ label, hint, onChange, lines, suggestions, secret, ...rest }: InputProps) {
  const id = useId();
  const shared = {
    id,
    ...rest,
    spellcheck: false,
    autocomplete: "off",
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {secret ? (
        <input type="password" {...shared} />
      ) : lines ? (
        <textarea rows={lines} {...shared} />
      ) : (
        <input list={`${id}-list`} {...shared} />
      )}
      <datalist id={`${id}-list`}>
        {suggestions?.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      {hint && <small>{hint}</small>}
    </div>
  );
}

interface ChoiceProps extends Pick<InputProps, "label" | "hint" | "value" | "onChange"> {
  options: (readonly [value: string, text: string])[];
  /** The label is only for screen readers. */
  bare?: boolean;
}

export function Choice({ label, hint, value, onChange, options, bare }: ChoiceProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={bare ? "unseen" : ""}>
        {label}
      </label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Check(props: { label: string; hint?: string; value: boolean; onChange: (value: boolean) => void }) {
  return (
    <label class="check">
      <input type="checkbox" checked={props.value} onChange={(event) => props.onChange(event.currentTarget.checked)} />
      <span>
        {props.label}
        {props.hint && <small>{props.hint}</small>}
      </span>
    </label>
  );
}

export function Segments<Key extends string>(props: {
  value: Key;
  onChange: (value: Key) => void;
  options: (readonly [key: Key, text: string, icon?: IconNode])[];
}) {
  return (
    <div class="segments">
      {props.options.map(([key, text, icon]) => (
        <Button key={key} icon={icon} pressed={key === props.value} onClick={() => props.onChange(key)}>
          {text}
        </Button>
      ))}
    </div>
  );
}

const TONES = { plain: Info, warning: TriangleAlert, error: CircleAlert };

/** A notice with no content is not drawn. */
export function Notice({ tone = "plain", children }: { tone?: keyof typeof TONES; children: ComponentChildren }) {
  return children ? (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : undefined}>
      <Icon of={TONES[tone]} />
      <div>{typeof children === "string" ? <Message text={children} /> : children}</div>
    </div>
  ) : null;
}

export const Warnings = ({ of }: { of?: string[] }) => (
  <>
    {of?.map((warning, index) => (
      <Notice key={index} tone="warning">
        {warning}
      </Notice>
    ))}
  </>
);

/** A message puts code, such as a selector, between backticks. */
export const Message = ({ text }: { text: string }) => (
  <>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>
);

export function ActionButtons({ of }: { of: CodedMessage[] }) {
  const buttons = actionsOf(of).map(({ label, run }) => (
    <Button key={label} look="small" onClick={run}>
      {label}
    </Button>
  ));
  return buttons.length ? <div class="row wrap">{buttons}</div> : null;
}

/** An error's text, with a button for each next step that the server offers. */
export const explained = (error: unknown) => (
  <>
    <Message text={messageOf(error)} />
    {error instanceof Refusal && <ActionButtons of={error.messages} />}
  </>
);

export function Blank({ icon, title, children }: { icon: IconNode; title: string; children?: ComponentChildren }) {
  return (
    <div class="blank">
      <Icon of={icon} size={28} />
      <h3>{title}</h3>
      {children}
    </div>
  );
}
