// What the document shows at this moment, and what it has planned.

const LOOK_LASTS_MS = 500; // style sheets and animations change a page without a mutation
const IDLE_WAIT_MS = 300;
const SVG_ANIMATIONS = "animate, animateMotion, animateTransform";
const changes = new MutationObserver(() => forgetLook());
let changeCount = 0;
let lastLook = null;
let refreshSeenAt = null;

function forgetLook() {
  lastLook = null;
  changeCount += 1;
}

function countChanges() {
  if (changes.takeRecords().length) forgetLook();
  return changeCount;
}

// With `whenIdle`, the page first draws a frame and runs every task that it has queued, however busy the machine is.
async function pageState(channel, refreshHeader, whenIdle) {
  let [isBusy, hasStirred] = [false, false];
  const earlier = whenIdle && askProbe(channel);
  if (earlier && (earlier.steps || isScripted())) {
    const before = countChanges();
    isBusy = !(await becomesIdle());
    hasStirred = countChanges() !== before;
  }
  const shown = look();
  const animations = document.getAnimations().filter((each) => each.playState === "running");
  const reveals = animations.filter(isAboutToReveal);
  if (reveals.length) lastLook = null;
  const pending = askProbe(channel);
  if (pending) {
    pending.timers.push(...reveals.map(startAsTimer), ...animations.flatMap(endAsTimer), ...playingMedia());
    pending.timers.push(...[...document.querySelectorAll(SVG_ANIMATIONS)].flatMap(svgEndAsTimer));
    if (hasStirred || isBusy || pending.steps || pending.frames) pending.timers.push(asInterval(0));
    // A page that draws all the time may never be idle. One that only computes will finish.
    if (isBusy && pending.steps && !pending.frames) pending.work.push(["JavaScript", 0]);
  }
  const refresh = plannedRefresh(refreshHeader);
  return { ...shown, document: performance.timeOrigin, ready: document.readyState, pending, refresh };
}

const isScripted = () => Boolean(document.querySelector("script:not([type*=json]), [onload], [onerror]"));

function look() {
  countChanges();
  if (performance.now() - lastLook?.at > LOOK_LASTS_MS + lastLook?.appearance.pieces) lastLook = null;
  lastLook ??= { at: performance.now(), appearance: appearance() };
  return lastLook.appearance;
}

function becomesIdle() {
  return new Promise((resolve) => {
    setTimeout(resolve, IDLE_WAIT_MS, false);
    requestAnimationFrame(() => requestIdleCallback(() => resolve(true)));
  });
}

// What fades in, such as a banner, is hidden until its transition has begun, and then shows with no mutation.
const isAboutToReveal = (animation) =>
  animation.transitionProperty === "visibility" && animation.effect.getComputedTiming().progress === 0;

function startAsTimer({ effect }) {
  const { delay, localTime } = effect.getComputedTiming();
  return [Math.max(0, delay - localTime) / 1000, delay / 1000, false, false, 0];
}

// A script may be waiting for the end.
function endAsTimer({ effect }) {
  const { endTime, localTime } = effect?.getComputedTiming() ?? {};
  return asTimer((endTime - localTime) / 1000, endTime / 1000);
}

function svgEndAsTimer(element) {
  if (element.matches("[repeatCount=indefinite], [repeatDur=indefinite]")) return [];
  try {
    const duration = element.getSimpleDuration() * (Number(element.getAttribute("repeatCount")) || 1);
    return asTimer(element.getStartTime() + duration - element.getCurrentTime(), duration);
  } catch {
    return []; // it has ended, or has no end
  }
}

const asTimer = (dueIn, period) => (Number.isFinite(dueIn) ? [[Math.max(0, dueIn), period, false, false, 0]] : []);

function playingMedia() {
  const playing = [...document.querySelectorAll("audio, video")].filter((each) => !each.paused && !each.loop);
  return playing.map((each) => asInterval(each.duration - each.currentTime || 0)).filter(([dueIn]) => dueIn < 60);
}

const asInterval = (dueIn) => [dueIn, 0.016, true, false, 2];

function askProbe(channel) {
  let pending = null;
  const listen = (event) => (pending = JSON.parse(event.detail));
  performance.addEventListener(`${channel}-answer`, listen);
  performance.dispatchEvent(new Event(`${channel}-ask`));
  performance.removeEventListener(`${channel}-answer`, listen);
  return pending;
}

function forgetFiredTimers(channel) {
  performance.dispatchEvent(new Event(`${channel}-forget`));
}

// [seconds until it is due, whether it leads elsewhere]
function plannedRefresh(header) {
  const content = document.querySelector("meta[http-equiv=refresh i]")?.content ?? header;
  const [, delay, target] = content?.match(/^\s*(\d+)[\d.]*\s*[;,]?\s*(?:url\s*=\s*)?["']?([^"']*)/i) ?? [];
  if (delay === undefined) return null;
  const loadedAt = performance.getEntriesByType("navigation")[0]?.loadEventEnd || performance.now();
  refreshSeenAt ??= performance.now();
  const dueIn = Number(delay) + (Math.max(loadedAt, refreshSeenAt) - performance.now()) / 1000;
  const elsewhere = Boolean(target) && URL.parse(target, document.baseURI)?.href !== location.href;
  return dueIn < -2 ? null : [Math.max(0, dueIn), elsewhere];
}

function appearance() {
  const seen = { text: 0, prose: 0, headings: 0, pieces: 0, media: 0, exact: 0, shape: 0, slots: 0, content_slots: 0 };
  const found = { roots: [document], spinners: [], hints: 0, pictures: 0, bars: 0, banner: false };
  const stack = document.documentElement ? [[document.documentElement, false]] : [];
  while (stack.length) {
    const [node, inChrome] = stack.pop();
    if (node.nodeType === Node.TEXT_NODE) readText(node, inChrome, seen, found);
    if (node.nodeType !== Node.ELEMENT_NODE || NEVER_SHOWN.has(node.localName)) continue;
    if (!node.checkVisibility() && getComputedStyle(node).display !== "contents") continue;
    const name = nameOf(node);
    const chrome = inChrome || (isChrome(node, name) && !node.closest("main, article"));
    readElement(node, name, chrome, seen, found);
    const shadow = shadowOf(node);
    if (shadow) found.roots.push(shadow);
    for (const parent of shadow ? [node, shadow] : [node]) {
      for (let child = parent.lastChild; child; child = child.previousSibling) stack.push([child, chrome]);
    }
  }
  const everything = { subtree: true, childList: true, characterData: true, attributes: true };
  for (const root of found.roots) changes.observe(root, everything);
  const spinners = [...found.spinners, ...animatedSpinners(found.roots)];
  const mounts = [...document.querySelectorAll(MOUNT_POINT)].filter((mount) => mount.checkVisibility());
  const isEmptyMain = (mount) => mount.matches("main, [role=main]") && showsNothing(mount);
  return {
    ...seen,
    media: seen.media + (found.pictures >= 3 && !seen.text), // one or two may be a splash screen
    hints: found.hints,
    banner: found.banner,
    spinner: spinners.some(isInViewport) || (found.bars >= 3 && seen.prose < 200 && !seen.media),
    spinner_below: spinners.some((spinner) => !isInViewport(spinner)),
    empty_main: mounts.some(isEmptyMain),
    empty_mount: mounts.some(showsNothing),
    scripted: isScripted(),
    frames: listFrames(found.roots),
  };
}

function readText(node, inChrome, seen, found) {
  const text = collapse(node.data);
  const element = parentOf(node);
  if (!text || !isShown(element)) return;
  seen.text += text.length;
  seen.pieces += 1;
  seen.exact = hashOf(text, seen.exact);
  seen.shape = hashOf(text.replace(/\d+(?![\d.]*\s?%)/g, "0"), seen.shape); // the same while a clock ticks
  const sign = inChrome ? null : loadingText(text, element);
  if (sign === "sure" && element.checkVisibility({ opacityProperty: true })) {
    if (!isClipped(element, getComputedStyle(element))) found.spinners.push(element);
  } else if (sign) found.hints += 1;
  const isHeading = element.closest("h1, h2, h3, h4, h5, h6");
  if (!inChrome && !isHeading && (!sign || sign === "perhaps")) seen.prose += text.length;
  if (!inChrome && isHeading) seen.headings += 1;
  found.banner ||= BANNER_WORDS.test(text) && isInBanner(element);
}

function readElement(element, name, inChrome, seen, found) {
  if (element.localName === "iframe") {
    if (element.loading === "lazy") element.loading = "eager";
    const label = `${name} ${element.src} ${element.title}`;
    found.banner ||= (BANNER_NAME.test(label) || BANNER_WORDS.test(label)) && isInBanner(element);
  }
  if (inChrome) return;
  if (isSpinner(element, name)) found.spinners.push(element);
  else if (element.matches("progress, [role=progressbar]")) found.hints += 1;
  else if (element.matches(MEDIA)) {
    const { width, height } = element.getBoundingClientRect();
    if (element.matches("input, select, textarea, audio") || width * height > 20000) seen.media += 1;
    else if (element.localName === "img") found.pictures += 1;
  } else {
    const block = seen.prose < 200 ? blockKind(element) : null;
    if (block === "picture") found.pictures += 1;
    if (block === "bar" && isInViewport(element)) found.bars += 1;
    if (!isSlot(element, name)) return;
    seen.slots += 1;
    if (element.localName === "tbody" || CONTENT_NAME.test(name)) seen.content_slots += 1;
  }
}

const responseStatus = () => performance.getEntriesByType("navigation")[0]?.responseStatus || null;
