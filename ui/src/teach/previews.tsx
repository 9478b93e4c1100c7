// What the extractor itself reads with the selectors so far.
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Fields, Json } from "../api/types";
import { Section } from "../details/Section";
import { explained, Notice, ShowMore } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { asText } from "../parts/values";
import { t } from "../words/words";
import type { Lesson, NextLink } from "./lesson";

export const PAGES_PREVIEWED = 5;
export const TYPING_PAUSE_MS = 200;

/** `type` is the saved type that is being edited. */
export function useTrial(id: string, selectors: Fields | null, type?: string, nextPage: Json = null) {
  const next_page = nextPage as NextLink | null;
  const attempt = () =>
    selectors && Object.keys(selectors).length ? call("try_selectors", { id, selectors, next_page, type }) : undefined;
  return useLoaded(attempt, [id, JSON.stringify([selectors, next_page])], TYPING_PAUSE_MS);
}

export function Preview({ of }: { of: Json | undefined }) {
  if (of === undefined) return <span class="preview faint">…</span>;
  const items = (Array.isArray(of) ? of : [of]).filter((each) => each !== null);
  if (!items.length) return <span class="preview missing">{t("no match")}</span>;
  return (
    <span class="preview">
      {Array.isArray(of) && <span class="chip">{items.length}</span>}{" "}
      {items.slice(0, 5).map(asText).join(" | ").slice(0, 400)}
    </span>
  );
}

interface OtherPagesProps {
  pages: Lesson["others"];
  selectors: Fields | null;
  type?: string;
}

export function OtherPages({ pages, selectors, type }: OtherPagesProps) {
  const [wanted, setWanted] = useState(PAGES_PREVIEWED);
  const shown = pages.slice(0, wanted);
  const tryOn = (page: (typeof pages)[number], selectors: Fields) =>
    call("try_selectors", { id: page.id, selectors, type }).then(
      ({ fields }) => ({ page, fields, error: undefined }),
      (error) => ({ page, fields: [], error: explained(error) }),
    );
  const { value: trials = [] } = useLoaded(
    () => (selectors ? Promise.all(shown.map((page) => tryOn(page, selectors))) : undefined),
    [JSON.stringify(selectors), shown.map(({ id }) => id).join()],
    TYPING_PAUSE_MS,
  );
  const missed = Map.groupBy(
    trials.flatMap(({ fields }) => fields.filter(({ count }) => !count)),
    ({ name }) => name,
  );
  return (
    <Section title={t("On other saved pages")}>
      {!pages.length && <small>{t("Capture another page of this site to check the fields on it.")}</small>}
      {[...missed].map(([name, { length: n }]) => (
        <small key={name} class="preview missing">
          {t("{name} is missing on {n} of {total} pages.", { name, n, total: trials.length })}
        </small>
      ))}
      {trials.map(({ page, fields, error }) => (
        <div key={page.id} class="card">
          <b class="clip" title={page.url}>
            {page.label}
          </b>
          <Notice tone="error">{error}</Notice>
          <span class="record">
            {fields.map((field) => [
              <span key={`name ${field.name}`}>{field.name}</span>,
              <Preview key={field.name} of={field.value} />,
            ])}
          </span>
        </div>
      ))}
      <ShowMore shown={shown.length} total={pages.length} onClick={() => setWanted(wanted * 2)} />
    </Section>
  );
}
