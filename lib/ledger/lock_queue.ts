import { GatekitError } from "../base/errors.ts";
import { lstat } from "../base/files.ts";
import { TIMED_OUT, within } from "../base/timeout.ts";

/** The holder counts as stuck when the ledger has not grown for this long. */
const STUCK_MS = 8000;
/** The longest wait in a queue that moves. */
const LONGEST_WAIT_MS = 22_000;
const LOOK_EVERY_MS = 500;

/** The lock could not be had in time. The store itself is sound. */
export class LockHeld extends GatekitError {}

/** Each wait takes a thread that the holder may need, so one process waits for one lock at a time. */
let lastTurn: Promise<unknown> = Promise.resolve();

/** Waits in the system's queue for the lock of the store in `dir`. Polling would starve the holder of the processor. */
export async function waitForLock(lock: Deno.FsFile, dir: string): Promise<void> {
  const turn = lastTurn.then(() => lock.lock(true));
  lastTurn = Promise.allSettled([turn]);
  const started = performance.now();
  let progress: number | undefined, movedAt = started;
  while (await within(LOOK_EVERY_MS, turn) === TIMED_OUT && !lock.tryLockSync(true)) {
    const size = lstat(`${dir}/ledger.jsonl`)?.size, now = performance.now();
    if (size !== progress) [progress, movedAt] = [size, now];
    if (now - movedAt > STUCK_MS || now - started > LONGEST_WAIT_MS) {
      throw new LockHeld(`Another process holds ${dir}/lock.`, "End it if it is stuck.");
    }
  }
}
