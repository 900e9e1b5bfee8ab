// The fixture is a project, and what the first release stored for it after `init` and `verify`.
import { assertEquals } from "../support/assert.ts";
import { approvePolicy } from "../support/agent.ts";
import { folder } from "../support/sandbox.ts";
import fixture from "./fixtures/released_pins.json" with { type: "json" };
import { stateOf, verdict, verify, waiting } from "./support.ts";

const FILES: Record<string, string> = fixture.files;

async function upgraded(pins = ".gatekit/pins.json") {
  const sandbox = folder(FILES);
  sandbox.git("init", "-q", "-b", "main", "--template=");
  sandbox.env.GIT_COMMITTER_DATE = "2020-01-01T00:00:00Z";
  await approvePolicy(sandbox.commit("Start"), FILES["gatekit.jsonc"]);
  delete sandbox.env.GIT_COMMITTER_DATE;
  const { ".gatekit/pins.json": stored, ...rest } = fixture.stored;
  return sandbox.write({ ...rest, [pins]: stored });
}

Deno.test("the first release's pins and receipts hold while the tasks are unchanged", async () => {
  for (const pins of [".gatekit/pins.json", ".git/gatekit/pins.json"]) {
    using sandbox = await upgraded(pins);
    assertEquals(await waiting(sandbox), []);
    const checks = ["npm", "make", "shell", "wrapped"];
    const results = await verify(sandbox, { checks });
    assertEquals(results.map(({ state, ran }) => [state, ran]), checks.map(() => ["fresh", false]));
    for (const check of checks) assertEquals(await stateOf(sandbox, check), "fresh");
    sandbox.write({
      "package.json": FILES["package.json"].replace("1.0.0", "2.0.0"),
      "Makefile": FILES.Makefile.replace("OTHER = 1", "OTHER = 2"),
    }).commit();
    assertEquals(await waiting(sandbox), []);
  }
});

Deno.test("a task that changed since the first release pinned it is noticed", async () => {
  using sandbox = await upgraded();
  const edits = [
    ["package.json", "echo before", "true", "npm workspace turbo"],
    ["package.json", '"test":', '"posttest": "true", "test":', "npm"],
    ["package.json", "echo linted", "exit 0", "many wrapped"],
    ["web/package.json", "echo web", "echo web || true", "workspace turbo"],
    [".npmrc", "false", "true", "npm workspace turbo many wrapped"],
    ["deno.json", ',"dependencies":["gen"]', "", "deno"],
    ["Makefile", "echo remote", "true", "make"],
    ["Makefile", "echo said", "true", "make"],
    ["Makefile", "echo pattern", "true", "pattern"],
    ["Makefile", "OTHER = 1", ".IGNORE:", "make pattern"],
    ["rules.mk", "echo", "-echo", "make"],
    ["justfile", "high", "low", "just"],
    ["justfile", "echo prepared", "echo prepared || true", "just"],
    ["tools/lib.sh", "echo", "exit 0; echo", "shell"],
    ["tools/long.sh", "echo", "exit 0; echo", "long"],
    ["tools/audit.js", "js", "", "node"],
    ["tools/audit.py", "py", "", "python"],
    ["tools/audit.rb", "rb", "", "ruby"],
    ["tools/audit.ps1", "ps1", "", "pwsh"],
    ["config/limits", "high", "low", "listed"],
  ];
  for (const [path, from, to, checks] of edits) {
    sandbox.write({ [path]: FILES[path].replace(from, to) });
    assertEquals(await waiting(sandbox), checks.split(" ").map((check) => `task ${check}`), `${path}: ${to}`);
    sandbox.write({ [path]: FILES[path] });
  }
  // The first release pinned nothing behind this wrapper, and a commit since must not pass for what it saw.
  sandbox.write({ "package.json": FILES["package.json"].replace("echo linted", "exit 0") });
  sandbox.env.GIT_COMMITTER_DATE = "2090-01-01T00:00:00Z";
  assertEquals(await stateOf(sandbox.commit(), "wrapped"), "unverified");
});

Deno.test("the first release's baseline still holds", async () => {
  using sandbox = await upgraded();
  sandbox.write({ "tests/cart.test.sh": FILES["tests/cart.test.sh"].replace("totals", "totals # SKIP") });
  assertEquals((await verdict(sandbox, { checks: ["npm"] })).split(":")[0], "unverified");
});
