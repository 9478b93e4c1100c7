// How a field's text is read: which part of it is kept, and how the site writes dates and numbers.
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Fields, Json } from "../api/types";
import { Choice, Input, Notice } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { isRecord } from "../parts/values";
import { language } from "../state/preferences";
import { t } from "../words/words";
import { type Draft, optionOf, withOptions } from "./lesson";
import { TYPING_PAUSE_MS } from "./previews";

const TEXTS_COMPARED = 100;
const SECOND_LANGUAGES = ["ca-ES", "en-IN", "en-PK", "en-PH", "fr-BE", "fr-CA", "fr-CH", "fr-MA", "it-CH", "ru-KZ"];

interface Props {
  field: Draft;
  /** The list that the field is a column of. */
  list?: Draft;
  /** The page on show, and then those to compare it with. */
  pages: string[];
  onChange: (field: Draft) => void;
}

export function PartOfText({ field, list, pages, onChange }: Props) {
  const [part, setPart] = useState<string>();
  const whole = uncut(field, list);
  const { value: texts } = useLoaded(() => textsOf(whole, pages), [JSON.stringify(whole), pages.join()]);
  const found = useLoaded(
    () => (part?.trim() && texts ? call("find_part", { part, texts }) : undefined),
    [part, texts],
    TYPING_PAUSE_MS,
  );
  const apply = useRef((_regex?: Json) => {});
  apply.current = (regex) => onChange(withOptions(field, { regex, template: undefined }));
  useEffect(() => void (found.value && apply.current(found.value.regex)), [found.value]);

  function choose(text: string) {
    setPart(text);
    if (!text.trim()) apply.current(field.pointed?.regex);
  }
  function takeSelection(shown: HTMLElement) {
    const selection = getSelection();
    if (selection?.toString().trim() && shown.contains(selection.anchorNode)) choose(selection.toString().trim());
  }
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: typing the part below does the same */}
      <span class="whole-text" onMouseUp={(event) => takeSelection(event.currentTarget)}>
        {texts?.[0]?.slice(0, 600) ?? "…"}
      </span>
      <Input
        label={t("Keep only")}
        placeholder={t("Select a part above, or type it")}
        value={part ?? ""}
        onChange={choose}
      />
      <Notice tone="warning">{found.error}</Notice>
      <Input label={t("Pattern (regex)")} value={optionOf(field, "regex")} onChange={(regex) => apply.current(regex)} />
    </>
  );
}

/** The selector that gives the field's text before anything is cut from it or converted. */
function uncut(field: Draft, list?: Draft): Fields {
  const place = ({ rule }: Draft) =>
    Object.fromEntries(
      Object.entries(isRecord(rule) ? rule : {}).filter(([key]) => /^(css|xpath|attr|many|visible|without)$/.test(key)),
    );
  return list ? { ...place(list), fields: { text: place(field) } } : place(field);
}

async function textsOf(rule: Fields, pages: string[]): Promise<string[]> {
  const trials = await Promise.allSettled(pages.map((id) => call("try_selectors", { id, selectors: { text: rule } })));
  return trials
    .flatMap((trial) => (trial.status === "fulfilled" ? [trial.value.fields[0]?.value ?? []].flat() : []))
    .map((each) => (isRecord(each) ? each.text : each))
    .filter((each) => typeof each === "string")
    .slice(0, TEXTS_COMPARED);
}

export function LocaleChoice({ field, onChange }: Pick<Props, "field" | "onChange">) {
  const [all] = useState(locales);
  const chosen = optionOf(field, "locale");
  const own = chosen && !all.some(([code]) => code === chosen) ? [[chosen, chosen] as const] : [];
  if (!["date", "number", "phone"].includes(optionOf(field, "as"))) return null;
  return (
    <div class="naming">
      <Choice
        label={t("Written as in")}
        options={[["", t("The page's language")], ...own, ...all]}
        value={chosen}
        onChange={(locale) => onChange(withOptions(field, { locale }))}
      />
    </div>
  );
}

/** Each country that the browser knows, with its main language. */
function locales() {
  const [regions, tongues] = (["region", "language"] as const).map(
    (type) => new Intl.DisplayNames(language.value, { type, fallback: "none" }),
  );
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const main = letters
    .flatMap((first) => letters.map((second) => first + second))
    .map((region) => [region, new Intl.Locale(`und-${region}`).maximize()] as const)
    .flatMap(([region, likely]) =>
      likely.region === region && !/^(E[UZ]|Q[O-Z]|UN|X[AB])$/.test(region) ? likely : [],
    );
  return [...main, ...SECOND_LANGUAGES.map((code) => new Intl.Locale(code))]
    .flatMap(({ language: spoken, region = "" }) => {
      const [country, tongue] = [regions?.of(region), tongues?.of(spoken)];
      return country && tongue ? [[`${spoken}-${region}`, `${country} (${tongue})`] as const] : [];
    })
    .sort(([, one], [, other]) => one.localeCompare(other, language.value));
}
