// Shows that the hook's cost does not grow with the repository, except where it must look at every file.
//   deno run -A tests/bench/large_repo.ts
import { lstat } from "../../lib/base/files.ts";
import { shellWords } from "../../lib/base/quote.ts";
import { CHECKOUT, repository, Sandbox, shop, TEST_CACHE } from "../support/sandbox.ts";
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

if (import.meta.main) {
  const large = (await largeRepo()).write({ "gatekit.jsonc": "{}" });
  using small = await shop();
  const [inLarge, inSmall] = [await installedHook(large), await installedHook(small)];
  const listing = `import { openRepo } from ${JSON.stringify(`${CHECKOUT}/lib/git/repo.ts`)};
    console.log([...openRepo(Deno.cwd()).workingFiles()].length);`;
  const plain = (name: string, words: string[]) => ({
    name,
    command: shellWords(words),
    cwd: large.root,
    env: large.env,
  });
  const results = await measure([
    plain("git status", ["git", "status"]),
    inLarge("judging git reset --hard", "git reset --hard", denies),
    plain("listing every blob id", ["deno", "eval", "--config", `${CHECKOUT}/deno.json`, listing]),
    inLarge("ordinary call, large", "git status && ls", passes),
    inSmall("ordinary call, small", "git status && ls", passes),
    inSmall("denied call, small", "git reset --hard", denies),
  ], Number(Deno.env.get("ROUNDS") ?? 9));
  for (const [name, { ms, mb }] of Object.entries(results)) {
    const base = name.includes("call") ? "ordinary call, small" : "git status";
    const ratio = `${(ms / results[base].ms).toFixed(2)} x ${base}`;
    console.log(name.padEnd(28), `${ms.toFixed(0)} ms`.padStart(8), `${mb.toFixed(0)} MB`.padStart(8), ratio);
  }
}
