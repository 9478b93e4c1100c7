// Fills the storage of this document's origin from what read_storage.js, or Playwright, saved.
async (text) => {
  const saved = JSON.parse(text);
  for (const { name, value } of saved.localStorage ?? []) localStorage.setItem(name, value);
  for (const { name, value } of saved.sessionStorage ?? []) sessionStorage.setItem(name, value);

  const TYPED = {
    i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array,
    ui32: Uint32Array, f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
  };
  const CONSTANTS = { null: null, NaN: NaN, Infinity: Infinity, "-Infinity": -Infinity, "-0": -0 };
  const buffer = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer;

  async function decodeContainer([tag, ...encoded], seen) {
    const container = { a: [], o: {}, s: new Set(), m: new Map() }[tag];
    seen.push(container);
    const members = [];
    for (const each of encoded) members.push(await decode(each, seen));
    for (let at = 0; at < members.length; at++) {
      if (tag === "a") container.push(members[at]);
      else if (tag === "s") container.add(members[at]);
      else if (tag === "m") container.set(members[at], members[++at]);
      else container[members[at]] = members[++at];
    }
    return container;
  }

  async function decode(value, seen) {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return decodeContainer(value, seen);
    // Older releases of Playwright wrote containers as objects.
    if ("a" in value) return decodeContainer(["a", ...value.a], seen);
    if ("o" in value) return decodeContainer(["o", ...value.o.flatMap(({ k, v }) => [k, v])], seen);
    if ("ref" in value) return seen[value.ref - 1];
    if ("v" in value) return CONSTANTS[value.v];
    if ("d" in value) return new Date(value.d ?? NaN);
    if ("bi" in value) return BigInt(value.bi);
    if ("r" in value) return new RegExp(value.r.p, value.r.f);
    if ("e" in value) return Object.assign(new Error(value.e.m), { name: value.e.n, stack: value.e.s });
    if ("ab" in value) return buffer(value.ab.b);
    if ("ta" in value) return new TYPED[value.ta.k](buffer(value.ta.b));
    if ("view" in value) return new (value.view.kind === "Float16Array" ? Float16Array : DataView)(buffer(value.view.b));
    if ("blob" in value) {
      const { b, name, ...options } = value.blob;
      return name === undefined ? new Blob([buffer(b)], options) : new File([buffer(b)], name, options);
    }
    if ("cryptoKey" in value) {
      const { jwk, algorithm, usages } = value.cryptoKey;
      return crypto.subtle.importKey("jwk", jwk, await decode(algorithm, []), true, usages);
    }
    return undefined;
  }
  const field = (record, name) => (name in record ? record[name] : decode(record[`${name}Encoded`], []));

  for (const { name, version, stores } of saved.indexedDB ?? []) {
    // Decoded first: a transaction ends as soon as anything else is awaited.
    const rows = new Map();
    for (const store of stores) {
      rows.set(store, []);
      for (const record of store.records) rows.get(store).push([await field(record, "value"), await field(record, "key")]);
    }
    await new Promise((resolve, reject) => {
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const store of stores) {
          const options = { autoIncrement: store.autoIncrement, keyPath: store.keyPathArray ?? store.keyPath };
          const made = opening.result.createObjectStore(store.name, options);
          for (const { name, keyPath, keyPathArray, unique, multiEntry } of store.indexes ?? []) {
            made.createIndex(name, keyPathArray ?? keyPath, { unique, multiEntry });
          }
          for (const [value, key] of rows.get(store)) made.put(value, key);
        }
      };
      opening.onsuccess = () => resolve(opening.result.close());
      opening.onerror = () => reject(opening.error);
    });
  }
}
