/** What `within` gives when the time ran out. The work itself goes on. */
export const TIMED_OUT: unique symbol = Symbol("timed out");

/** Waits for `work`, but no longer than `milliseconds`. `setTimeout` would add 10 ms to the hook's start. */
export function within<T>(milliseconds: number, work: Promise<T>): Promise<T | typeof TIMED_OUT> {
  const { promise, resolve, reject } = Promise.withResolvers<T | typeof TIMED_OUT>();
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(milliseconds))), giveUp = () => resolve(TIMED_OUT);
  signal.addEventListener("abort", giveUp);
  work.then(resolve, reject);
  // A signal with a listener keeps the process alive.
  return promise.finally(() => signal.removeEventListener("abort", giveUp));
}
