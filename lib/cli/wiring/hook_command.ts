// The one place that names the quoting library.
import shellQuote from "shell-quote";
import { GatekitError } from "../../base/errors.ts";
import { resolvePath } from "../../base/path.ts";
import { VERSION } from "../../base/version.ts";
import type { Host } from "../../hosts/host.ts";
import { isolationFlags, ownFile } from "../../ledger/launcher.ts";

/** Where the Deno that runs the hook is on this machine, and where it keeps gatekit's dependencies. */
export interface Runtime {
  deno: string;
  cache: string;
}

const PERMISSIONS = "--allow-read --allow-write=.gatekit";
/** The hook may not read the environment, so the shell hands over what it needs. */
const SURROUNDINGS = `--home "$HOME" --tmp "$TMPDIR" --off "$GATEKIT_OFF"`;

/** Fetches and compiles all that the hook may load, so that it never needs the network, and says where that is. */
export async function prepareRuntime(): Promise<Runtime> {
  const deno = async (...args: string[]) => {
    const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, stdin: "null" }).output();
    if (success) return new TextDecoder().decode(stdout);
    throw new GatekitError(
      `deno ${args[0]} failed: ${new TextDecoder().decode(stderr).trim()}`,
      "Run init again with a network.",
    );
  };
  const flags = isolationFlags().filter((flag) => !flag.startsWith("--unstable"));
  const [info] = await Promise.all([
    deno("info", "--json", "--no-config"),
    deno("cache", "--quiet", ...flags, ownFile("hooks/dispatch.ts")),
  ]);
  const forward = (path: string) => resolvePath(path, path);
  return { deno: forward(Deno.execPath()), cache: forward(JSON.parse(info).denoDir) };
}

/** Words for a POSIX shell, each of which stays one word. */
export function quoted(...words: string[]): string {
  return shellQuote.quote(words);
}

/**
 * Shell text that changes to the project's root without starting a process. It names no project, so the wiring
 * survives a move and serves every worktree.
 */
function toRoot({ wiring: { projectVariable } }: Host): string {
  return [
    ...projectVariable ? [`cd "\${${projectVariable}:-.}"`] : [],
    `r=$PWD`,
    `while [ -n "$r" ] && [ ! -e "$r/.git" ]; do r=\${r%/*}; done`,
    `[ -n "$r" ] || { r=$PWD; while [ -n "$r" ] && [ ! -e "$r/gatekit.jsonc" ]; do r=\${r%/*}; done; }`,
    `cd "\${r:-.}"`,
  ].join("; ");
}

/** The command for this machine. When that Deno has gone, the one on PATH takes over. */
export function localCommand(host: Host, event: string, { deno, cache }: Runtime): string {
  const script = quoted(...isolationFlags(), ownFile("hooks/dispatch.ts"));
  return `${toRoot(host)}; d=${quoted(deno)}; [ -x "$d" ] || d=deno; ` +
    `DENO_DIR=${quoted(cache)} exec "$d" run --quiet --no-prompt ${PERMISSIONS} ${script} ` +
    `--contract ${host.id} ${SURROUNDINGS} ${event}`;
}

/** The command for a committed file: it has no path of this machine, and without Deno it only says so. */
export function sharedCommand(host: Host, event: string): string {
  const missing = "echo 'gatekit is not guarding this session: Deno is not installed. See https://deno.com' >&2";
  const withoutDeno = host.events[event] === "SessionStart" ? `{ ${missing}; exit 1; }` : "exit 0";
  return `command -v deno >/dev/null || ${withoutDeno}; ${toRoot(host)}; ` +
    `exec deno run --quiet --no-prompt ${PERMISSIONS} --no-config --no-lock --unstable-lazy-dynamic-imports ` +
    `jsr:@gatekit/gatekit@${VERSION}/dispatch --contract ${host.id} ${SURROUNDINGS} ${event}`;
}
