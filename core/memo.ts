import { LRUCache } from "lru-cache";
import type { LoadFact } from "./facts";

type Memo<Value extends {}> = (load: LoadFact) => LRUCache<string, Value>;

/** A live session is assembled again for each round. Keys hold refs, which mean something only to one `load`. */
export function memo<Value extends {}>(options: LRUCache.Options<string, Value, unknown>): Memo<Value> {
  const caches = new WeakMap<LoadFact, LRUCache<string, Value>>();
  return (load) => {
    const cache = caches.get(load) ?? new LRUCache<string, Value>(options);
    caches.set(load, cache);
    return cache;
  };
}

export function remembered<Value extends {}>(cache: LRUCache<string, Value>, key: string, make: () => Value): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = make();
  cache.set(key, value);
  return value;
}
