// A request can change the page only if a script waits for its answer. Each way of waiting shows on the promise.

const MOST_FETCHES = 200;
const isAwaited = new Map(); // by address

function watchFetch(resource, promise) {
  const url = URL.parse?.(resource?.url ?? resource, document.baseURI)?.href;
  if (!url || isAwaited.get(url) || isAwaited.size >= MOST_FETCHES) return promise;
  isAwaited.set(url, false);
  return watchPromise(promise, () => isAwaited.set(url, true));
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

const unawaitedFetches = () => [...isAwaited].filter(([, awaited]) => !awaited).map(([url]) => [url]);
