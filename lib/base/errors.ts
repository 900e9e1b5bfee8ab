/** A failure that gatekit expects and can explain. It is shown without a stack trace. */
export class GatekitError extends Error {
  /** What the reader should do about it. */
  readonly next: string;

  /** `cause` and `next` are whole sentences. */
  constructor(cause: string, next: string) {
    super(cause);
    this.name = "GatekitError";
    this.next = next;
  }
}

/** The text of anything thrown, without a stack. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const [, state] = error.name === "PermissionDenied" && /'(.*\/(?:\.|\.git\/)gatekit)\//.exec(error.message) || [];
  return state
    ? `${state} is closed to this user, as when another user has run gatekit there. \`gatekit doctor\` says what to do`
    : error.message;
}

/** Anything thrown as sentences for a reader: the cause, and the next step where one is known. */
export function explain(error: unknown): string {
  return error instanceof GatekitError ? `${error.message} ${error.next}` : `${messageOf(error).replace(/\.$/, "")}.`;
}

type ErrorClass = abstract new (...args: never[]) => Error;

/** A handler for `catch` that gives undefined for the expected kind of error. Any other surfaces. */
export function ignoring(expected: ErrorClass): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof expected)) throw error;
  };
}

/** What `work` gives, or undefined when it throws the expected kind of error. */
export function unless<T>(expected: ErrorClass, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    return ignoring(expected)(error);
  }
}

/** Throws when the time for an answer is up. A timer cannot interrupt a loop, so every long walk calls this. */
export type Deadline = () => void;

/** A deadline `milliseconds` from now, on the monotonic clock. */
export function deadlineIn(milliseconds: number): Deadline {
  const end = performance.now() + milliseconds;
  return () => {
    if (performance.now() <= end) return;
    throw new GatekitError(
      `Judging this call took over ${milliseconds / 1000} seconds.`,
      "Split it into smaller calls, or name fewer files.",
    );
  };
}
