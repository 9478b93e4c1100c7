// A screenshot is stitched from screens, scrolled through as a reader would. That draws lazy images, virtual
// lists and panes, and takes the same memory at any height.

let shooting = null;

function restyle(element, properties) {
  if (!shooting.styles.has(element)) shooting.styles.set(element, element.getAttribute("style"));
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value, "important");
}

function pageWidth() {
  const clips = (element) => element && /hidden|clip/.test(getComputedStyle(element).overflowX);
  return clips(document.documentElement) || clips(document.body) ? innerWidth : pageScroller().scrollWidth;
}

// False when the selector matches nothing that is shown.
async function beginShots(selector) {
  const target = selector ? select(selector).find(isVisibleBox) : null;
  if (selector && !target) return false;
  const scroller = target ? scrollerAround(target) : mainScroller();
  const positions = [scroller, pageScroller()].map((each) => [each, each.scrollTop]);
  shooting = { scroller, target, positions, styles: new Map() };
  restyle(scroller, { "scroll-snap-type": "none" });
  if (scroller !== pageScroller()) {
    pageScroller().scrollTo({ top: 0, behavior: "instant" });
    if (target || viewOf(scroller).top > innerHeight / 2) scroller.scrollIntoView({ behavior: "instant" });
    const { top, bottom } = viewOf(scroller);
    if (bottom > innerHeight + 1) restyle(scroller, { "max-height": `${innerHeight - top}px`, "min-height": "0" });
  }
  await Promise.race([document.fonts.ready, pause(3000)]);
  return true;
}

// A column-reverse pane counts its position from the bottom.
const originOf = (scroller) => (isReversed(scroller) ? -rangeOf(scroller) : 0);

async function scrollToShot(y) {
  shooting.scroller.scrollTo({ top: originOf(shooting.scroller) + y, behavior: "instant" });
  await nextFrame();
  await nextFrame();
}

// Where things are, in pixels of the viewport; `position`, `from` and `to` are in pixels of the scrolled content.
function shotGeometry() {
  const { scroller, target } = shooting;
  const view = viewOf(scroller);
  const position = scroller.scrollTop - originOf(scroller);
  const isPage = scroller === pageScroller();
  const box = (target ?? scroller).getBoundingClientRect();
  const [left, right] = isPage && !target ? [0, innerWidth] : [Math.max(0, box.left), Math.min(innerWidth, box.right)];
  const inContent = (y) => position + y - view.top;
  const [from, to] = target && target !== scroller ? [box.top, box.bottom].map(inContent) : [0, scroller.scrollHeight];
  const screen = { width: innerWidth, screen_height: innerHeight, pieces: look().pieces };
  return { ...view, ...screen, position, left, right, from: Math.max(0, from), to };
}

async function prepareShot(isFirst) {
  const images = select("img").filter((image) => !image.complete && isInViewport(image) && isShown(image));
  await Promise.race([Promise.allSettled(images.map((image) => image.decode())), pause(5000)]);
  for (const animation of document.getAnimations()) {
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate) animation.finish();
  }
  const { position, height, to } = shotGeometry();
  showFloatingOnce(isFirst, position + height >= to - 1);
  await nextFrame();
  return shotGeometry();
}

// What floats over the top of the screen is drawn on the first one, what floats at the bottom on the last.
function showFloatingOnce(isFirst, isLast) {
  const { scroller, target } = shooting;
  const needed = new Set(ancestry(target ?? scroller));
  for (const element of select("*")) {
    const { position, zIndex } = getComputedStyle(element);
    if (needed.has(element) || (position !== "sticky" && position !== "fixed")) continue;
    if (position === "sticky") restyle(element, { position: "relative", inset: "auto" });
    else if (!(zIndex < 0)) {
      const belongsAtEnd = element.getBoundingClientRect().top > innerHeight / 2;
      const isWanted = (belongsAtEnd ? isLast : isFirst) && (!target || target.contains(element));
      restyle(element, { "clip-path": isWanted ? "none" : "inset(100%)", transition: "none" });
    }
  }
}

function endShots() {
  for (const [element, style] of shooting.styles) {
    element.style.cssText = style ?? "";
    if (element.getAttribute("style") === "" && style === null) element.removeAttribute("style");
  }
  for (const [scroller, top] of shooting.positions) scroller.scrollTo({ top, behavior: "instant" });
}
