// The timers that are set, and what each did when it fired before.

const SAME_TASK_MS = 30;
const { toString } = Function.prototype;
const timers = new Map();
const habits = new Map(); // by callback and delay, since the last click or scroll
const askedBy = new WeakMap(); // the habit behind each answer
const addresses = new WeakMap(); // of each XMLHttpRequest
let [lastHabit, lastEndedAt] = [null, 0];

const schedule = (repeats) => (native, args) => {
  const [callback, wanted] = args;
  const delay = Math.max(0, Number(wanted) || 0);
  const isFunction = typeof callback === "function";
  const source = isFunction ? apply(toString, callback, []) : String(callback);
  const key = delay + source.slice(0, 200);
  const before = habits.get(key);
  const timer = {
    key,
    due: clock() + delay,
    delay,
    repeats,
    ends: repeats, // libraries use an interval as a timeout, so its first turn counts as one
    followsAnswer: !repeats && before?.answers !== before?.answersWhenFired,
    unobserved: !isFunction,
  };
  function run(...values) {
    const habit = habits.get(key) ?? { fired: 0, url: "", answers: 0, matters: false };
    if (habits.size < 10000) habits.set(key, habit);
    [habit.fired, habit.answersWhenFired, lastHabit, lastEndedAt] = [habit.fired + 1, habit.answers, habit, Infinity];
    if (repeats) [timer.due, timer.ends] = [clock() + delay, source.includes("clearInterval")];
    else steps += timers.delete(id);
    try {
      return apply(callback, this, values);
    } finally {
      lastEndedAt = clock();
    }
  }
  if (isFunction) args[0] = run;
  const id = native();
  timers.set(id, timer);
  return id;
};
const expect = (delay) => delay > 0 && timers.set({}, { due: clock() + delay, delay, unobserved: true });
const step = (native) => (steps++, native());

wrap(window, "setTimeout", schedule(false));
wrap(window, "setInterval", schedule(true));
wrap(window, "clearTimeout clearInterval", (native, args) => (timers.delete(Number(args[0])), native()));
wrap(window, "requestAnimationFrame", (native) => (frames++, native()));
wrap("HTMLVideoElement", "requestVideoFrameCallback", (native) => (frames++, native()));
wrap(window, "requestIdleCallback", step);
wrap("MessagePort", "postMessage", step); // how React spreads out a long render
wrap("Scheduler", "postTask yield", (native, args) => (expect(Number(args[1]?.delay)), step(native)));
wrap("History", "back forward go", (native) => (expect(500), native()));
wrap("HTMLFormElement", "submit", step); // its navigation begins in a later task
for (const event of ["message", "submit", "scroll"]) listen(window, event, () => steps++, true);

// A timeout that guards a request is no reason to wait. One that a script listens to is.
const timeouts = new WeakMap();
const noteListener = (signal) => expect(timeouts.get(signal) - clock());
wrap(AbortSignal, "timeout", (native, args) => {
  const signal = native();
  timeouts.set(signal, clock() + Number(args[0]));
  const noting = (method) => new Proxy(method, { apply: (...call) => (noteListener(signal), apply(...call)) });
  const handler = getOwnPropertyDescriptor(AbortSignal.prototype, "onabort");
  defineProperty(signal, "onabort", { ...handler, enumerable: false, set: noting(handler.set) });
  defineProperty(signal, "addEventListener", { value: noting(signal.addEventListener), writable: true });
  return signal;
});

// A timer that sends one request over and over, and never looks at the answer, only reports, as a beacon does.
function senderOf(url) {
  const address = lastHabit && clock() - lastEndedAt < SAME_TASK_MS && URL.parse?.(url?.url ?? url, document.baseURI);
  if (!address) return null;
  if ((lastHabit.path ??= address.pathname) !== address.pathname) lastHabit.matters = true;
  lastHabit.url = address.href;
  return lastHabit;
}
const noteAnswer = (habit, answer) => (habit.answers++, answer && askedBy.set(answer, habit));
const noteReading = (native, _, answer) => (askedBy.has(answer) && (askedBy.get(answer).matters = true), native());

wrap(window, "fetch", (native, args) => {
  const habit = senderOf(args[0]);
  return watchFetch(args[0], habit ? after(native(), (answer) => noteAnswer(habit, answer)) : native());
});
wrap("Navigator", "sendBeacon", (native, args) => {
  const habit = senderOf(args[0]);
  if (habit) habit.answers++;
  return native();
});
wrap("XMLHttpRequest", "open", (native, args, request) => (native(), void addresses.set(request, args[1])));
wrap("XMLHttpRequest", "send", (native, _, request) => {
  const habit = senderOf(addresses.get(request));
  watchXhr(addresses.get(request), request);
  if (habit) askedBy.set(request, habit), listen(request, "loadend", () => habit.answers++);
  return native();
});
wrap("Response", "ok status headers body clone json text blob arrayBuffer bytes", noteReading);
wrap("XMLHttpRequest", "status response responseText responseXML", noteReading);

function pendingTimers() {
  const [now, pending] = [clock(), []];
  for (const [id, timer] of timers) {
    if (timer.unobserved && timer.due < now) timers.delete(id);
    else if (pending.length < 200) {
      const { fired = 0, url = "", answers, matters } = habits.get(timer.key) ?? {};
      const ignoresAnswers = answers > 0 && !matters && !timer.followsAnswer;
      const dueIn = Math.max(0, timer.due - now) / 1000;
      pending.push([dueIn, timer.delay / 1000, !!timer.repeats, !!timer.ends, fired, url, ignoresAnswers]);
    }
  }
  return pending;
}
