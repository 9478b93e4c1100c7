// The review queue: one candidate at a time, with both sides and the reasons. It works from the keyboard.
import { Check, ChevronLeft, ChevronRight, FileSearch, ListChecks, Undo2, X } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Fields, View } from "../api/types";
import { openCited } from "../evidence/Evidence";
import { HitLine } from "../finding/HitLine";
import { PageViewer } from "../finding/PageViewer";
import { Blank, Button, Notice, Spinner } from "../parts/controls";
import { Dialog } from "../parts/Dialog";
import { useAttempt, useLoaded } from "../parts/hooks";
import { NodeButton, Value } from "../parts/values";
import { edit } from "../state/editing";
import { undoRun } from "../state/history";
import { dialogs, openDialog } from "../state/overlays";
import { plainName } from "../words/names";
import { type Phrase, t } from "../words/words";
import { Reasons } from "./CompareDialog";
import "./review.css";

type Candidate = View<"Candidate">;

const KINDS: Record<Candidate["kind"], [title: Phrase, accepting: Phrase]> = {
  duplicate: ["Possible duplicate", "Accepting merges the two nodes."],
  list: ["Possible hit on a list", "Accepting links the node to the list's entry."],
  register: ["Possible entry in a register", "Accepting adds the entry's facts to the node."],
  mention: ["Possible mention", "Accepting links the document to the node."],
};

export function ReviewDialog() {
  // Each move is a new object, so that the candidate at the same place is loaded again after a decision.
  const [place, setPlace] = useState({ offset: 0, rescan: true });
  const [decisions, setDecisions] = useState<{ run: string; offset: number }[]>([]);
  const { value, error } = useLoaded(async () => {
    let page = await call("list_candidates", { ...place, limit: 1 });
    const offset = Math.max(0, Math.min(place.offset, page.total - 1));
    if (offset !== place.offset) page = await call("list_candidates", { offset, rescan: false, limit: 1 });
    return { candidate: page.candidates[0], total: page.total, offset, place };
  }, [place]);
  const { busy, error: refusal, attempt } = useAttempt();
  const { candidate, total = 0, offset = 0 } = value ?? {};
  const isReady = !busy && value?.place === place; // a key must never decide on a pair that is not on show
  const go = (to: number) => setPlace({ offset: Math.max(0, to), rescan: false });
  const decide = (operation: "accept_candidates" | "reject_candidates") =>
    candidate &&
    attempt(async () => {
      const { run } = await edit(operation, { ids: [candidate.id] });
      setDecisions([...decisions, { run, offset }]);
      go(offset);
    });
  const last = decisions.at(-1);
  const undo = () =>
    last &&
    attempt(async () => {
      await undoRun(last.run);
      setDecisions(decisions.slice(0, -1));
      go(last.offset);
    });
  const openEvidence = () => {
    if (!candidate) return;
    const { capture, locator, name } = candidate.entry;
    // A list repeats its names, so only the line says which entry is meant.
    const value = /^(line|row) /.test(locator) ? undefined : name;
    if (candidate.kind === "mention") openMention(candidate.entry);
    else if (capture) openCited({ node: candidate.node.id, capture, locator, value });
  };
  const keys: Record<string, () => unknown> = {
    a: () => decide("accept_candidates"),
    r: () => decide("reject_candidates"),
    e: openEvidence,
    u: undo,
    "ctrl+z": undo,
    arrowleft: () => go(offset - 1),
    arrowright: () => go(offset + 1),
  };
  const depth = useRef(dialogs.value.length);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const run = keys[`${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key}`.toLowerCase()];
      if (!run || !isReady || event.repeat || event.altKey || dialogs.value.length > depth.current) return;
      event.preventDefault();
      run();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  const whenReady = (run: () => unknown) => () => isReady && run();
  return (
    <Dialog title={t("Review candidates")} size="wide">
      <div class="body stack review" aria-busy={!isReady}>
        {!value && !error && <Spinner />}
        <Notice tone="error">{error ?? refusal}</Notice>
        {value && !candidate && <Blank icon={ListChecks} title={t("No candidate waits for a decision")} />}
        {candidate && <BothSides candidate={candidate} onEvidence={openEvidence} />}
      </div>
      <footer>
        <Button icon={ChevronLeft} label={t("Previous candidate")} look="quiet" onClick={() => go(offset - 1)} />
        <span role="status">{t("{n} of {total} waiting", { n: candidate ? offset + 1 : 0, total })}</span>
        <Button icon={ChevronRight} label={t("Next candidate")} look="quiet" onClick={() => go(offset + 1)} />
        <span class="grow" />
        <Button icon={Undo2} look="quiet" disabled={!last} onClick={whenReady(undo)}>
          {t("Undo")} <kbd>U</kbd>
        </Button>
        <Button icon={X} disabled={!candidate} onClick={whenReady(() => decide("reject_candidates"))}>
          {t("Reject")} <kbd>R</kbd>
        </Button>
        <Button icon={Check} disabled={!candidate} onClick={whenReady(() => decide("accept_candidates"))}>
          {t("Accept")} <kbd>A</kbd>
        </Button>
      </footer>
    </Dialog>
  );
}

function openMention({ fields, name, capture, locator }: Candidate["entry"]) {
  const start = Number(/\d+/.exec(locator)?.[0] ?? 0);
  const text = `"${name.replace(/["“”„«»]/g, " ")}"`;
  openDialog(
    <Dialog title={String(fields.document)} size="full">
      <div class="split-main page-alone">
        <PageViewer place={{ id: String(fields.document_id), sha256: capture?.sha256, start, text }} />
      </div>
    </Dialog>,
  );
}

/** A mention's other side is a place in a document, and has no fields to compare. */
function MentionPlaces({ candidate: { node, entry } }: { candidate: Candidate }) {
  const { document_id, document, other_pages = [] } = entry.fields;
  return (
    <>
      <div class="row">
        <NodeButton node={{ id: String(document_id), type: "Document", label: String(document) }} />
        →
        <NodeButton node={node} />
      </div>
      {[entry.fields, ...(other_pages as Fields[])].map(({ page, snippet }) => {
        const at = [...(String(snippet).split(entry.name)[0] ?? "")].length;
        const marks: [number, number][] = [[at, at + [...entry.name].length]];
        return <HitLine key={page} hit={{ page: page as number | null, snippet: String(snippet), marks, ocr: null }} />;
      })}
    </>
  );
}

function BothSides({ candidate, onEvidence }: { candidate: Candidate; onEvidence: () => unknown }) {
  const { node, entry, kind } = candidate;
  const sides = [node.metadata, entry.fields] as Fields[];
  const isShared = (name: string) => Number(sides.every((fields) => name in fields));
  const names = [...new Set(sides.flatMap(Object.keys))].sort((one, other) => isShared(other) - isShared(one));
  const [title, accepting] = KINDS[kind];
  return (
    <>
      <div class="row">
        <b>{t(title)}</b>
        <span class="chip">{t("Score {score}", { score: candidate.score })}</span>
        <small class="grow">{t(accepting)}</small>
        {entry.capture && (
          <Button icon={FileSearch} look="quiet small" onClick={onEvidence}>
            {t("Open the evidence")} <kbd>E</kbd>
          </Button>
        )}
      </div>
      <Reasons of={candidate.reasons} />
      {kind === "mention" ? (
        <MentionPlaces candidate={candidate} />
      ) : (
        <table class="grid">
          <thead>
            <tr>
              <td />
              <th>
                <NodeButton node={node} />
              </th>
              <th>
                {kind === "duplicate" ? (
                  <NodeButton node={{ id: entry.id, type: entry.type ?? node.type, label: entry.name }} />
                ) : (
                  `${candidate.source} · ${entry.id}`
                )}
              </th>
            </tr>
          </thead>
          <tbody>
            {names.map((name) => (
              <tr key={name}>
                <th>{plainName(name)}</th>
                {sides.map((fields, side) => (
                  <td key={side}>
                    {[fields[name] ?? "–"].flat().map((item, at) => (
                      <div key={at}>
                        <Value of={item} />
                      </div>
                    ))}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
