import { namesIn } from "../git/folders.ts";
import type { Store } from "../ledger/store.ts";
import { type Budget, diskSize, SAVE, type Save, type StoreUsage } from "./format.ts";

function* records(store: Store): Generator<[name: string, save?: Save]> {
  for (const file of namesIn(store.path("undo/saves")).sort().reverse()) {
    const name = `undo/saves/${file}`;
    yield [name, name.endsWith(".json") ? store.read(name, SAVE) : undefined];
  }
}

/** Every whole save, newest first. */
export function listSaves(store: Store): Save[] {
  return [...records(store)].flatMap(([, save]) => save ?? []);
}

/** Removes the saves that are too old, then the oldest until a fifth of the budget is free. The newest always stays. */
export function sweep(store: Store, { totalBytes, age }: Budget): StoreUsage {
  const swept = Date.now(), kept = new Set<string>();
  let bytes = 0, isFull = false;
  for (const [name, save] of records(store)) {
    if (!save) {
      if (name.endsWith(".tmp")) Deno.removeSync(store.path(name));
      continue;
    }
    const fresh = new Map(save.files.filter(({ hash }) => !kept.has(hash)).map(({ hash, size }) => [hash, size]));
    const cost = [JSON.stringify(save).length, ...fresh.values()].reduce((sum, size) => sum + diskSize(size), 0);
    isFull ||= bytes > 0 && (bytes + cost > totalBytes * 0.8 || swept - save.time > age);
    if (isFull) Deno.removeSync(store.path(name));
    else {
      bytes += cost;
      for (const hash of fresh.keys()) kept.add(hash);
    }
  }
  const content = store.path("undo/content");
  for (const hash of namesIn(content)) if (!kept.has(hash)) Deno.removeSync(`${content}/${hash}`);
  return { bytes, swept };
}
