// Where a value came from: the saved page, its text, its screenshot, the time and the hash.
import { AppWindow, Download, History, Image, ShieldCheck, Text, UserPen } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { address, call } from "../api/client";
import type { Capture, Json, Neighbour, Result, Source, Visit } from "../api/types";
import { Blank, Button, Choice, Notice, Segments, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useLoaded } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { isRecord, Value } from "../parts/values";
import { openDialog } from "../state/overlays";
import { enricherName } from "../words/enrichers";
import { CAPTURE_KINDS } from "../words/names";
import { inUtc, t, when } from "../words/words";
import { Changes } from "./Changes";
import { SavedPage } from "./SavedPage";
import { DamageNotice } from "./VerifyDialog";

type Opened = Result<"open_source">;
interface Cited {
  node: string;
  capture: Capture;
  task?: string | null;
  locator?: string;
  value?: Json;
}

export function openSources(node: { id: string }, title: string, sources: Source[], link?: Neighbour) {
  openDialog(<Evidence node={node.id} title={title} sources={sources} link={link} />);
}

export function openVisit(node: { id: string }, visit: Pick<Visit, "captures">, task?: string) {
  const capture = visit.captures.find(({ kind }) => kind === "dom") ?? visit.captures[0];
  if (capture) openCited({ node: node.id, capture, task });
}

export function openCited(cited: Cited) {
  openDialog(
    <Dialog title={t("Evidence")} size="full">
      <CaptureViewer cited={cited} />
    </Dialog>,
  );
}

function assertedBy(source: Source): string {
  if (source.enricher) return enricherName(source.enricher);
  return source.origin === "import"
    ? t("Imported file")
    : source.origin === "model"
      ? t("An assistant")
      : t("Written by hand");
}

function Evidence({
  node,
  title,
  sources,
  link,
}: {
  node: string;
  title: string;
  sources: Source[];
  link?: Neighbour;
}) {
  const ordered = sources.toReversed().toSorted((one, other) => Number(!one.capture) - Number(!other.capture));
  const [index, setIndex] = useState(0);
  const source = ordered[index];
  const [shown, sought] = link
    ? [link.node.label, [link.node.label, link.node.metadata.url ?? null, link.fields]]
    : [source?.value ?? null, source?.value];
  const about = (
    <>
      <div class="claim">
        <small>{title}</small>
        <Value of={shown} />
        {link && isRecord(link.fields) && <Value of={link.fields} />}
      </div>
      {ordered.length > 1 && (
        <Choice
          label={t("{n} sources", { n: ordered.length })}
          value={String(index)}
          onChange={(chosen) => setIndex(Number(chosen))}
          options={ordered.map((each, at) => [String(at), `${assertedBy(each)} · ${when(each.observed_at)}`])}
        />
      )}
      {source && (
        <dl>
          <dt>{t("Asserted by")}</dt>
          <dd>
            {assertedBy(source)} · {source.run}
          </dd>
          {source.locator && <dt>{t("Place")}</dt>}
          {source.locator && (
            <dd>
              <code>{source.locator}</code>
            </dd>
          )}
        </dl>
      )}
    </>
  );
  if (source?.capture) {
    const cited = { node, capture: source.capture, task: source.task, locator: source.locator, value: sought };
    return (
      <Dialog title={t("Evidence")} size="full">
        <CaptureViewer key={index} cited={cited} about={about} />
      </Dialog>
    );
  }
  return (
    <Dialog title={t("Evidence")}>
      <div class="body stack">
        {about}
        <Blank icon={UserPen} title={t("No capture backs this")}>
          {source && <p>{inUtc(source.observed_at)}</p>}
        </Blank>
      </div>
    </Dialog>
  );
}

function CaptureViewer({ cited, about }: { cited: Cited; about?: preact.VNode }) {
  const { capture, ...rest } = cited;
  const { sha256, captured_at } = capture;
  const { value: opened, error } = useLoaded(() => call("open_source", { ...rest, sha256, captured_at }), []);
  const page = opened?.page;
  return (
    <div class="split">
      <div class="split-main">
        {opened ? (
          <Views cited={cited} opened={opened} />
        ) : (
          <div class="padded">{error ? <Notice tone="error">{error}</Notice> : <Spinner />}</div>
        )}
      </div>
      <aside class="split-side stack">
        {about}
        <dl>
          <dt>{t("Address")}</dt>
          <dd>{capture.url}</dd>
          <dt>{t("Captured")}</dt>
          <dd>{inUtc(captured_at)}</dd>
          {capture.profile && <dt>{t("Profile")}</dt>}
          {capture.profile && (
            <dd>
              {capture.profile} {capture.logged_in && <span class="chip target">{t("logged in")}</span>}
            </dd>
          )}
          <dt>SHA-256</dt>
          <dd>
            <code>{sha256}</code>
          </dd>
        </dl>
        {opened?.problems.map((damage) => (
          <DamageNotice key={damage.path} damage={damage} />
        ))}
        {opened?.problems.length === 0 && (
          <span class="row verified">
            <Icon of={ShieldCheck} />
            {t("The file matches its hash")}
          </span>
        )}
        <div class="row wrap">
          {opened?.captures.map((each) => (
            <a
              key={each.kind + each.sha256}
              class="button small"
              title={each.sha256}
              href={address(`api/evidence/${each.sha256}`)}
              download
            >
              <Icon of={Download} size={14} />
              {t(CAPTURE_KINDS[each.kind])}
            </a>
          ))}
        </div>
        {page && (
          <Button
            icon={History}
            onClick={async () =>
              openDialog(<Changes node={{ id: page }} visits={(await call("list_visits", { id: page })).visits} />)
            }
          >
            {t("What changed")}
          </Button>
        )}
      </aside>
    </div>
  );
}

function Views({ cited, opened }: { cited: Cited; opened: Opened }) {
  const of = (kind: Capture["kind"]) => opened.captures.filter((capture) => capture.kind === kind);
  const [[dom], [network], pictures] = [of("dom"), of("network"), of("screenshot")];
  const first = cited.capture.kind === "screenshot" ? "picture" : cited.capture.kind === "dom" ? "page" : "text";
  const [chosen, setTab] = useState<"page" | "text" | "picture">();
  // A title or a piece of metadata can be marked only in the text.
  const [onlyInText, setOnlyInText] = useState(false);
  const tab = chosen ?? (onlyInText ? "text" : first);
  return (
    <>
      <div class="bar">
        <Segments
          value={tab}
          onChange={setTab}
          options={[
            ...(dom ? [["page", t("Saved page"), AppWindow] as const] : []),
            ["text", t("Text"), Text],
            ...(dom || pictures.length ? [["picture", t("Screenshot"), Image] as const] : []),
          ]}
        />
        {tab === "page" && <small>{t("A copy that runs no script and makes no request")}</small>}
      </div>
      {tab === "page" && dom && (
        <SavedPage
          dom={dom.sha256}
          network={network?.sha256}
          locator={cited.locator}
          value={cited.value}
          onBuilt={(_, marked) => setOnlyInText(!marked && opened.found)}
        />
      )}
      {tab === "text" && <Passages opened={opened} sought={cited.value != null} />}
      {tab === "picture" && (
        <section class="pictures scroll" aria-label={t("Screenshot")}>
          {pictures.map(({ sha256 }, index) => (
            <Picture key={index} sha256={sha256} />
          ))}
          {!pictures.length && <Blank icon={Image} title={t("This visit kept no screenshot")} />}
        </section>
      )}
    </>
  );
}

function Picture({ sha256 }: { sha256: string }) {
  const [failed, setFailed] = useState(false);
  if (failed) return <Notice tone="error">{t("This screenshot is missing, or no longer matches its hash.")}</Notice>;
  return (
    <img src={address(`api/evidence/${sha256}`)} alt={t("Screenshot")} loading="lazy" onError={() => setFailed(true)} />
  );
}

function Passages({ opened, sought }: { opened: Opened; sought: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => void element.current?.querySelector("mark")?.scrollIntoView({ block: "center" }), []);
  if (!opened.passages.length)
    return <Blank icon={Text} title={t("This capture has no text. Download it to open it.")} />;
  return (
    <div ref={element} class="passages scroll stack">
      {sought && !opened.found && <Notice>{t("The text does not spell the value as it is stored.")}</Notice>}
      {opened.shortened && <Notice>{t("Only a part of this long text is shown. The download has all of it.")}</Notice>}
      <p>{opened.passages.map(({ text, marked }, index) => (marked ? <mark key={index}>{text}</mark> : text))}</p>
    </div>
  );
}
