import { Agent } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Work that, unlike time, is the same on every run. */
async function looksAtDisk(judge) {
  const { lstatSync } = Deno;
  let looks = 0;
  Deno.lstatSync = (path) => (looks++, lstatSync(path));
  try {
    assertEquals((await judge()).reason, "");
  } finally {
    Deno.lstatSync = lstatSync;
  }
  return looks;
}

Deno.test("ten times as many git commands in a call look at the disk at most ten times as often", async () => {
  using sandbox = await shop();
  for (
    const line of [
      (index) => `echo ${index} > n${index}.txt; git add n${index}.txt`,
      (index) => `echo ${index} >> n.txt; git add n.txt && git commit -m c${index}`,
      (index) => `echo ${index} > n${index}.txt; git add -A; git commit -m c${index}`,
      (index) => `git branch b${index}; git push --force origin b${index}`,
      (index) => `echo ${index} > n${index}.txt; cat $(git ls-files -o n${index}.txt)`,
    ]
  ) {
    const looks = (count) => looksAtDisk(() => new Agent(sandbox).tries(lines(count, line)));
    const [few, many] = [await looks(10), await looks(100)];
    assert(few > 0 && many <= few * 10, `${line(0)}: ${few}, then ${many}`);
  }
});

Deno.test("a secret is followed through hundreds of steps", async () => {
  using sandbox = await shop();
  const rewrites = lines(200, (index) => `sed s/x${index}/y/ /tmp/f > /tmp/t && mv /tmp/t /tmp/f`);
  const adds = lines(200, (index) => `echo ${index} > n${index}.txt; git add n${index}.txt`);
  const renames = lines(200, (index) => `mv /tmp/f${index} /tmp/f${index + 1}`);
  const commits = lines(20, (index) => `echo ${index} >> n.txt; git add -A; git commit -m c${index}`);
  const appends = lines(200, () => "cat README.md >> all.txt");
  for (
    const [command, gate] of [
      [`cp .env /tmp/f\n${rewrites}\ncat /tmp/f`, /^\[secret-read\]/],
      [`cp README.md /tmp/f\n${rewrites}\ncat .env >> /tmp/f\n${rewrites}\ncat /tmp/f`, /^\[secret-read\]/],
      [`cp .env /tmp/f0\n${renames}\ncat /tmp/f200`, /^\[secret-read\]/],
      [`${commits}\ncat .env >> n.txt\n${commits}`, /\[secret-commit\]/],
      [`git add -A\n${commits}\nmkdir new; cp .env new/a.txt; git add -A`, /\[secret-commit\]/],
      [`${adds}\ngit add -f .env\n${adds}`, /^\[secret-commit\]/],
      [`${appends}\ncat .env >> all.txt\n${appends}\nlint >> all.txt`, /^\[secret-write\]/],
    ]
  ) assertMatch((await new Agent(sandbox).tries(command)).reason, gate);
});

Deno.test("a call with over 1,000 exported variables is sent back", async () => {
  using sandbox = await shop();
  const { reason } = await new Agent(sandbox).tries(lines(1001, (index) => `export V${index}=1; ls`));
  assertMatch(reason, /^\[unclear-call\] The command is past the limit of 1000 exported variables/);
});
