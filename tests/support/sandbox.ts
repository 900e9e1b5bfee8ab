import { quickHash } from "../../lib/base/hash.ts";
import { dirname } from "../../lib/base/path.ts";

/** The root of this checkout. */
export const CHECKOUT = dirname(dirname(import.meta.dirname!));

const cacheHome = Deno.env.get("XDG_CACHE_HOME") ??
  `${Deno.env.get("HOME")}/${Deno.build.os === "darwin" ? "Library/Caches" : ".cache"}`;

/** Holds throwaway projects and downloaded tools. Not the temporary folder, which gatekit treats as disposable. */
export const TEST_CACHE = `${cacheHome}/gatekit-tests`;

/** A folder for PATH with this Deno in it, however it came: `init` does not count on one that lives in `node_modules`. */
function installedDeno() {
  const bin = `${TEST_CACHE}/deno-${quickHash(Deno.execPath())}`;
  Deno.mkdirSync(bin, { recursive: true });
  try {
    Deno.symlinkSync(Deno.execPath(), `${bin}/deno`);
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
  return bin;
}

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
}

/** A throwaway home folder with a project in it. Programs run there with an emptied environment. */
export class Sandbox {
  readonly home: string;
  readonly root: string;
  readonly env: Record<string, string>;

  constructor(name = "shop") {
    Deno.mkdirSync(TEST_CACHE, { recursive: true });
    this.home = Deno.realPathSync(Deno.makeTempDirSync({ dir: TEST_CACHE, prefix: "home-" }));
    this.root = `${this.home}/code/${name}`;
    this.env = {
      HOME: this.home,
      PATH: `${installedDeno()}:${Deno.env.get("PATH")}`,
      LANG: "C.UTF-8",
      DENO_DIR: Deno.env.get("DENO_DIR") ?? `${cacheHome}/deno`,
      // One copy of gatekit serves every test that runs `init`.
      GATEKIT_DATA_HOME: `${TEST_CACHE}/data`,
      DENO_NO_UPDATE_CHECK: "1",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_AUTHOR_NAME: "Test",
      GIT_AUTHOR_EMAIL: "test@example.com",
      GIT_COMMITTER_NAME: "Test",
      GIT_COMMITTER_EMAIL: "test@example.com",
    };
  }

  /** The absolute form of a path in the project. */
  path(path: string) {
    return path.startsWith("/") ? path : `${this.root}/${path}`;
  }

  write(files: Record<string, string | Uint8Array>) {
    for (const [path, content] of Object.entries(files)) {
      Deno.mkdirSync(dirname(this.path(path)), { recursive: true });
      Deno.writeFileSync(this.path(path), typeof content === "string" ? new TextEncoder().encode(content) : content);
    }
    return this;
  }

  read(path: string) {
    return Deno.readTextFileSync(this.path(path));
  }

  async run([program, ...args]: string[], { cwd = ".", env, stdin = "" }: RunOptions = {}) {
    const child = new Deno.Command(program, {
      args,
      cwd: this.path(cwd),
      clearEnv: true,
      env: { ...this.env, ...env },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    // A program may exit without reading its input.
    const sent = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), sent]);
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  /** Runs git in the project and gives its output. Throws when it fails. */
  git(...args: string[]) {
    const run = new Deno.Command("git", { args, cwd: this.root, clearEnv: true, env: this.env }).outputSync();
    if (!run.success) throw new Error(`git ${args.join(" ")}: ${new TextDecoder().decode(run.stderr)}`);
    return new TextDecoder().decode(run.stdout).trimEnd();
  }

  commit(message = "Change") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.home, { recursive: true });
  }
}

/** A project that is not a git repository. */
export function folder(files: Record<string, string | Uint8Array> = {}, name?: string) {
  const sandbox = new Sandbox(name);
  Deno.mkdirSync(sandbox.root, { recursive: true });
  return sandbox.write(files);
}

/** A git repository on branch `main` with `files` committed. */
export function repository(files: Record<string, string | Uint8Array> = {}, name?: string) {
  const sandbox = folder(files, name);
  sandbox.git("init", "-q", "-b", "main", "--template=");
  return sandbox.commit("Start");
}

/** The project that the recorded cases are about. The header of `tests/cases/fixture.sh` lists its state. */
export async function shop() {
  const sandbox = new Sandbox();
  const built = await sandbox.run(["bash", `${CHECKOUT}/tests/cases/fixture.sh`, sandbox.root, sandbox.home], {
    cwd: sandbox.home,
  });
  if (built.code !== 0) throw new Error(built.stderr);
  return sandbox;
}
