import { dirname, relativeTo, resolvePath } from "../../lib/base/path.ts";
import { Agent, approvePolicy, type Call } from "../support/agent.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { hookWords, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";
import { sourcesIn } from "./sources.ts";

const SOURCES = sourcesIn("hooks", "lib");

/** The modules of gatekit that the real hook process ran for a passing call. */
async function modulesFor(sandbox: Sandbox, call: Call) {
  const id = crypto.randomUUID(), coverage = `${sandbox.home}/${id}`;
  const words = hookWords().toSpliced(2, 0, `--coverage=${coverage}`);
  const { stdout } = await sandbox.run(words, { stdin: JSON.stringify(preToolUse(sandbox, call, { session_id: id })) });
  assertEquals(stdout, "");
  const urls = [...Deno.readDirSync(coverage)].map(({ name }) => JSON.parse(sandbox.read(`${coverage}/${name}`)).url);
  return urls.map((url) => relativeTo(CHECKOUT, decodeURI(new URL(url).pathname))).sort();
}

function importsOf(path: string) {
  return [...SOURCES.get(path)!.matchAll(/^(?:import|export) (?!type)(?:[^;"]*? from )?"([^"]+)";/gm)]
    .map(([, name]) =>
      name.startsWith(".") ? relativeTo(CHECKOUT, resolvePath(dirname(`${CHECKOUT}/${path}`), name)) : name
    );
}

Deno.test("the usual path", async (t) => {
  using sandbox = await approvePolicy(
    repository({ "a.ts": "1", "package.json": '{"scripts": {"test": "node --test"}}' }),
    {},
  );

  // The first checkpoint asks git what it holds, and the next finds the index and the files no longer racy.
  for (const ms of [30, 2100]) {
    await new Promise((resume) => setTimeout(resume, ms)).then(() => new Agent(sandbox).send("SessionStart"));
  }

  await t.step("no passing call loads a package, a node: module, git's reader or many more modules", async () => {
    const calls: [Call, number][] = [
      ["git status --short && ls | head -5", 58],
      ["npm test", 91],
      [{ tool: "Read", input: { file_path: "a.ts" } }, 48],
      [{ tool: "Edit", input: { file_path: "a.ts", old_string: "1", new_string: "2" } }, 67],
    ];
    for (const [call, most] of calls) {
      const modules = await modulesFor(sandbox, call);
      assertEquals(modules.flatMap(importsOf).filter((name) => !SOURCES.has(name) || name === "lib/git/repo.ts"), []);
      assert(modules.length <= most, `${JSON.stringify(call)} loads ${modules.length}: ${modules}`);
    }
  });
});
