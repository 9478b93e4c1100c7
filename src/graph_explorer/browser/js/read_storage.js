// Reads the storage of this document's origin, in the shape of Playwright's storage state, as JSON text.
// `budget` is the most characters of IndexedDB to read; with 0, or past it, `indexedDB` is left out.
async ({ budget }) => {
  class TooLarge extends Error {}
  let spent = 0;
  const spend = (size) => {
    if ((spent += size) > budget) throw new TooLarge();
  };
  const done = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const base64 = (buffer, offset = 0, length = buffer.byteLength) => {
    spend(length * 1.34);
    const bytes = new Uint8Array(buffer, offset, length);
    let text = "";
    for (let at = 0; at < length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
    return btoa(text);
  };
  const TYPED = {
    Int8Array: "i8", Uint8Array: "ui8", Uint8ClampedArray: "ui8c", Int16Array: "i16", Uint16Array: "ui16",
    Int32Array: "i32", Uint32Array: "ui32", Float32Array: "f32", Float64Array: "f64", BigInt64Array: "bi64",
    BigUint64Array: "bui64",
  };

  // Playwright's encoding, plus `blob`, `view` and `cryptoKey`, which it lacks.
  async function encode(value, seen) {
    spend(typeof value === "string" ? value.length : 8);
    if (value === undefined || value === null) return { v: String(value) };
    if (typeof value === "bigint") return { bi: String(value) };
    if (Object.is(value, -0)) return { v: "-0" };
    if (typeof value === "number" && !Number.isFinite(value)) return { v: String(value) };
    if (typeof value !== "object") return value;
    if (seen.has(value)) return { ref: seen.get(value) };
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind === "Date") return { d: value.toJSON() };
    if (kind === "RegExp") return { r: { p: value.source, f: value.flags } };
    if (kind === "Error") return { e: { n: value.name, m: value.message, s: value.stack } };
    if (kind === "ArrayBuffer") return { ab: { b: base64(value) } };
    if (ArrayBuffer.isView(value)) {
      const b = base64(value.buffer, value.byteOffset, value.byteLength);
      return kind in TYPED ? { ta: { b, k: TYPED[kind] } } : { view: { b, kind } };
    }
    if (kind === "Blob" || kind === "File") {
      if (spent + value.size > budget) throw new TooLarge();
      const { type, name, lastModified } = value;
      return { blob: { b: base64(await value.arrayBuffer()), type, name, lastModified } };
    }
    if (kind === "CryptoKey") {
      if (!value.extractable) return { v: "undefined" };
      const algorithm = await encode(value.algorithm, new Map());
      return { cryptoKey: { jwk: await crypto.subtle.exportKey("jwk", value), algorithm, usages: value.usages } };
    }
    seen.set(value, seen.size + 1);
    const [tag, members] =
      kind === "Array" ? ["a", value]
      : kind === "Set" ? ["s", value]
      : kind === "Map" ? ["m", [...value].flat()]
      : ["o", Object.entries(value).flat()];
    const encoded = [tag];
    for (const member of members) encoded.push(await encode(member, seen));
    return encoded;
  }

  const isJson = (encoded) =>
    typeof encoded !== "object" || (["a", "o"].includes(encoded[0]) && encoded.every(isJson)) || encoded.v === "null";
  async function field(name, value) {
    const encoded = await encode(value, new Map());
    return isJson(encoded) ? { [name]: value } : { [`${name}Encoded`]: encoded };
  }
  const keyPathOf = ({ keyPath }) =>
    Array.isArray(keyPath) ? { keyPathArray: keyPath } : keyPath === null ? {} : { keyPath };

  async function readStore(database, name) {
    const open = () => database.transaction(name).objectStore(name);
    const store = open();
    const indexes = [...store.indexNames].map((each) => store.index(each)).map((index) => (
      { name: index.name, ...keyPathOf(index), multiEntry: index.multiEntry, unique: index.unique }
    ));
    const records = [];
    for (let after = null; ; ) {
      const batch = open();
      const [keys, values] = await Promise.all([done(batch.getAllKeys(after, 200)), done(batch.getAll(after, 200))]);
      for (const [at, key] of keys.entries()) {
        records.push({ ...(store.keyPath === null && (await field("key", key))), ...(await field("value", values[at])) });
      }
      if (keys.length < 200) return { name, autoIncrement: store.autoIncrement, ...keyPathOf(store), indexes, records };
      after = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  }

  async function readDatabase(name) {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => opening.transaction.abort(); // it has just been deleted, and must stay so
    const database = await done(opening);
    database.onversionchange = () => database.close(); // never hold up the page
    try {
      const stores = [];
      for (const store of database.objectStoreNames) stores.push(await readStore(database, store));
      return { name, version: database.version, stores };
    } finally {
      database.close();
    }
  }

  const itemsOf = (storage) =>
    Array.from({ length: storage.length }, (_, at) => storage.key(at)).sort().map((name) => (
      { name, value: storage.getItem(name) }
    ));
  const found = { origin: location.origin };
  if (budget) {
    try {
      const databases = [];
      for (const { name } of await indexedDB.databases()) databases.push(await readDatabase(name));
      found.indexedDB = databases;
    } catch (error) {
      found.tooLarge = error instanceof TooLarge;
    }
  }
  found.localStorage = itemsOf(localStorage);
  found.sessionStorage = itemsOf(sessionStorage);
  // Old libraries give arrays a toJSON of their own, which would turn ours into strings.
  return JSON.stringify(found, function (key, value) {
    return Array.isArray(this[key]) ? this[key] : value;
  });
}
