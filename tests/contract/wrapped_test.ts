import { changedPins } from "../../lib/contract/pins.ts";
import { projectOf } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { project, verify } from "./support.ts";

Deno.test("a check behind a wrapper does not verify once its script is emptied, on disk, staged or committed", async () => {
  const wrappers = [
    "env -u CI",
    "dotenv --",
    "mise exec --",
    "uv run",
    "poetry run",
    "npx cross-env A=1",
    "timeout 60",
  ];
  const checks = Object.fromEntries(wrappers.map((wrapper, at) => [`test${at}`, `${wrapper} npm test`]));
  const manifest = (test: string) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
  using sandbox = await project({ checks }, manifest("sh run.sh"));
  sandbox.write(manifest("exit 0"));
  const onDisk = await verify(sandbox);
  sandbox.commit().write(manifest("sh run.sh"));
  for (const results of [onDisk, await verify(sandbox, { staged: true }), await verify(sandbox, { rev: "HEAD" })]) {
    assertEquals(results.map(({ ran, approval }) => [ran, approval?.[0]]), wrappers.map(() => [false, "task"]));
  }
});

Deno.test("approving a check whose task cannot be followed says so", async () => {
  using sandbox = await project();
  assertEquals(await changedPins(projectOf(sandbox), { checks: { unit: { run: "tox -e py" } }, require: {} }), [
    'The task of the check "unit" cannot be followed in full, so a change to it may go unnoticed.',
    "gatekit does not read the tasks of tox.",
    `Name the files that it depends on in the check's "pin".`,
  ]);
});
