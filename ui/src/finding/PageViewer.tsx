// One page of a document with the hits marked: the page itself where it can be drawn, and its text.
import { ChevronLeft, ChevronRight, Download, Image, Text } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { address, call } from "../api/client";
import type { Arguments, Result } from "../api/types";
import { Button, Notice, Segments, Spinner } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { t } from "../words/words";
import "./finding.css";

export type Place = Arguments<"read_page">;
type Opened = Result<"read_page">;

export function PageViewer({ place }: { place: Place }) {
  const [page, setPage] = useState(place.page);
  const [chosen, setTab] = useState<"picture" | "text">("picture");
  const { value: opened, error } = useLoaded(
    () => call("read_page", { ...place, page, start: page ? null : place.start }),
    [page],
  );
  if (!opened) return <div class="padded">{error ? <Notice tone="error">{error}</Notice> : <Spinner />}</div>;
  const { ocr, page_count, matching_pages } = opened;
  const number = opened.page ?? page_count + 1; // text that is on no page comes last
  const tab = opened.has_picture ? chosen : "text";
  const file = opened.captures.find(({ kind }) => kind === "file");
  const nextHit = matching_pages.find((each) => each > number) ?? matching_pages.find((each) => each < number);
  return (
    <>
      <div class="bar">
        {opened.has_picture && (
          <Segments
            value={tab}
            onChange={setTab}
            options={[
              ["picture", t("Original"), Image],
              ["text", t("Text"), Text],
            ]}
          />
        )}
        {page_count > 0 && (
          <>
            <Button
              icon={ChevronLeft}
              label={t("Go back one page")}
              look="quiet"
              disabled={number <= 1}
              onClick={() => setPage(number - 1)}
            />
            {opened.page && <span>{t("Page {n} of {total}", { n: number, total: page_count })}</span>}
            <Button
              icon={ChevronRight}
              label={t("Go forward one page")}
              look="quiet"
              disabled={number >= page_count}
              onClick={() => setPage(number + 1)}
            />
          </>
        )}
        {nextHit && (
          <Button look="quiet small" onClick={() => setPage(nextHit)}>
            {t("Next hit")}
          </Button>
        )}
        <span class="grow" />
        {ocr && (
          <span class="chip target">
            {t("Read by OCR")} · {ocr.language}
            {ocr.confidence !== null && ` · ${t("{n}% sure", { n: Math.round(ocr.confidence * 100) })}`}
          </span>
        )}
        {file && (
          <a class="button small" title={file.sha256} href={address(`api/evidence/${file.sha256}`)} download>
            <Icon of={Download} size={14} />
            {t("Download")}
          </a>
        )}
      </div>
      {tab === "picture" ? (
        <PagePicture key={number} place={place} opened={opened} />
      ) : (
        <PageText key={number} opened={opened} />
      )}
    </>
  );
}

function PageText({ opened }: { opened: Opened }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const marks = element.current?.querySelectorAll("mark");
    (marks?.[opened.first_mark] ?? marks?.[0])?.scrollIntoView({ block: "center" });
  }, []);
  return (
    <div ref={element} class="passages scroll stack">
      {opened.shortened && <Notice>{t("Only a part of this long text is shown. The download has all of it.")}</Notice>}
      <p>{opened.passages.map(({ text, marked }, index) => (marked ? <mark key={index}>{text}</mark> : text))}</p>
    </div>
  );
}

function PagePicture({ place: { id, text, near, sha256 }, opened }: { place: Place; opened: Opened }) {
  const hasHits = opened.passages.some(({ marked }) => marked);
  const asked = { id, sha256, page: opened.page };
  const marked = useLoaded(() => call("draw_page", { ...asked, near, text: hasHits ? text : "" }), []);
  // Finding the words on a scan takes seconds, so the bare picture is shown meanwhile.
  const bare = useLoaded(() => (opened.ocr && hasHits ? call("draw_page", asked) : undefined), []);
  const drawn = marked.value ?? bare.value;
  const element = useRef<HTMLDivElement>(null);
  const showHit = () => void element.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  useEffect(showHit, [drawn]);
  if (marked.error)
    return (
      <>
        <Notice tone="warning">{marked.error}</Notice>
        <PageText opened={opened} />
      </>
    );
  const percent = (fraction: number) => `${100 * fraction}%`;
  return (
    <>
      {drawn && marked.loading && <Notice>{t("Looking for the hit on the picture…")}</Notice>}
      {hasHits && marked.value?.marks.length === 0 && <Notice>{t("The hit is marked only in the text.")}</Notice>}
      <div ref={element} class="page-picture scroll">
        {drawn ? (
          <div>
            <img src={`data:image/jpeg;base64,${drawn.jpeg}`} alt={t("Original")} onLoad={showHit} />
            {drawn.marks.map(([left, top, right, bottom], at) => (
              <mark key={at} style={{ inset: [top, 1 - right, 1 - bottom, left].map(percent).join(" ") }} />
            ))}
          </div>
        ) : (
          <Spinner />
        )}
      </div>
    </>
  );
}
