import { GatekitError } from "../../base/errors.ts";
import { resolvePath } from "../../base/path.ts";

/** The cache that Deno uses in this environment. */
export async function usualCache(): Promise<string> {
  const { denoDir } = JSON.parse(await runDeno(["info", "--json", "--no-config"], "Check that Deno works."));
  return resolvePath(denoDir);
}

/** Runs this Deno and gives its output. */
export async function runDeno(args: string[], next: string, cwd?: string, env = {}): Promise<string> {
  const options = { args, cwd, stdin: "null", env: { NO_COLOR: "1", ...env } } as const;
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), options).output();
  if (success) return new TextDecoder().decode(stdout);
  throw new GatekitError(`deno ${args[0]} failed: ${new TextDecoder().decode(stderr).trim().slice(0, 600)}`, next);
}
