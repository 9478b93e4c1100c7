// The probe is the only script that runs among the page's own. It notes what the page has started and not finished.
// It adds no global, and answers through events whose name, `channel`, the page cannot know.

const MAX_POP_UPS = 3;
const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const { stringify } = JSON;
const { addEventListener } = EventTarget.prototype;
const [Reply, NativePromise, nativeThen] = [CustomEvent, Promise, Promise.prototype.then];
const nativeTimeout = setTimeout.bind(window);
const clock = performance.now.bind(performance);
let [steps, frames, popUps] = [0, 0, 0]; // what scripts did since the last question

const listen = (target, ...options) => apply(addEventListener, target, options);
// The page gets a promise that ends as the browser's did, so a failure that it ignores is still reported to it.
const after = (promise, ended) =>
  apply(nativeThen, promise, [(value) => (ended(value), value), (error) => (ended(), NativePromise.reject(error))]);

// Replaces methods or getters of an interface. `names` are separated by spaces, and "*" means every method.
function wrap(owner, names, call) {
  const holder = typeof owner === "string" ? window[owner]?.prototype : owner;
  for (const name of !holder ? [] : names === "*" ? ownKeys(holder) : names.split(" ")) {
    const found = getOwnPropertyDescriptor(holder, name);
    const part = found?.get && names !== "*" ? "get" : "value";
    if (name === "constructor" || typeof found?.[part] !== "function") continue;
    const trap = (native, self, args) => call(() => apply(native, self, args), args, self);
    defineProperty(holder, name, { [part]: new Proxy(found[part], { apply: trap }) });
  }
}

wrap(window, "open", (native, args) => {
  const staysHere = ["_self", "_top", "_parent"].includes(args[1]);
  return staysHere || ++popUps <= MAX_POP_UPS ? native() : null;
});

// On `performance`, because document.open() drops the listeners of the window and the document.
listen(performance, `${channel}-forget`, () => habits.clear());
listen(performance, `${channel}-ask`, () => {
  const rows = (lists) => `[${lists.map((list) => `[${list.map((each) => stringify(each))}]`)}]`; // pages alter toJSON
  const counts = `"listening":${listening.size},"steps":${steps},"frames":${frames}`;
  const addresses = `"unawaited":${rows(unawaitedRequests())},"awaited":${rows(awaitedFiles())}`;
  const detail = `{"timers":${rows(pendingTimers())},"work":${rows(pendingWork())},${counts},${addresses}}`;
  steps = frames = 0;
  performance.dispatchEvent(new Reply(`${channel}-answer`, { detail }));
});
