// A request can change the page only if a script waits for its answer, through a promise or a listener.

const MOST_WATCHED = 200;
const LOAD_EVENTS = "load loadend loadedmetadata loadeddata canplay canplaythrough progress readystatechange".split(" ");
const requests = new Map(); // by address
const requestOf = new WeakMap(); // by answer
const listenedTo = new WeakSet();
const loaders = new Set(); // the latest images, links, tracks and media whose loading a script listens to

function watchRequest(resource) {
  const url = URL.parse?.(resource?.url ?? resource, document.baseURI)?.href;
  if (url && !requests.has(url) && requests.size < MOST_WATCHED) requests.set(url, { unanswered: 0, senders: [] });
  return requests.get(url);
}

function watchFetch(resource, promise) {
  const request = watchRequest(resource);
  if (!request || request.isRead) return promise;
  request.unanswered += 1;
  const answered = after(promise, (answer) => (request.unanswered--, answer && requestOf.set(answer, request)));
  return watchPromise(answered, () => (request.isAwaited = true));
}
wrap("Response", "body clone json text blob arrayBuffer bytes formData", (native, _, answer) => {
  if (requestOf.has(answer)) requestOf.get(answer).isRead = true;
  return native();
});

function watchXhr(address, sender) {
  const request = watchRequest(address);
  if (request?.senders.length < MOST_WATCHED) request.senders.push(sender);
}

// `await` reads the constructor, as the browser's `then` does. A handler for failure alone does not count.
function watchPromise(promise, awaited) {
  let isCatching = false;
  function then(onAnswer, onFailure) {
    isCatching = typeof onAnswer !== "function";
    try {
      const next = apply(NativePromise.prototype.then, this, [onAnswer, onFailure]);
      return isCatching ? watchPromise(next, awaited) : next;
    } finally {
      isCatching = false;
    }
  }
  const get = () => (isCatching || awaited(), NativePromise);
  const set = (value) => defineProperty(promise, "constructor", { value, writable: true });
  defineProperty(promise, "constructor", { get, set, configurable: true });
  defineProperty(promise, "then", { value: then, writable: true, configurable: true });
  return promise;
}

function noteLoadListener(target) {
  if (!target) return;
  listenedTo.add(target);
  if (!["img", "link", "track", "audio", "video"].includes(target.localName)) return;
  if (loaders.add(target).size > MOST_WATCHED) loaders.delete(loaders.values().next().value);
}
wrap("EventTarget", "addEventListener", (native, [event], target) => {
  const result = native();
  if (LOAD_EVENTS.includes(event)) noteLoadListener(target);
  return result;
});
for (const name of LOAD_EVENTS.map((event) => `on${event}`)) {
  const { set } = getOwnPropertyDescriptor(HTMLElement.prototype, name) ?? {};
  const noting = (native, self, args) => (apply(native, self, args), noteLoadListener(self));
  if (set) defineProperty(HTMLElement.prototype, name, { set: new Proxy(set, { apply: noting }) });
}

// A request whose body nobody reads stays open in the browser after its answer has come.
const isWanted = ({ isRead, isAwaited, unanswered, senders }) =>
  isRead ||
  (isAwaited && unanswered) ||
  senders.some((each) => listenedTo.has(each) || LOAD_EVENTS.some((event) => each[`on${event}`]));
const unawaitedRequests = () => [...requests].filter(([, each]) => !isWanted(each)).map(([url]) => [url]);

function awaitedFiles() {
  const elements = [...loaders, ...document.querySelectorAll(":is(img, link, track)[onload]")];
  const loading = elements.filter((each) => !each.complete && !(each.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA));
  return loading.map((each) => [each.currentSrc || each.src || each.href]).filter(([url]) => url?.startsWith("http"));
}
