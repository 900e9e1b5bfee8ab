import { projectAt } from "./surroundings.ts";

/** What `verify` runs. */
export interface VerifyOptions {
  /** A directory in the project. The current one by default. */
  cwd?: string;
  /** The checks, by default all that the policy in force has. Those that they need are run too. */
  checks?: string[];
  /** Ends the runs. They are then unverified. */
  signal?: AbortSignal;
}

/** How a check stands after `verify`. */
export interface CheckResult {
  /** The check's name. */
  check: string;
  /** It has passed on exactly the content that is on disk now. */
  passed: boolean;
  /** Why it stands so. */
  reason: string;
  /** The end of what it printed. */
  output: string;
}

/**
 * Runs the policy's checks and writes their receipts, as `gatekit verify` does, and prints nothing. A check that has
 * passed on this content is not run again. It needs the permission to run programs, so a hook cannot call it.
 * It throws when the project's only policy cannot be used.
 *
 * @example
 * ```ts
 * import { verify } from "@gatekit/gatekit";
 *
 * export async function failures(cwd: string): Promise<string[]> {
 *   return (await verify({ cwd })).filter(({ passed }) => !passed).map(({ check, reason }) => `${check}: ${reason}`);
 * }
 * ```
 */
export async function verify({ cwd, checks, signal }: VerifyOptions = {}): Promise<CheckResult[]> {
  const [{ policyToVerify }, { requireUsableState }, { verifyChecks }] = await Promise.all([
    import("../cli/policy.ts"),
    import("../cli/state.ts"),
    import("../contract/verify.ts"),
  ]);
  const project = projectAt(cwd, { readOnly: false });
  requireUsableState(project);
  const { policy } = await policyToVerify(project);
  const results = await verifyChecks(project, policy, { checks, signal, wait: true });
  return results.map(({ check, state, reason, receipt }) => ({
    check,
    passed: state === "fresh",
    reason,
    output: receipt?.tail ?? "",
  }));
}
