// Teaching a site: point at a saved page, see what the selectors give, and save them as a type.
import { ArrowRightToLine, List, MousePointerClick, X } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Brief, Json } from "../api/types";
import type { PageReplica } from "../evidence/PageReplica";
import { SavedPage } from "../evidence/SavedPage";
import { Button, Check, Input, Notice, Segments, Spinner } from "../parts/controls";
import { Dialog, useClose } from "../parts/Dialog";
import { useAttempt, useLoaded } from "../parts/hooks";
import { isRecord } from "../parts/values";
import { startEnricher } from "../running/starting";
import { loadCatalogue, types } from "../state/catalogue";
import { showToast } from "../state/overlays";
import { count, t } from "../words/words";
import { AboutCard, useAbout } from "./About";
import { FieldCard } from "./FieldCard";
import { clashing, drafts, fits, type Lesson, type NextLink, typeNameFrom, written } from "./lesson";
import { OtherPages, PAGES_PREVIEWED, Preview, useTrial } from "./previews";
import { type Mode, usePointing } from "./usePointing";

export function Teach({ node }: { node: Brief }) {
  const { value: lesson, error } = useLoaded(() => call("begin_pointing", { id: node.id }), []);
  const unsaved = useRef(false);
  return (
    <Dialog title={t("Point at fields")} size="full" unsaved={unsaved}>
      {lesson ? (
        <TypeEditor node={node} lesson={lesson} unsaved={unsaved} />
      ) : (
        <div class="padded">{error ? <Notice tone="error">{error}</Notice> : <Spinner />}</div>
      )}
    </Dialog>
  );
}

function instruction(mode: Mode): string {
  if (mode.kind === "list")
    return mode.first === undefined ? t("Click something in one row.") : t("Now click the same thing in another row.");
  if (mode.kind === "column") return t("Click other parts of a row to add them as columns.");
  return mode.kind === "next" ? t("Click the link to the next page.") : t("Click a value on the page, then name it.");
}

function TypeEditor({ node, lesson, unsaved }: { node: Brief; lesson: Lesson; unsaved: { current: boolean } }) {
  const [known] = useState(() => {
    const own = [...types.value.values()].filter((type) => !type.built_in);
    return (
      own.find(({ name }) => name === node.type) ??
      own.find(({ match }) => match.some((each) => fits(each, lesson.url)))
    );
  });
  const [replica, setReplica] = useState<PageReplica>();
  const [held] = useState(() => drafts(known?.selectors ?? {}));
  const [name, setName] = useState(known?.name ?? "");
  const [match, setMatch] = useState(known ? (known.match[0] ?? "") : lesson.match);
  const [readOthers, setReadOthers] = useState(true);
  const heldNextPage = known?.next_page ?? null;
  const pointing = usePointing(node.id, lesson.dom, replica, held, heldNextPage);
  const { fields, nextPage, mode, setMode } = pointing;
  const about = useAbout(known?.about, fields);
  const selectors = clashing(fields) ? null : written(fields);
  const trial = useTrial(node.id, selectors, known?.name, nextPage);
  const saving = useAttempt();
  const saved = useRef<string>(undefined);
  const close = useClose();
  const others = lesson.others.filter((page) => fits(match.trim(), page.url));
  const compared = match.trim() ? others : lesson.others;
  // A list's later pages need the login that its first page was captured with.
  const pages = [{ id: node.id, login: lesson.login }, ...(readOthers ? others : [])];
  const byLogin = Map.groupBy(pages, ({ login }) => (nextPage === null ? null : login));
  unsaved.current = fields !== held || nextPage !== heldNextPage || about.changed;

  async function save() {
    const type = typeNameFrom(name);
    // Saving would mix these fields into that type, and take its addresses from it.
    if (type !== known?.name && type !== saved.current && types.value.has(type))
      throw new Error(t("There is already a type called {name}. Choose another name.", { name: type }));
    const removed = type === known?.name ? Object.fromEntries(held.map((field) => [field.name, null])) : {};
    const pattern = type === known?.name && match === known.match[0] ? undefined : match.trim();
    const keepsNextPage = type === known?.name && nextPage === heldNextPage;
    await call("save_type", {
      name: type,
      selectors: { ...removed, ...selectors },
      match: pattern,
      next_page: keepsNextPage ? undefined : ((nextPage ?? "") as NextLink),
      about: about.written,
    });
    saved.current = type;
    await loadCatalogue();
    for (const [login, alike] of byLogin) {
      const ids = alike.map(({ id }) => id);
      await startEnricher("extract_dom_data", ids, login ? { browser_profile: login } : {}, type);
    }
    showToast(t("{name} is saved in types.yaml.", { name: type }));
    close();
  }

  return (
    <div class="split">
      <div class="split-main">
        <div class="bar">
          <Segments
            value={mode.kind === "column" ? "list" : mode.kind}
            onChange={(kind) => setMode({ kind })}
            options={[
              ["one", t("One value"), MousePointerClick],
              ["list", t("A list"), List],
              ["next", t("Next page"), ArrowRightToLine],
            ]}
          />
          <span class="grow instruction" aria-live="polite">
            {instruction(mode)}
          </span>
          <ByText replica={replica} pick={pointing.pick} />
        </div>
        <SavedPage dom={lesson.dom} network={lesson.network} onBuilt={setReplica} />
      </div>
      <form
        class="split-side teaching"
        onSubmit={(event) => {
          event.preventDefault();
          void saving.attempt(save);
        }}
      >
        <div class="scroll stack">
          {!fields.length && (
            <p class="faint">
              {t("Each value that you click becomes a field, which is then read from every page like this one.")}
            </p>
          )}
          {fields.map((field) => (
            <FieldCard
              key={field.key}
              field={field}
              pointing={pointing}
              pages={[node, ...compared.slice(0, PAGES_PREVIEWED)].map(({ id }) => id)}
              value={trial.value?.fields.find((each) => each.name === field.name.trim())?.value}
              onChange={(now) => pointing.replace(field.key, now)}
            />
          ))}
          <AboutCard about={about} />
          {nextPage !== null && (
            <NextPage
              rule={nextPage}
              isNew={nextPage !== heldNextPage}
              leadsTo={trial.value?.next_page}
              hasList={fields.some(({ rule }) => [rule].flat().some((each) => isRecord(each) && each.many))}
              logins={[...byLogin.keys()].filter((each) => each !== null)}
              onChange={pointing.setNextPage}
            />
          )}
          {!selectors && <Notice tone="warning">{t("Give each field a name of its own.")}</Notice>}
          <Notice tone="error">{trial.error}</Notice>
          <Notice tone="warning">{trial.value?.warnings.join(" ")}</Notice>
        </div>
        {fields.length > 0 && <OtherPages pages={compared} selectors={selectors} type={known?.name} />}
        <div class="stack saving">
          <Notice tone="error">{pointing.error}</Notice>
          <Notice tone="error">{saving.error}</Notice>
          <Input
            label={t("Name of the type")}
            placeholder={t("Company page")}
            value={name}
            onChange={setName}
            required
          />
          <Input label={t("For addresses like")} value={match} onChange={setMatch} />
          {others.length > 0 && (
            <Check
              label={count(others.length, "Also read {n} other saved page", "Also read {n} other saved pages")}
              hint={
                lesson.others.length < lesson.others_total
                  ? t("Only {n} of the site's {total} saved pages are offered here.", {
                      n: lesson.others.length,
                      total: lesson.others_total,
                    })
                  : undefined
              }
              value={readOthers}
              onChange={setReadOthers}
            />
          )}
          <Button look="primary" busy={saving.busy} disabled={!fields.length || !selectors || pointing.busy}>
            {t("Save and extract")}
          </Button>
        </div>
      </form>
    </div>
  );
}

interface NextPageProps {
  rule: Json;
  isNew: boolean;
  leadsTo?: string | null;
  hasList: boolean;
  logins: string[];
  onChange: (rule: Json) => void;
}

function laterPagesNote({ hasList, logins }: NextPageProps) {
  if (!hasList) return t("Later pages are visited only for a list. Choose “A list” to add one.");
  if (!logins.length) return t("Extracting will visit the later pages.");
  return t("Extracting will visit the later pages, logged in as {name}.", { name: logins.join(", ") });
}

function NextPage(props: NextPageProps) {
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (props.isNew) card.current?.scrollIntoView({ block: "nearest" });
  }, [props.rule, props.leadsTo]);
  return (
    <div ref={card} class="card stack taught">
      <div class="row">
        <b class="grow">{t("Next page")}</b>
        <Button
          icon={X}
          label={t("Remove {name}", { name: t("Next page") })}
          look="quiet small"
          onClick={() => props.onChange(null)}
        />
      </div>
      <input
        class="selector"
        aria-label={t("Next page")}
        spellcheck={false}
        readOnly={typeof props.rule !== "string"}
        value={typeof props.rule === "string" ? props.rule : JSON.stringify(props.rule)}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
      <Preview of={props.leadsTo} />
      <small>{laterPagesNote(props)}</small>
    </div>
  );
}

/** Lets the person pick an element with the keyboard, by typing its text. */
function ByText({ replica, pick }: { replica?: PageReplica; pick: (element: number, words: string) => unknown }) {
  const [found, setFound] = useState<number[]>([]);
  function show(numbers: number[]) {
    setFound(numbers);
    replica?.outline("hover", numbers.slice(0, 1), "#3b5bdb");
    replica?.scrollTo(numbers.slice(0, 1));
  }
  return (
    <input
      type="search"
      aria-label={t("Or type its text")}
      placeholder={t("Or type its text")}
      title={t("Enter picks it; the down arrow goes to the next.")}
      onInput={({ currentTarget: { value } }) => show(value.trim() ? (replica?.containing(value) ?? []) : [])}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "ArrowDown") show([...found.slice(1), ...found.slice(0, 1)]);
        if (key === "Enter" && found[0] !== undefined) pick(found[0], currentTarget.value);
      }}
    />
  );
}
