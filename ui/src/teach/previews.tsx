// What the extractor itself reads with the selectors so far.
import { call } from "../api/client";
import type { Fields, Json } from "../api/types";
import { Section } from "../details/Section";
import { Notice } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { asText } from "../parts/values";
import { t } from "../words/words";
import type { Lesson } from "./lesson";

const PAGES_PREVIEWED = 3;
const TYPING_PAUSE_MS = 200;

export function useTrial(id: string, selectors: Fields | null, next_page?: string) {
  const attempt = () =>
    selectors && Object.keys(selectors).length ? call("try_selectors", { id, selectors, next_page }) : undefined;
  return useLoaded(attempt, [id, JSON.stringify(selectors), next_page], TYPING_PAUSE_MS);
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

export function OtherPages({ pages, selectors }: { pages: Lesson["others"]; selectors: Fields | null }) {
  return (
    <Section title={t("On other saved pages")}>
      {!pages.length && <small>{t("Capture another page of this site to check the fields on it.")}</small>}
      {pages.slice(0, PAGES_PREVIEWED).map((page) => (
        <OtherPage key={page.id} page={page} selectors={selectors} />
      ))}
    </Section>
  );
}

function OtherPage({ page, selectors }: { page: Lesson["others"][number]; selectors: Fields | null }) {
  const { value, error } = useTrial(page.id, selectors);
  return (
    <div class="card">
      <b class="clip" title={page.url}>
        {page.label}
      </b>
      <Notice tone="error">{error}</Notice>
      <span class="record">
        {value?.fields.map((field) => [
          <span key={`name ${field.name}`}>{field.name}</span>,
          <Preview key={field.name} of={field.value} />,
        ])}
      </span>
    </div>
  );
}
