// One box that finds what is in the project, and adds what is not.
import { FileSearch, ListChecks, Plus, Search as SearchIcon } from "lucide";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import { addOrAsk } from "../details/AddDialog";
import { HitLine } from "../finding/HitLine";
import { HitsDialog } from "../finding/HitsDialog";
import { useLoaded } from "../parts/hooks";
import { Icon, TypeBadge } from "../parts/Icon";
import { goTo, reveal } from "../state/graph";
import { openDialog, showError } from "../state/overlays";
import { typeName } from "../words/names";
import { t } from "../words/words";

const LISTED = 8;
const MOST_SELECTED = 500;

interface Option {
  mark: ComponentChildren;
  label: ComponentChildren;
  aside: string;
  run: () => Promise<unknown>;
}

const find = (text: string, limit: number) => call("find_nodes", { text, limit, max_hits: LISTED, max_unread: 0 });

export function Search() {
  const [typed, setTyped] = useState("");
  const [focused, setFocused] = useState(false);
  const [active, setActive] = useState(0);
  const text = typed.trim();
  const { value, error } = useLoaded(
    async () => (text ? { text, ...(await find(text, LISTED)) } : undefined),
    [text],
    120,
  );
  const found = value?.text === text ? value : undefined;
  const options = (found?.nodes ?? []).flatMap((node): Option[] => [
    { mark: <TypeBadge type={node.type} />, label: node.label, aside: typeName(node.type), run: () => goTo(node.id) },
    ...(found?.hits ?? [])
      .filter((hit) => hit.node === node.id)
      .map((hit) => ({
        mark: <span class="indent" />,
        label: <HitLine hit={hit} lead={20} />,
        aside: "",
        run: async () => {
          await goTo(node.id);
          openDialog(<HitsDialog text={text} hit={hit} />);
        },
      })),
  ]);
  if (found && found.total > 1) {
    const label =
      found.total > MOST_SELECTED
        ? t("Select the first {n} of {total} matches", { n: MOST_SELECTED, total: found.total })
        : t("Select {n} matches", { n: found.total });
    options.push({
      mark: <Icon of={ListChecks} />,
      label,
      aside: "",
      run: async () => reveal((await find(text, MOST_SELECTED)).nodes.map(({ id }) => id)),
    });
  }
  const adding = {
    mark: <Icon of={Plus} />,
    label: t("Add “{name}”", { name: text }),
    aside: "",
    run: () => addOrAsk(text),
  };
  if (/^https?:\/\/\S+$/i.test(text)) options.unshift(adding);
  else if (/^n\d+$/.test(text))
    options.unshift({ ...adding, mark: <Icon of={SearchIcon} />, label: text, run: () => goTo(text) });
  else if (found || error) options.push(adding);
  const hasDocuments = !!found && found.searched.documents + found.searched.unread_total > 0;
  if (hasDocuments) {
    const near = found.total === 0;
    options.push({
      mark: <Icon of={FileSearch} />,
      label: near ? t("Try near spellings") : t("List all the hits in documents"),
      aside: "",
      run: async () => openDialog(<HitsDialog text={text} near={near} />),
    });
  }

  function leave() {
    setTyped("");
    document.querySelector<HTMLElement>(".canvas")?.focus();
  }
  function choose(run: () => Promise<unknown>) {
    leave();
    run().catch(showError);
  }
  /** For an Enter that comes before the results do. */
  async function bestGuess() {
    const [first] = (await find(text, 1)).nodes;
    await (first ? goTo(first.id) : addOrAsk(text));
  }
  function onKeyDown(event: KeyboardEvent) {
    const move = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (move !== undefined) setActive((active + move) % (options.length || 1));
    else if (event.key === "Enter" && text) choose(options[active]?.run ?? bestGuess);
    else if (event.key === "Escape") leave();
    else return;
    event.preventDefault();
  }
  function onPaste(event: ClipboardEvent) {
    const pasted = event.clipboardData?.getData("text").trim() ?? "";
    if (!pasted.includes("\n")) return;
    event.preventDefault();
    choose(() => addOrAsk(pasted));
  }

  const open = focused && text !== "" && options.length > 0;
  return (
    <div class="search">
      <Icon of={SearchIcon} />
      <input
        id="search"
        role="combobox"
        autocomplete="off"
        spellcheck={false}
        aria-label={t("Search, or paste anything to add it")}
        placeholder={t("Search, or paste to add")}
        aria-expanded={open}
        aria-controls="found"
        aria-activedescendant={open ? `found-${active}` : undefined}
        value={typed}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setActive(0);
        }}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <kbd>/</kbd>
      {open && (
        <div id="found" class="menu" role="listbox">
          {(error || found?.total === 0) && <small>{error ?? t("Nothing in the project matches.")}</small>}
          {hasDocuments && <small class="searched">{found.message}</small>}
          {options.map(({ mark, label, aside, run }, index) => (
            <button
              key={index}
              id={`found-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => choose(run)}
            >
              {mark}
              <span class="grow clip">{label}</span>
              <small>{aside}</small>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
