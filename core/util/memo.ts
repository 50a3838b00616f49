import { LRUCache } from "lru-cache";

/** An LRU cache, a Map or a WeakMap. */
export interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: NoInfer<Value>): unknown;
}

export function remembered<Key, Value extends {}>(
  cache: Cache<Key, Value>,
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = make();
  cache.set(key, value);
  return value;
}

/** For a function of an object that is not changed afterwards. */
export function perObject<Key extends object, Value extends {}>(make: (key: Key) => Value): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => remembered(cache, key, () => make(key));
}

const RECENT_CHARS = 4_000_000;

/** For what is worked out from the text of a harness file, which is read again for each session and each live round. */
export function byText<Value extends {}>(make: (text: string) => Value): (text: string) => Value {
  const cache = new LRUCache<string, Value>({ maxSize: RECENT_CHARS, sizeCalculation: (_, text) => text.length + 100 });
  return (text) => remembered(cache, text, () => make(text));
}
