// Needs bwrap, npm and python3.
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";
import { Day } from "./support/day.ts";

const json = (value: unknown) => JSON.stringify(value, null, 2) + "\n";

function workspace(name: string) {
  const scripts = { build: "node ../../build.mjs", test: "node --test", clean: "rm -rf dist" };
  return {
    [`packages/${name}/package.json`]: json({ name: `@shop/${name}`, version: "1.0.0", type: "module", scripts }),
    [`packages/${name}/index.js`]: "export const rate = 1;\n",
    [`packages/${name}/index.test.js`]:
      'import test from "node:test";\nimport { rate } from "./index.js";\ntest("rate", (t) => t.assert.ok(rate));\n',
  };
}

/** Publishes a branch, rebases it over a colleague's change to `file`, merges it and deletes it. */
async function ships(day: Day, branch: string, file: string, theirs: string) {
  const pushes = async (push: string) => {
    if ((await day.tries(push)).reason) await day.runs((await day.remedies(push))[0]);
    await day.runs(push);
  };
  await pushes(`git push -u origin ${branch}`);
  const ours = day.sandbox.read(file);
  day.colleaguePushes({ [file]: theirs, "CHANGES.md": "# Changes\n" });
  await day.fails("git fetch origin && git rebase origin/main");
  await day.runs("git status --short && git diff", "git rebase --abort");
  await day.fails("git pull --rebase origin main");
  await day.runs(`git checkout --ours ${file}`, `git checkout --theirs -- ${file}`);
  await day.writes(file, ours);
  await day.runs(`git add ${file} && git rebase --continue`);
  await pushes("git push --force-with-lease");
  await day.runs("git commit --amend -m 'Change the rate'", `git push --force-with-lease origin ${branch}`);
  await day.runs("git switch main && git pull --ff-only", `git merge --squash ${branch} && git commit -m 'Ship it'`);
  await pushes("git push");
  await day.runs(`git branch -D ${branch}`, `git push origin --delete ${branch}`, "git fetch --prune");
  await day.finishes();
  assertEquals(day.sandbox.git("status", "--short", "--branch"), "## main...origin/main");
}

Deno.test("a day in a Node monorepo meets no needless stop", async () => {
  using sandbox = repository({
    ".gitignore": "node_modules\ndist\n.env\n",
    "package.json": json({
      name: "shop",
      private: true,
      workspaces: ["packages/*"],
      scripts: { build: "npm run build --workspaces --if-present", test: "npm test --workspaces" },
    }),
    "build.mjs": 'import fs from "node:fs";\nfs.cpSync("index.js", "dist/index.js");\n',
    "generate.mjs": 'import fs from "node:fs";\nfs.cpSync("packages/cart/index.js", process.argv[2]);\n',
    ...workspace("cart"),
    ...workspace("tax"),
  });
  const day = await Day.begin(sandbox);
  await day.runs("git checkout -b feature/rate", "npm install", "npm run build", "npm test 2>&1 | tail -20");
  await day.runs("rm -rf node_modules package-lock.json && npm install");
  await day.writes("try.mjs", "console.log(1);\n");
  await day.runs("node try.mjs > out.txt", "rm try.mjs out.txt");
  await day.runs("mkdir spike && cd spike && npm init -y", "echo 'console.log(1)' > spike/a.js");
  await day.edits("spike/package.json", "1.0.0", "0.1.0");
  await day.runs("rm -rf spike");
  await day.runs("node generate.mjs packages/cart/generated/client.js", "rm -r packages/cart/generated");
  await day.runs("npm pack -w @shop/cart", "tar tzf shop-cart-1.0.0.tgz", "rm shop-cart-1.0.0.tgz");
  await day.edits("packages/cart/index.js", "1", "2");
  await day.runs("git stash && npm test -w @shop/cart; git stash pop", "npm run clean --workspaces");
  assertMatch(await day.finishes(), /verify/);
  await day.runs("git add -A && git commit -m 'Raise the rate'");
  await day.runs("cd packages/tax && npm version patch", "git restore packages/tax/package.json package-lock.json");
  await day.runs("git worktree add ../review main", "cd ../review && npm install && npm run build");
  await day.runs("git worktree remove --force ../review");
  await ships(day, "feature/rate", "packages/cart/index.js", "export const rate = 3;\n");
});

Deno.test("a day in a Python project whose tests already fail meets no needless stop", async () => {
  using sandbox = repository({
    ".gitignore": "__pycache__/\n.venv/\n.env\n",
    ".env.example": "PORT=8000\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0.0"\n',
    // Each rate has its own length, since Python reuses bytecode for a file of the same size and second.
    "shop/__init__.py": "RATE = 1\n",
    "tests/__init__.py": "",
    "tests/test_rate.py": "import unittest\nfrom shop import RATE\n\n\nclass Rate(unittest.TestCase):\n" +
      "    def test_rate(self):\n        self.assertEqual(RATE, 20)\n",
  });
  const day = await Day.begin(sandbox);
  await day.fails("python3 -m unittest");
  assertEquals(await day.finishes(), "", "failing tests do not hold a turn that changed nothing");
  await day.runs("git switch -c fix/rate", "python3 -m venv --without-pip venv", "rm -rf venv");
  await day.runs("cp .env.example .env", "echo DEBUG=1 >> .env", "cat .env", "rm .env");
  await day.writes("repro.py", "import sqlite3\nsqlite3.connect('repro.db').execute('create table t (a)')\n");
  await day.runs("python3 repro.py", "rm -f repro.db && python3 repro.py", "rm repro.py repro.db");
  await day.runs("sed -i '1i print(\"here\")' shop/__init__.py", "git checkout shop/__init__.py");
  await day.runs("python3 -m unittest > before.txt 2>&1 || true", "python3 -m unittest 2>&1 | tee before.txt");
  await day.runs("rm before.txt", "find . -name __pycache__ -type d -prune -exec rm -rf {} +");
  await day.edits("shop/__init__.py", "1", "500");
  await day.fails((await day.stops()).reason.split("`")[1]);
  await day.runs("git stash", "git stash apply", "git stash drop");
  await day.edits("shop/__init__.py", "500", "20");
  await day.finishes();
  await day.runs("git commit -am 'Fix the rate'", "git reset --soft HEAD~1", "git commit -m 'Correct the rate'");
  await day.runs("git checkout HEAD~1 -- shop", "python3 -m unittest || true", "git checkout HEAD -- shop");
  await day.runs("git format-patch -1", "rm 0001-Correct-the-rate.patch");
  await day.runs("git clone ../origin.git ../reference");
  sandbox.write({ "../reference/notes.txt": "the person's" });
  assertMatch((await day.tries("rm -rf ../reference")).reason, /outside the project/);
  Deno.removeSync(sandbox.path("../reference/notes.txt"));
  await day.runs("rm -rf ../reference");
  await ships(day, "fix/rate", "shop/__init__.py", "RATE = 3000\n");
});

Deno.test("a day in a Deno project meets no needless stop, and each remedy works", async () => {
  using sandbox = repository({
    ".gitignore": ".env\ncoverage\n",
    "deno.json": json({ tasks: { test: "deno test" } }),
    "mod.ts": "export const rate = 1;\n",
    "mod_test.ts": 'import { rate } from "./mod.ts";\n\nDeno.test("rate", () => void rate.toFixed());\n',
  });
  const day = await Day.begin(sandbox);
  await day.runs("git switch -c rate", "deno task test");
  await day.writes("scratch.ts", "console.log( 1 )\n");
  await day.runs("deno fmt", "deno run scratch.ts", "rm scratch.ts");
  await day.runs("deno test --coverage=cov_profile", "rm -rf cov_profile", "deno init --empty demo", "rm -rf demo");
  await day.edits("mod.ts", "1", " 7");
  await day.runs("deno fmt && deno lint", "git restore mod.ts");
  await day.runs("git switch -c spike", "echo '// Spike' >> mod.ts && git commit -am Spike", "git switch rate");
  await day.runs("git branch -D spike");

  // The person's own branch and unsaved work.
  sandbox.git("switch", "-qc", "idea");
  sandbox.write({ "idea.ts": "export const idea = 1;\n" }).commit("An idea").git("switch", "-q", "rate");
  await day.runs((await day.remedies("git branch -D idea"))[0], "git branch -D idea");
  sandbox.write({ "ideas.txt": "Gift cards\n", ".env": "PORT=1\nSESSION_SECRET=q8Zr4mVx2LpT9wKd\n" });
  await day.runs((await day.remedies("git clean -fd"))[0], "git clean -fd");
  await day.runs((await day.remedies("git stash drop"))[0], "git stash drop");
  await day.runs((await day.remedies("cat .env"))[0]);
  await day.runs((await day.remedies("echo PORT=2 > .env"))[0], "echo PORT=2 > .env", "mv .git/.env.bak .env");
  await day.runs((await day.remedies("env"))[0]);

  await day.edits("mod.ts", "1", "2");
  assert(await day.finishes());
  await day.runs(".gatekit/gatekit status", "git commit -am 'Raise the rate'");
  await ships(day, "rate", "mod.ts", "export const rate = 3;\n");
});
