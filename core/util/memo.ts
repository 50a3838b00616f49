import { LRUCache } from "lru-cache";

/** An LRU cache, a Map or a WeakMap. */
interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: NoInfer<Value>): unknown;
}

type Memo<Value extends {}> = (load: object) => LRUCache<string, Value>;

/** A live session is assembled again for each round. Keys hold refs, which mean something only to one `load`. */
export function memo<Value extends {}>(options: LRUCache.Options<string, Value, unknown>): Memo<Value> {
  const caches = new WeakMap<object, LRUCache<string, Value>>();
  return (load) => remembered(caches, load, () => new LRUCache<string, Value>(options));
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
