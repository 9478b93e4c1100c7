// The draft's title, author and items, which can be written, ordered and removed.
import { ArrowDown, ArrowUp, FilePlus2, Heading, ListPlus, Pilcrow, X } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { View } from "../api/types";
import { Blank, Button } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { openDialog } from "../state/overlays";
import { plainName } from "../words/names";
import { type Phrase, t } from "../words/words";
import { useSavedText } from "./saving";

export type Draft = View<"Draft">;
export type Change = (work: () => Promise<Draft>) => Promise<Draft>;
type DraftItem = View<"DraftItem">;

const KINDS: Record<DraftItem["kind"], Phrase> = {
  heading: "Subheading",
  text: "Text",
  node: "Node",
  link: "Link between nodes",
  fact: "Fact",
  path: "Connection",
  owners: "Owners",
};
const isProse = (item: DraftItem) => item.kind === "text" || item.kind === "heading";

interface Props {
  draft: Draft;
  /** Makes a change in its turn, and shows the result. */
  change: Change;
  show: (draft: Draft) => void;
}

export function Outline({ draft, change, show }: Props) {
  const [newest, setNewest] = useState<string>();
  const title = useSavedText(draft.title, (title) => call("set_draft", { title }).then(show));
  const author = useSavedText(draft.author, (author) => call("set_draft", { author }).then(show));
  const write = async (heading: boolean, position?: number) =>
    setNewest((await change(() => call("add_draft_text", { text: "", heading, position }))).added[0]);
  return (
    <>
      <div class="pair">
        <label class="field">
          <span>{t("Title")}</span>
          <input maxLength={300} {...title} />
        </label>
        <label class="field">
          <span>{t("Your name, as the author")}</span>
          <input maxLength={300} {...author} />
        </label>
      </div>
      {draft.items.every(isProse) && (
        <Blank icon={FilePlus2} title={t("No findings yet")}>
          <p>{t("Click “Add to the report” on a node, a link, a value or a company's owners.")}</p>
        </Blank>
      )}
      {draft.items.map((item, index) => {
        const move = (position: number) => change(() => call("move_draft_item", { id: item.id, position }));
        const number = draft.items.slice(0, index + 1).filter((each) => !isProse(each)).length;
        return (
          <section
            key={item.id}
            class="card draft-item"
            data-kind={item.kind}
            aria-label={item.label || t(KINDS[item.kind])}
          >
            <div class="row">
              <small class="grow clip">
                {!isProse(item) && `${number}. `}
                {t(KINDS[item.kind])}
                {!isProse(item) && item.text && `: ${plainName(item.text)}`}
                {item.actor === "model" && ` · ${t("added by an AI model")}`}
              </small>
              <Button
                icon={ListPlus}
                label={t("Write above this")}
                look="quiet tiny"
                onClick={() => write(false, index + 1)}
              />
              <Button
                icon={ArrowUp}
                label={t("Move up")}
                look="quiet tiny"
                disabled={index === 0}
                onClick={() => move(index)}
              />
              <Button
                icon={ArrowDown}
                label={t("Move down")}
                look="quiet tiny"
                disabled={index === draft.items.length - 1}
                onClick={() => move(index + 2)}
              />
              <Button
                icon={X}
                label={t("Take out of the report")}
                look="quiet tiny"
                onClick={() => remove(item, change)}
              />
            </div>
            {isProse(item) ? (
              <Prose item={item} isNew={item.id === newest} show={show} />
            ) : (
              <b class={item.missing ? "value missing" : "value"}>{item.label}</b>
            )}
          </section>
        );
      })}
      <div class="row">
        <Button icon={Pilcrow} onClick={() => write(false)}>
          {t("Add text")}
        </Button>
        <Button icon={Heading} onClick={() => write(true)}>
          {t("Add a subheading")}
        </Button>
      </div>
    </>
  );
}

function Prose({ item, isNew, show }: { item: DraftItem; isNew: boolean; show: Props["show"] }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const text = useSavedText(item.text, (text) => call("edit_draft_text", { id: item.id, text }).then(show));
  useEffect(() => void (isNew && box.current?.focus()), [isNew]);
  const rows = item.kind === "heading" ? 1 : 4;
  return <textarea ref={box} rows={rows} dir="auto" maxLength={50_000} aria-label={t(KINDS[item.kind])} {...text} />;
}

/** A finding can be picked again, but written words cannot be brought back. */
async function remove({ id }: DraftItem, change: Change) {
  const item = (await change(() => call("get_draft"))).items.find((each) => each.id === id);
  const take = () => change(() => call("remove_draft_items", { ids: [id] }));
  if (!item || !isProse(item) || !item.text.trim()) return take();
  openDialog(
    <FormDialog title={t("Delete this text?")} action={t("Delete")} danger onSubmit={take}>
      <p class="value">{item.text.slice(0, 300)}</p>
    </FormDialog>,
  );
}
