interface Branch<V> {
  key: string;
  value: V;
  /** Random, and highest at the root, which keeps the tree shallow (a treap). */
  rank: number;
  left?: Branch<V>;
  right?: Branch<V>;
}

/** Whether one key comes before another. */
type Order = (a: string, b: string) => boolean;

/** A map in the order of its keys. Copies share what they have in common, so copying and comparing them is cheap. */
export class SortedMap<V> {
  #root?: Branch<V>;

  constructor(entries: Iterable<readonly [string, V]> = [], private precedes: Order = (a, b) => a < b) {
    for (const [key, value] of entries) this.set(key, value);
  }

  copy(): SortedMap<V> {
    const copy = new SortedMap<V>([], this.precedes);
    copy.#root = this.#root;
    return copy;
  }

  get(key: string): V | undefined {
    return this.#find(key)?.value;
  }

  has(key: string): boolean {
    return !!this.#find(key);
  }

  get lastKey(): string | undefined {
    let at = this.#root;
    while (at?.right) at = at.right;
    return at?.key;
  }

  set(key: string, value: V): this {
    const [left, old, right] = this.#split(this.#root, key);
    this.#root = join(join(left, branch({ key, value, rank: old?.rank ?? Math.random() })), right);
    return this;
  }

  delete(key: string): this {
    const [left, , right] = this.#split(this.#root, key);
    this.#root = join(left, right);
    return this;
  }

  /** The entries whose key starts with `prefix`. In any order but the usual one, only "" will do. */
  entries(prefix = ""): [string, V][] {
    const found: [string, V][] = [];
    const visit = (at?: Branch<V>): void => {
      if (!at) return;
      if (!at.key.startsWith(prefix)) return visit(prefix < at.key ? at.left : at.right);
      visit(at.left);
      found.push([at.key, at.value]);
      visit(at.right);
    };
    visit(this.#root);
    return found;
  }

  keys(prefix?: string): string[] {
    return this.entries(prefix).map(([key]) => key);
  }

  values(prefix?: string): V[] {
    return this.entries(prefix).map(([, value]) => value);
  }

  /** The keys that only one of the two has, or at which they do not hold the very same value. */
  differences(other: SortedMap<V>): string[] {
    const keys: string[] = [];
    const compare = (a?: Branch<V>, b?: Branch<V>): void => {
      if (a === b) return;
      if (!a || (b && b.rank > a.rank)) return compare(b, a);
      const [left, twin, right] = this.#split(b, a.key);
      compare(a.left, left);
      if (!twin || twin.value !== a.value) keys.push(a.key);
      compare(a.right, right);
    };
    compare(this.#root, other.#root);
    return keys;
  }

  #find(key: string): Branch<V> | undefined {
    let at = this.#root;
    while (at && at.key !== key) at = this.precedes(key, at.key) ? at.left : at.right;
    return at;
  }

  /** What is before `key`, at it, and after it. */
  #split(at: Branch<V> | undefined, key: string): (Branch<V> | undefined)[] {
    if (!at || at.key === key) return [at?.left, at, at?.right];
    const isLeft = this.precedes(key, at.key), [left, found, right] = this.#split(isLeft ? at.left : at.right, key);
    return isLeft ? [left, found, branch(at, right, at.right)] : [branch(at, at.left, left), found, right];
  }
}

function branch<V>({ key, value, rank }: Branch<V>, left?: Branch<V>, right?: Branch<V>): Branch<V> {
  return { key, value, rank, left, right };
}

function join<V>(left?: Branch<V>, right?: Branch<V>): Branch<V> | undefined {
  if (!left || !right) return left ?? right;
  return left.rank > right.rank
    ? branch(left, left.left, join(left.right, right))
    : branch(right, join(left, right.left), right.right);
}
