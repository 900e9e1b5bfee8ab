import { GatekitError } from "../../base/errors.ts";
import { detachedEnvironment } from "./environment.ts";

/** Runs git in `dir`, with no hooks, and gives its output. Throws when it fails. */
export async function runGit(dir: string, args: string[], env: Record<string, string> = {}): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command("git", {
    args: ["-c", "core.hooksPath=/dev/null", ...args],
    cwd: dir,
    env: { ...detachedEnvironment(), ...env },
    clearEnv: true,
    stdin: "null",
  }).output();
  const [output, complaint] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).trimEnd());
  if (success) return output;
  throw new GatekitError(`git ${args[0]} failed: ${complaint}`, "Correct that and run it again.");
}
