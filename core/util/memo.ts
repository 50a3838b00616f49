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
