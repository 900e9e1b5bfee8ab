import { GatekitError } from "../../base/errors.ts";
import { detachedEnvironment } from "./environment.ts";

/** Runs git in `dir`, with no hooks, and gives its output. Throws when it fails. */
export async function runGit(
  dir: string,
  args: string[],
  { env = {}, input }: { env?: Record<string, string>; input?: Uint8Array } = {},
): Promise<Uint8Array> {
  const child = new Deno.Command("git", {
    args: ["-c", "core.hooksPath=/dev/null", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", ...args],
    cwd: dir,
    env: { ...detachedEnvironment(), ...env },
    clearEnv: true,
    stdin: input ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const [{ success, stdout, stderr }] = await Promise.all([
    child.output(),
    input && ReadableStream.from([input]).pipeTo(child.stdin),
  ]);
  if (success) return stdout;
  const complaint = new TextDecoder().decode(stderr).trimEnd();
  throw new GatekitError(`git ${args[0]} failed: ${complaint}`, "Correct that and run it again.");
}
