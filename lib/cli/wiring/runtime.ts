import { GatekitError } from "../../base/errors.ts";
import { resolvePath } from "../../base/path.ts";
import { isolationFlags, ownFile } from "../../ledger/launcher.ts";

/** Where the Deno that runs the hook is on this machine, and where it keeps gatekit's dependencies. */
export interface DenoInstall {
  deno: string;
  cache: string;
}

/** Runs this Deno and gives its output. */
export async function runDeno(args: string[], next: string, cwd?: string): Promise<string> {
  const options = { args, cwd, stdin: "null", env: { NO_COLOR: "1" } } as const;
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), options).output();
  if (success) return new TextDecoder().decode(stdout);
  throw new GatekitError(`deno ${args[0]} failed: ${new TextDecoder().decode(stderr).trim().slice(0, 600)}`, next);
}

/** Fetches and compiles all that the hook may load, so that it never needs the network, and says where that is. */
export async function prepareRuntime(): Promise<DenoInstall> {
  const next = "Run init again with a network.";
  const [info] = await Promise.all([
    runDeno(["info", "--json", "--no-config"], next),
    runDeno(["cache", "--quiet", ...isolationFlags(), ownFile("hooks/dispatch.ts")], next),
  ]);
  const forward = (path: string) => resolvePath(path, path);
  return { deno: forward(Deno.execPath()), cache: forward(JSON.parse(info).denoDir) };
}
