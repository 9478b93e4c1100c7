// What the browser does for a page apart from timers and requests. docs/capture.md lists the sources.

const work = new Set(); // what must come to an end, and is waited for until it does
const listening = new Set(); // what may bring something at any time, or never

function begin(pending, name) {
  const item = { name, at: clock() };
  pending.add(item);
  return () => void (steps += pending.delete(item));
}

const iterators = new WeakSet();
const untilSettled = (pending, name) => (native) => {
  const result = native();
  if (result instanceof NativePromise) return after(result, begin(pending, name));
  const iterator = result?.next && result[Symbol.asyncIterator] && getPrototypeOf(result);
  if (iterator && !iterators.has(iterator)) iterators.add(iterator), wrap(iterator, "next", untilSettled(pending, name));
  return result;
};

const untilEvent = (name, events) => (native, _, self) => {
  const result = native();
  const end = begin(work, name);
  for (const event of events.split(" ")) listen(result ?? self, event, end);
  return result;
};

const untilCalledBack = (pending, name) => (native, args) => {
  if (!args.some((each) => typeof each === "function")) return native();
  const end = begin(pending, name);
  for (const [index, each] of args.entries()) {
    if (typeof each === "function") args[index] = (...values) => (end(), each(...values));
  }
  try {
    const result = native();
    return result instanceof NativePromise ? after(result, end) : result;
  } catch (error) {
    throw (end(), error);
  }
};

// Every method that returns a promise, but for those that wait for a person, a device or another script.
const PROMISES = {
  "Cache API": { CacheStorage: "*", Cache: "*" },
  "Cookie Store": { CookieStore: "*" },
  IndexedDB: { IDBFactory: "databases" },
  "File System API": {
    FileSystemHandle: "isSameEntry queryPermission remove",
    FileSystemDirectoryHandle: "*",
    FileSystemFileHandle: "*",
    FileSystemWritableFileStream: "*",
    WritableStream: "close",
  },
  "File API": { Blob: "arrayBuffer text bytes" },
  "Storage API": {
    StorageManager: "estimate persisted getDirectory",
    StorageBucketManager: "*",
    StorageBucket: "estimate getDirectory persisted",
    Document: "hasStorageAccess",
    LockManager: "query",
  },
  "Web Crypto": { SubtleCrypto: "*" },
  "Service Worker": { ServiceWorkerContainer: "getRegistration getRegistrations" },
  CSS: { CSSStyleSheet: "replace", FontFace: "load", FontFaceSet: "load" },
  Worklet: { Worklet: "addModule" },
  Canvas: { OffscreenCanvas: "convertToBlob" },
  "Web Audio": { BaseAudioContext: "decodeAudioData", OfflineAudioContext: "startRendering" },
  WebCodecs: { AudioDecoder: "flush", VideoDecoder: "flush", ImageDecoder: "decode" },
  WebGPU: { GPU: "requestAdapter", GPUAdapter: "requestDevice", GPUBuffer: "mapAsync" },
};
for (const [name, interfaces] of Object.entries(PROMISES)) {
  for (const [owner, methods] of Object.entries(interfaces)) wrap(owner, methods, untilSettled(work, name));
}
wrap(WebAssembly, "compile compileStreaming instantiate instantiateStreaming", untilSettled(work, "WebAssembly"));
wrap(window, "createImageBitmap", untilSettled(work, "Canvas"));
wrap("HTMLCanvasElement", "toBlob", untilCalledBack(work, "Canvas"));
wrap(window, "webkitRequestFileSystem", untilCalledBack(work, "File System API"));
wrap("Document", "startViewTransition", untilCalledBack(work, "View Transitions"));
wrap("IDBFactory", "open deleteDatabase", untilEvent("IndexedDB", "success error"));
wrap("IDBDatabase", "transaction", untilEvent("IndexedDB", "complete abort"));
wrap("FileReader", "readAsText readAsDataURL readAsArrayBuffer readAsBinaryString", untilEvent("File API", "loadend"));

// A service worker is work until it is active. `ready` alone is not, since it never settles where there is none.
function followInstallation(registration) {
  const worker = registration?.installing ?? (registration?.active ? null : registration?.waiting);
  const starting = worker ?? (registration?.active?.state === "activating" ? registration.active : null);
  if (!starting) return;
  const end = begin(work, "Service Worker");
  listen(starting, "statechange", () => {
    const waitsForOlder = starting.state === "installed" && registration.active;
    if (waitsForOlder || ["activated", "redundant"].includes(starting.state)) end();
  });
}
wrap("ServiceWorkerContainer", "register", (native) =>
  after(untilSettled(work, "Service Worker")(native), followInstallation),
);
wrap("ServiceWorkerContainer", "ready", (native, _, container) => {
  const ready = native();
  apply(nativeThen, container.getRegistration(), [followInstallation, () => {}]);
  return ready;
});

// A navigation is work until its request shows. No event says that it ended in a download or with no content.
const NAVIGATION_MS = 2000;
listen(window.navigation ?? window, "navigate", ({ destination }) => {
  if (!destination?.sameDocument) nativeTimeout(begin(work, "Navigation"), NAVIGATION_MS);
});

// These usually answer at once, but may wait for a stream, a person or another tab.
const MAY_NEVER_SETTLE = {
  Response: "json text blob arrayBuffer bytes formData",
  ReadableStream: "pipeTo values",
  ReadableStreamDefaultReader: "read",
  ReadableStreamBYOBReader: "read",
  HTMLImageElement: "decode",
  HTMLMediaElement: "play",
  Permissions: "query",
  MediaDevices: "enumerateDevices",
  MediaCapabilities: "decodingInfo",
  NavigatorUAData: "getHighEntropyValues",
  PushManager: "getSubscription permissionState",
  RTCPeerConnection: "createOffer createAnswer setLocalDescription setRemoteDescription",
};
for (const [owner, methods] of Object.entries(MAY_NEVER_SETTLE)) wrap(owner, methods, untilSettled(listening));
wrap("LockManager", "request", untilCalledBack(listening));
wrap("Geolocation", "getCurrentPosition watchPosition", untilCalledBack(listening));
wrap(Atomics, "waitAsync", (native) => {
  const result = native();
  return result.async ? { async: true, value: after(result.value, begin(listening)) } : result;
});

// Whoever is at the other end of these may answer at any time.
const CHANNELS = {
  SharedWorker: "port",
  ServiceWorker: "postMessage",
  BroadcastChannel: "postMessage",
  RTCPeerConnection: "createDataChannel",
  WebTransport: "ready",
  WebSocketStream: "opened",
  AudioScheduledSourceNode: "stop",
  SpeechSynthesis: "speak",
};
for (const [owner, names] of Object.entries(CHANNELS)) wrap(owner, names, (native) => (listening.add(owner), native()));

// The name of each kind of work, with the seconds since the latest of that kind began.
function pendingWork() {
  const latest = new Map();
  for (const { name, at } of work) latest.set(name, (clock() - at) / 1000);
  return [...latest];
}
