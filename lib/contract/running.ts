// A run in progress is a lock that its process holds, so the system ends the state when the process dies.
import { ifVisible } from "../base/files.ts";
import type { Store } from "../ledger/store.ts";
import { fileNameOf } from "./receipt.ts";

/** Whether some `verify` is running this check now. */
export async function isRunning(store: Store, check: string): Promise<boolean> {
  const path = store.path(`running/${await fileNameOf(check)}`);
  using file = ifVisible(() => Deno.openSync(path));
  return file !== undefined && !file.tryLockSync(false);
}

/** Takes the right to run a check, until it is disposed of. Undefined when another run has it and `waits` says no. */
export async function claimRun(store: Store, check: string, waits: () => boolean): Promise<Disposable | undefined> {
  const file = Deno.openSync(store.prepare(`running/${await fileNameOf(check)}`), { write: true, create: true });
  // `isRunning` holds the lock for an instant too.
  for (let tries = 0; !file.tryLockSync(true); tries++) {
    if (tries >= 3 && !waits()) return void file.close();
    await new Promise((resume) => setTimeout(resume, 25));
  }
  return file;
}
