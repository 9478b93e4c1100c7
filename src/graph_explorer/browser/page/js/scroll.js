// Scrolling the page, or a pane of it, one screen at a time.

const pageScroller = () => document.scrollingElement ?? document.documentElement;
const rangeOf = (element) => element.scrollHeight - element.clientHeight;

function scrolls(element) {
  if (element === pageScroller() || element === document.documentElement || rangeOf(element) < 2) return false;
  const overflowOf = (each) => getComputedStyle(each).overflowY;
  if (element === document.body && overflowOf(document.documentElement) === "visible") return false;
  return /auto|scroll/.test(overflowOf(element)) && !element.matches("textarea, select") && isShown(element);
}

const scrollerAround = (element) => [...ancestry(element)].find(scrolls) ?? pageScroller();

function largestPane(top) {
  const area = (element) => element.clientWidth * element.clientHeight;
  return select("*", top).filter(scrolls).sort((a, b) => area(b) - area(a))[0];
}

// The page, unless a pane scrolls in its place.
function mainScroller() {
  const [page, pane] = [pageScroller(), largestPane(document)];
  if (!pane || rangeOf(page) > Math.min(rangeOf(pane), innerHeight)) return page;
  return rangeOf(page) < 2 || pane.clientWidth * pane.clientHeight > (innerWidth * innerHeight) / 5 ? pane : page;
}

function viewOf(scroller) {
  if (scroller === pageScroller()) return { top: 0, bottom: innerHeight, height: innerHeight };
  const top = scroller.getBoundingClientRect().top + scroller.clientTop;
  return { top, bottom: top + scroller.clientHeight, height: scroller.clientHeight };
}

const ledgers = new WeakMap(); // scroller -> Ledger, so that a second step continues the first
let scrolling = null;

function beginScroll(pane, itemSelectors, known) {
  look(); // from here on, changes are counted
  const items = itemSelectors.filter(isValidSelector);
  const firstItem = items.flatMap((selector) => select(selector).slice(0, 1))[0];
  let scroller;
  if (pane) {
    const named = select(pane).find(isShown) ?? select(pane)[0];
    scroller = scrolls(named) ? named : (largestPane(named) ?? scrollerAround(named));
  } else {
    const around = firstItem && scrollerAround(parentOf(firstItem));
    scroller = around && around !== pageScroller() ? around : mainScroller();
  }
  if (scroller !== pageScroller()) scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (!ledgers.has(scroller)) ledgers.set(scroller, new Ledger());
  const moved = scrolling?.scroller === scroller ? scrolling.moved : 0;
  const held = known.filter(({ item, key }) => isValidSelector(item) && (!key || isValidSelector(key)));
  scrolling = { scroller, items, moved, known: held.map((each) => ({ ...each, values: new Set(each.values) })) };
  return { ...noteRows(), at_top: Math.abs(scroller.scrollTop) < 2 && !isReversed(scroller) };
}

const isReversed = (scroller) => getComputedStyle(scroller).flexDirection === "column-reverse";

// Returns whether it moved. A step is shorter than the rows that are there, so that the next rows overlap them.
async function scrollOnce(direction) {
  const { scroller } = scrolling;
  const lists = [...ledgers.get(scroller).all()].map((ledger) => ledger.rows.filter((row) => row.element));
  const rows = lists.sort((a, b) => b.length - a.length)[0];
  const span = rows.length > 2 ? rows.at(-1).place + rows.at(-1).height - rows[0].place : Infinity;
  const distance = Math.max(40, 0.8 * Math.min(viewOf(scroller).height, span));
  const from = scroller.scrollTop;
  scroller.scrollBy({ top: direction * distance, behavior: "instant" });
  const moved = scroller.scrollTop - from;
  scrolling.moved += moved;
  scrolling.direction = direction;
  scrolling.heightAtTop = direction < 0 && scroller.scrollTop === 0 ? scroller.scrollHeight : null;
  if (Math.abs(moved) < 1) {
    const target = scroller === pageScroller() ? document : scroller;
    target.dispatchEvent(new Event("scroll", { bubbles: target === document }));
    target.dispatchEvent(new WheelEvent("wheel", { deltaY: direction * distance, bubbles: true }));
  }
  await nextFrame();
  await nextFrame();
  return Math.abs(moved) >= 1;
}

// A list that adds history above without keeping the reader's place would have its new rows skipped.
async function keepPlace() {
  const { scroller, heightAtTop } = scrolling;
  if (!heightAtTop || scroller.scrollHeight <= heightAtTop) return false;
  await nextFrame();
  await nextFrame();
  if (scroller.scrollTop !== 0) return false;
  scroller.scrollTo({ top: scroller.scrollHeight - heightAtTop, behavior: "instant" });
  await nextFrame();
  await nextFrame();
  return true;
}

function noteRows() {
  const { scroller, items, known } = scrolling;
  if (!scroller.isConnected) return { lost: true };
  const unchanged = scrolling.changes === countChanges() && scrolling.noted.height === scroller.scrollHeight;
  if (unchanged) return scrolling.noted;
  scrolling.changes = countChanges();
  const ledger = ledgers.get(scroller);
  const view = { ...viewOf(scroller), direction: scrolling.direction ?? 1 };
  ledger.update(scroller === pageScroller() ? document.body : scroller, scrolling.moved, view, items);
  scrolling.moved = 0;
  const rows = Math.max(...[...ledger.all()].map((each) => each.rows.length));
  const liveItems = Math.max(0, ...items.map((selector) => select(selector).length));
  scrolling.noted = {
    rows,
    items: items.length ? liveItems + ledger.droppedItems() : null,
    height: scroller.scrollHeight,
    known: known.some(showsKnownRecord),
  };
  return scrolling.noted;
}

// One known record may be a pinned post; the last one in the direction of travel shows that old ground is reached.
// With no key, a new "ok" looks like an old one, so it takes several in a row.
function showsKnownRecord({ item, key, attr, values, direction }) {
  const needed = key || attr ? 1 : 5;
  const furthest = direction > 0 ? select(item).slice(-needed) : select(item).slice(0, needed);
  const isKnown = (holder) =>
    holder && values.has(collapse((attr ? holder.getAttribute(attr) : holder.textContent) ?? ""));
  return furthest.length > 0 && furthest.every((record) => isKnown(key ? select(key, record)[0] : record));
}
