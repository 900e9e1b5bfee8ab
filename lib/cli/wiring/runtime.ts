import { pathToFileURL } from "node:url";
import { GatekitError } from "../../base/errors.ts";
import { ifPresent, lstat } from "../../base/files.ts";
import { dirname, isWindowsPath, resolvePath } from "../../base/path.ts";
import { isolationFlags, ownCopy, ownFile } from "../../ledger/launcher.ts";
import { copiesFolder, isWhole, planCopy } from "./own_copy.ts";
import { runDeno, usualCache } from "./run_deno.ts";

/** What the hook runs on this machine. */
export interface Runtime {
  deno: string;
  /** Deno's cache. */
  cache: string;
  /** The folder of the copy of gatekit. Without one, the running gatekit is used where it is. */
  copy?: string;
}

/** A runtime, and the step that brings it into being. */
export interface PlannedRuntime extends Runtime {
  prepare(): Promise<void>;
}

const NEXT = "Run init again with a network.";
const forward = (path: string) => resolvePath(path, path);

/** The words after `deno run` and its permissions that start one of gatekit's files. */
export function scriptWords({ copy }: Pick<Runtime, "copy">, name: string): string[] {
  if (!copy) return [...isolationFlags(), ownFile(name)];
  return ["--config", `${copy}/deno.json`, "--frozen", `${copy}/${name.slice(0, -3)}${ownFile(name).slice(-3)}`];
}

/** Whether the running gatekit came from its npm package. */
export function isFromNpm(): boolean {
  return import.meta.url.endsWith(".js");
}

/** Fetches and compiles all that the hook may load, so that no event waits for that. */
async function warm(runtime: Runtime): Promise<void> {
  const words = scriptWords(runtime, "hooks/dispatch.ts"), script = words.pop()!;
  const args = ["cache", "--quiet", ...words, isWindowsPath(script) ? pathToFileURL(script).href : script];
  await runDeno(args, NEXT, undefined, { DENO_DIR: runtime.cache });
}

/** The running gatekit and Deno, where they are. */
export async function runtimeInPlace(): Promise<PlannedRuntime> {
  const runtime = {
    deno: forward(Deno.execPath()),
    cache: await usualCache(),
    prepare: (): Promise<void> => warm(runtime),
  };
  return runtime;
}

/** A copy of the running gatekit that outlasts it, with a cache of its own. */
export async function lastingRuntime(home?: string): Promise<PlannedRuntime> {
  const running = ownCopy(), folder = running ? dirname(running) : copiesFolder(home);
  if (!folder) return runtimeInPlace();
  const { root, make } = running ? { root: running, make: () => requireWhole(running) } : await planCopy(folder);
  // A Deno that npm brought goes when npm's cache or the package does.
  const isOnLoan = /[\\/]node_modules[\\/]/.test(Deno.execPath());
  const kept = `${folder}/deno-${Deno.version.deno}/deno${Deno.build.os === "windows" ? ".exe" : ""}`;
  const runtime: PlannedRuntime = {
    deno: isOnLoan ? kept : forward(Deno.execPath()),
    cache: `${folder}/cache`,
    copy: root,
    async prepare() {
      await make();
      if (isOnLoan && !lstat(kept)) keepDeno(kept);
      await warm(runtime);
    },
  };
  return runtime;
}

async function requireWhole(copy: string): Promise<void> {
  if (await isWhole(copy)) return;
  throw new GatekitError(`gatekit's copy in ${copy} is damaged.`, "Run init from gatekit's clone or package.");
}

function keepDeno(path: string): void {
  const draft = `${path}.${Deno.pid}.tmp`;
  Deno.mkdirSync(dirname(path), { recursive: true });
  try {
    Deno.copyFileSync(Deno.execPath(), draft);
    Deno.renameSync(draft, path);
  } finally {
    ifPresent(() => Deno.removeSync(draft));
  }
}
