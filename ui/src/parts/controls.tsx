import { CircleAlert, type IconNode, Info, LoaderCircle, TriangleAlert } from "lucide";
import type { ComponentChildren, TargetedMouseEvent } from "preact";
import { useId, useRef } from "preact/hooks";
import { complain } from "../state/overlays";
import { reworded } from "../words/messages";
import { t } from "../words/words";
import { Icon } from "./Icon";

interface ButtonProps {
  icon?: IconNode;
  /** For a button with no text. */
  label?: string;
  look?: string;
  busy?: boolean;
  disabled?: boolean;
  pressed?: boolean;
  /** With none, it submits its form. A promise that fails is reported. */
  onClick?: (event: TargetedMouseEvent<HTMLButtonElement>) => unknown;
  children?: ComponentChildren;
}

export function Button({ icon, label, look = "", busy, disabled, pressed, onClick, children }: ButtonProps) {
  const working = useRef(false);
  async function press(event: TargetedMouseEvent<HTMLButtonElement>) {
    if (working.current && event.detail > 1) return; // a double click would do it twice
    working.current = true;
    await Promise.resolve(onClick?.(event)).catch(complain);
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
}

export function Input({ label, hint, onChange, lines, suggestions, ...rest }: InputProps) {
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
      {lines ? <textarea rows={lines} {...shared} /> : <input list={`${id}-list`} {...shared} />}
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

/** Nothing when it has nothing to say. */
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

/** The server's messages put commands between backticks. */
export const Message = ({ text, verbatim }: { text: string; verbatim?: boolean }) => (
  <>
    {(verbatim ? text : reworded(text))
      .split("`")
      .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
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
