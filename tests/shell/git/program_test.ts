import { isWithin } from "../../../lib/base/path.ts";
import { actionsOf } from "../../../lib/simulate/actions_of.ts";
import { Timeline } from "../../../lib/simulate/timeline.ts";
import { takenBy } from "../../../lib/simulate/git/staging.ts";
import { pushesOf } from "../../../lib/simulate/git/push.ts";
import { assertEquals } from "../../support/assert.ts";
import { repository, shop } from "../../support/sandbox.ts";

const box = await shop();
addEventListener("unload", () => box[Symbol.dispose]());
box.write({ "../../.gitconfig": "[alias]\nci = commit -a\nsave = ci -m 'a b'\nloop = loop\nstatus = reset --hard" });
const follow = (command: string) => actionsOf(command, { cwd: box.root, env: { HOME: box.home } });
const relative = (path: string) => path.slice(box.root.length + 1);

Deno.test("git() spells every command line one way", async () => {
  for (
    const [command, expected] of Object.entries({
      "git commit -anm x": { name: "commit", options: { "--all": [], "--no-verify": [], "--message": ["x"] } },
      "git commit --no-verif --mess=-n": { options: { "--no-verify": [], "--message": ["-n"] } },
      "git commit -n --verify -m -n": { options: { "--verify": [], "--message": ["-n"] } },
      "git push -n origin": { options: { "--dry-run": [] }, operands: ["origin"] },
      "git branch -D a": { options: { "--delete": [], "--force": [] } },
      "git --no-pager -C src -C api log HEAD -- a": { name: "log", dir: box.path("src/api"), paths: ["a"] },
      "git save -n": { name: "commit", options: { "--all": [], "--message": ["a b"], "--no-verify": [] } },
      "git status": { name: "status" },
      "git loop": { name: "loop" },
      "git stage .": { name: "add" },
      "git clean -h": { name: "help" },
      "X=1 GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=A.b GIT_CONFIG_VALUE_0=c git -c core.hooksPath=/x --config-env=d.e=X": {
        config: { "a.b": "c", "core.hookspath": "/x", "d.e": "1" },
      },
    })
  ) {
    const { git } = (await follow(command)).at(-1)!;
    assertEquals(Object.fromEntries(Object.keys(expected).map((key) => [key, git![key]])), expected, command);
  }
});

Deno.test("git() changes the files that the real git was recorded to change", async () => {
  const existing = box.git("ls-files", "-coz").split("\0").filter(Boolean);
  const wrong = [];
  for (const line of Deno.readTextFileSync(new URL("effects.jsonl", import.meta.url)).trim().split("\n")) {
    const { command, writes, deletes } = JSON.parse(line);
    const actions = await follow(command);
    const reported = actions.flatMap((action) => [...action.writes, ...action.deletes]).map(({ path }) => path);
    const changed = [...writes, ...deletes];
    const isCovered = (file) => reported.some((path) => isWithin(path, box.path(file)));
    const faults = [
      ...changed.filter((file) => !isCovered(file)).map((file) => `misses ${file}`),
      ...existing.filter((file) => isCovered(file) && !changed.includes(file)).map((file) => `adds ${file}`),
      ...reported.filter((path) => !changed.some((file) => isWithin(path, box.path(file)))).map((path) =>
        `invents ${path}`
      ),
      ...actions.flatMap(({ unknown }) => unknown.map(({ reason }) => reason)),
    ];
    if (faults.length) wrong.push(`${command}: ${faults.join(", ")}`);
  }
  assertEquals(wrong, []);
});

Deno.test("git() lists the paths that the real git lists", async () => {
  using box = repository({ ".gitignore": "*.log\ndist/\nkept", "src/a.ts": "1", "src/ü.ts": "1", "b c.ts": "1" })
    .write({ "kept/a": "1", "kept/b": "1", "src/a.ts": "2", "src/a.log": "1", "dist/x/y.js": "1", "logs/x/a.log": "1" })
    .write({ "new/a.ts": "1", "new/b.log": "1", "new/deep/c.ts": "1" });
  box.git("add", "-f", "kept/a");
  for (
    const command of [
      "git check-ignore dist dist/x/y.js src src/a.log ./logs/x/a.log logs kept kept/a kept/b absent.log",
      "cd src && ls . | git check-ignore --stdin",
      "git check-ignore --no-index kept/a",
      "git ls-tree -r --name-only HEAD",
      "cd src && git ls-tree -r --name-only HEAD",
      "git ls-files -oi --exclude-standard",
      "git status --porcelain --ignored",
      "git status --porcelain --ignored -uall",
      "git status --porcelain new/deep",
      "git status --porcelain new/a.ts",
      "git status --porcelain --ignored logs/x",
      "cd new && git status -s",
    ]
  ) {
    const actions = await actionsOf(`${command} | cat`, { cwd: box.root });
    assertEquals(await actions.at(-1)!.input!(), (await box.run(["bash", "-c", command])).stdout, command);
  }
});

Deno.test("git() shows the files that it prints", async () => {
  const shown = async (command) =>
    (await follow(command)).flatMap(({ reads }) => reads).filter(({ shown }) => shown).map(({ path }) =>
      relative(path)
    );
  assertEquals(await shown("cd src; git show HEAD:README.md; git blame cart.ts"), ["README.md", "src/cart.ts"]);
  assertEquals(await shown("git diff --no-index .env.example .env"), [".env.example", ".env"]);
  assertEquals(await shown("git diff --stat .env; git log -- .env; git show HEAD:README.md > /dev/null"), []);
});

Deno.test("takenBy() tells what an add or a commit takes after the earlier actions", async () => {
  const taken = async (command) => {
    const actions = await follow(command);
    return takenBy(actions, actions.at(-1)!, new Timeline({}));
  };
  const modified = ["docs/release notes.md", "src/api/auth.ts", "src/api/routes.ts", "src/cart.ts"];
  for (
    const [command, expected] of Object.entries({
      "git commit -m x": ["src/api/auth.ts"],
      "git commit -am x": modified,
      "git commit -m x src/cart.ts": ["src/cart.ts"],
      "git reset && git add tests && git commit --amend": ["tests/checkout.test.ts"],
      "git add -f .env 'dist/*.css'": [".env", "dist/assets/app.css"],
      "git add .env": [],
      "rm README.md && git add -u README.md": ["README.md"],
    })
  ) assertEquals((await taken(command)).map(({ path }) => relative(path)), expected, command);
  const copied = await taken("cp .env a.txt && git add a.txt && git commit -m x a.txt");
  assertEquals(copied[0].sources, [box.path(".env")]);
  assertEquals(await (await taken("git add src/cart.ts"))[0].after!.text(), box.read("src/cart.ts"));
  assertEquals(await taken("git add --dry-run ."), []);
});

Deno.test("pushesOf() resolves a push to its updates", async () => {
  const [main, coupons] = box.git("rev-parse", "main", "feature/coupons").split("\n");
  for (
    const [command, expected] of Object.entries({
      "git push": [["refs/heads/main", main, false]],
      "git switch feature/coupons && git push -u origin HEAD": [["refs/heads/feature/coupons", coupons, false]],
      "git push origin +feature/coupons:x :y": [["refs/heads/x", coupons, "force"], ["refs/heads/y", undefined, false]],
      "git commit -m x && git push --force-with-lease": [["refs/heads/main", "new:commit-1", "lease"]],
      "git tag v1 && git push --tags": [["refs/tags/v1", main, false]],
      "git push --dry-run": undefined,
    })
  ) {
    const actions = await follow(command);
    const updates = (await pushesOf(actions, actions.at(-1)!, new Timeline({})))?.updates;
    assertEquals(updates?.map(({ ref, commit, forced }) => [ref, commit, forced]), expected, command);
  }
});
