/** A map that forgets what was not used for longest, so that a long stream needs bounded memory. */
export class LruMap<Key, Value> {
  #young = new Map<Key, Value>();
  #old = new Map<Key, Value>();
  #weight = 0;

  /** It keeps at least the latest `capacity` of weight, and at most twice that. */
  constructor(
    private readonly capacity: number,
    private readonly weigh: (key: Key, value: Value) => number = () => 1,
  ) {}

  get(key: Key): Value | undefined {
    const young = this.#young.get(key);
    if (young !== undefined) return young;
    const old = this.#old.get(key);
    if (old !== undefined) this.set(key, old);
    return old;
  }

  set(key: Key, value: Value): void {
    if (this.#weight >= this.capacity) [this.#old, this.#young, this.#weight] = [this.#young, new Map(), 0];
    this.#young.set(key, value);
    this.#weight += this.weigh(key, value);
  }

  /** Removes a value and gives it. */
  take(key: Key): Value | undefined {
    const value = this.#young.get(key) ?? this.#old.get(key);
    this.#young.delete(key);
    this.#old.delete(key);
    return value;
  }
}
