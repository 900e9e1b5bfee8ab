// Shows that the hook's cost does not grow with the repository, except where it must look at every file.
//   deno run -A tests/bench/large_repo.ts
import { ifPresent, lstat } from "../../lib/base/files.ts";
import { columns } from "../../lib/cli/terminal.ts";
import { repository, Sandbox, TEST_CACHE } from "../support/sandbox.ts";
import { denies, installedHook, passes } from "./installed.ts";
import { measure } from "./measure.ts";

const FILES = 100_000;
const BALLAST_MB = 500;

function* history() {
  const text = (lines: string) => new TextEncoder().encode(lines);
  const commit = (subject: string) =>
    text(
      `commit refs/heads/main\ncommitter Test <test@example.com> 1700000000 +0000\ndata ${subject.length}\n${subject}\n`,
    );
  yield commit("Add assets");
  for (let at = 0; at < BALLAST_MB; at++) {
    yield text(`M 100644 inline assets/${at}.bin\ndata ${1 << 20}\n`);
    for (let part = 0; part < 16; part++) yield crypto.getRandomValues(new Uint8Array(1 << 16));
  }
  yield commit("Replace the assets with sources");
  yield text("D assets\n");
  for (let at = 0; at < FILES; at++) {
    const content = `export const value = ${at};\n`;
    const path = `packages/p${Math.floor(at / 1000)}/m${Math.floor(at / 50) % 20}/file${at}.ts`;
    yield text(`M 100644 inline ${path}\ndata ${content.length}\n${content}\n`);
  }
}

/** A repository of 100,000 files and a pack of 500 MB, with one file modified. It is kept for later runs. */
export async function largeRepo() {
  const home = `${TEST_CACHE}/large-v1`;
  if (!lstat(home)) {
    const built = repository();
    const args = ["-c", "pack.compression=1", "fast-import", "--quiet", "--force", "--depth=0"];
    const git = new Deno.Command("git", { args, cwd: built.root, clearEnv: true, env: built.env, stdin: "piped" })
      .spawn();
    await ReadableStream.from(history()).pipeTo(git.stdin);
    if (!(await git.status).success) throw new Error("git fast-import failed");
    built.git("read-tree", "-mu", "HEAD");
    built.write({ "packages/p0/m0/file0.ts": "export const value = 'unsaved';\n" });
    Deno.renameSync(built.home, home);
  }
  using fresh = new Sandbox();
  const kept = { home, root: `${home}/code/shop`, env: { ...fresh.env, HOME: home }, [Symbol.dispose]() {} };
  return Object.setPrototypeOf(kept, Sandbox.prototype) as Sandbox;
}

/** Takes gatekit out of the kept repository, since each benchmark brings a policy of its own. */
export function forget(large: Sandbox) {
  for (const path of [".gatekit", ".git/gatekit", ".claude", "gatekit.jsonc"]) {
    ifPresent(() => Deno.removeSync(large.path(path), { recursive: true }));
  }
}

/** Prints each result with its ratio to the one that `baseOf` names. */
export function report(results: Awaited<ReturnType<typeof measure>>, baseOf: (name: string) => string) {
  const rows = Object.entries(results).map(([name, { ms, mb }]) => {
    const base = baseOf(name), ratio = base === name ? "" : `${(ms / results[base].ms).toFixed(2)} × ${base}`;
    return [name, `${ms.toFixed(0)} ms`, `${mb.toFixed(0)} MB`, ratio];
  });
  console.log(columns(rows).join("\n"));
}

if (import.meta.main) {
  const [modified, clean] = ["packages/p0/m0/file0.ts", "packages/p0/m0/file1.ts"];
  const large = await largeRepo();
  using small = repository({ [modified]: "export const value = 0;\n", [clean]: "export const value = 1;\n" });
  small.write({ [modified]: large.read(modified) });
  forget(large);
  const ordinaryCalls = async (size: string, box: Sandbox) => {
    const hook = await installedHook(box.write({ "gatekit.jsonc": "{}" })), file_path = box.path(clean);
    const calls = Object.entries({
      "git status && ls": "git status && ls",
      "git add FILE": `git add ${modified}`,
      "git commit -m x": "git commit -m x",
      "rm FILE": `rm ${clean}`,
      "sed -i FILE": `sed -i s/1/2/ ${clean}`,
      "echo x > FILE": `echo x > ${clean}`,
      "Write": { tool: "Write", input: { file_path, content: "x" } },
      "Edit": { tool: "Edit", input: { file_path, old_string: "1", new_string: "2" } },
    }).map(([name, call]) => hook(`${size}: ${name}`, call, passes));
    return { hook, calls: [...calls, hook(`${size}: echo x > MODIFIED, denied`, `echo x > ${modified}`, denies)] };
  };
  try {
    const [inLarge, inSmall] = [await ordinaryCalls("large", large), await ordinaryCalls("small", small)];
    const results = await measure([
      { name: "git status", command: "git status", cwd: large.root, env: large.env },
      inLarge.hook("git reset --hard, denied", "git reset --hard", denies),
      inLarge.hook("git add -A && git commit", "git add -A && git commit -m x", passes),
      ...inSmall.calls.flatMap((call, at) => [call, inLarge.calls[at]]),
    ], Number(Deno.env.get("ROUNDS") ?? 9));
    report(results, (name) => name.includes(": ") ? name.replace("large", "small") : "git status");
  } finally {
    forget(large);
  }
}
