import { relativeTo } from "../../lib/base/path.ts";
import { effectsOf } from "../../lib/simulate/effects_of.ts";
import { assertEquals } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";
import { changesOf, listed, shownBy } from "./script_cases.ts";

const project = await shop();
addEventListener("unload", () => project[Symbol.dispose]());

/** What a command changes, with `?` for each unknown, when the session wrote everything in `tools/`. */
async function changes(command: string) {
  const writtenBySession = (path: string) => path.startsWith(project.path("tools/"));
  const { writes, deletes, unknown } = await effectsOf(command, { cwd: project.root, writtenBySession });
  const marked = (mark: string, paths: string[]) => paths.map((path) => mark + relativeTo(project.root, path));
  return [...marked("+", writes), ...marked("-", deletes), ...unknown.map(() => "?")].sort();
}

async function assertScripts(runner: string, file: string, start: string, cases: string[][]) {
  for (const [code, expected] of cases) {
    project.write({ [file]: `${start}\n${code}\n` });
    assertEquals(await changes(`${runner} ${file}`), listed(expected), code.slice(0, 200));
  }
}

const python = (cases: string[][]) =>
  assertScripts("python3", "tools/x.py", "import os, shutil, subprocess, sys, lib\nfrom pathlib import Path", cases);
const node = (cases: string[][]) =>
  assertScripts(
    "node",
    "tools/x.cjs",
    "const fs = require('fs'), path = require('path'), lib = require('lib');",
    cases,
  );

Deno.test("effectsOf() reads the session's script, however it is started", async () => {
  const javascript = "import fs from 'node:fs'; const name: string = process.argv[2]; fs.rmSync(name);";
  const script = "import os, sys\nos.remove(sys.argv[1])\n";
  project.write({
    "tools/a.ts": javascript,
    "tools/d.ts": "#!/usr/bin/env -S deno run -A\nawait Deno.remove(Deno.args[0]);",
    "tools/bunny": `#!/usr/bin/env bun\n${javascript}`,
    "tools/a.py": script,
    "tools/b.py": `#!/usr/bin/env python3\n${script}`,
    "tools/saved.py": `\uFEFF${script.replaceAll("\n", "\r\n")}`,
    "tools/uvy": `#!/usr/bin/env -S uv run --script\n${script}`,
    "tools/a.php": "<?php unlink($argv[1]);",
  });
  for (
    const command of [
      ...["node", "tsx", "npx tsx", "ts-node", "bun", "bun run"].map((runner) => `${runner} tools/a.ts`),
      ...["deno run -A ", "deno -A ", "./"].map((runner) => `${runner}tools/d.ts`),
      ...["python3 -u", ".venv/bin/python", "uv run", "uv run python", "poetry run python"].map((runner) =>
        `${runner} tools/a.py`
      ),
      ...["./tools/b.py", "tools/uvy", "tools/bunny", "python3 tools/saved.py", "php tools/a.php"],
    ]
  ) assertEquals(await changes(`${command} debug.log`), ["-debug.log"], command);
});

Deno.test("effectsOf() does not read a script that the session did not write", async () => {
  project.write({ "theirs.py": "import os\nos.remove('debug.log')", "theirs.ts": "Deno.removeSync('debug.log')" });
  for (const command of ["python3 theirs.py", "deno run -A theirs.ts", "bun theirs.ts", "python3 tools/missing.py"]) {
    assertEquals(await changes(command), [], command);
  }
});

Deno.test("effectsOf() finds what a script is sure to do", async () => {
  await python([
    [
      "def main():\n  shutil.rmtree(Path(__file__).parent.parent / 'notes')\nif __name__ == '__main__':\n  sys.exit(main())",
      "-notes",
    ],
    ["if lib.verbose: print('hello')\nos.remove(lib.name())\nos.remove('debug.log')", "-debug.log"],
    ["for f in ['a', 'b']:\n  if lib.test(f): continue\nos.remove('debug.log')", "-debug.log"],
    ["def log():\n  if lib.quiet: return\nlog()\nassert os.path.exists('notes')\nos.remove('debug.log')", "-debug.log"],
    ["for f in Path('.').glob('*.log'):\n  try: f.unlink()\n  except OSError: continue", "-debug.log -server.log"],
    ["subprocess.run(['rm', 'debug.log'])", "-debug.log"],
  ]);
  await node([
    ["if (require.main === module) fs.rmSync(path.join(__dirname, '..', 'debug.log'));", "-debug.log"],
    [
      "async function main() { await fs.promises.rm('debug.log'); }\nmain().catch(() => process.exit(1));",
      "-debug.log",
    ],
    ["try { fs.rmSync('debug.log'); } catch (error: unknown) { process.exit(1); }", "-debug.log"],
    ["const all = []; for (const f of ['debug.log']) all.push(f); all.forEach((f) => fs.rmSync(f));", "-debug.log"],
  ]);
});

Deno.test("effectsOf() says nothing of what a script only may do", async () => {
  const wipe = "shutil.rmtree('notes')";
  await python([
    "shutil.rmtree(input())",
    "shutil.rmtree(os.environ['OUT'])",
    "shutil.rmtree(os.environ.get('OUT', 'notes'))",
    "shutil.move('notes', lib.place())",
    "open('README.md', lib.mode())",
    "os.system(f'rm -rf notes {lib.more()}')",
    "os.system('rm -rf $OUT')",
    `exec(lib.code())\n${wipe}`,
    `if lib.ask(): ${wipe}`,
    `def never(): ${wipe}`,
    `class A:\n  def never(self): ${wipe}`,
    `@lib.maybe\ndef f(): ${wipe}\nf()`,
    `def f():\n  yield\n  ${wipe}\nf()`,
    `try: lib.work()\nexcept Exception: ${wipe}`,
    `if input() != 'y': sys.exit(1)\n${wipe}`,
    `try: sys.exit(0)\nfinally: pass\n${wipe}`,
    `assert lib.ready()\n${wipe}`,
    `def main():\n  if lib.args().dry_run: return\n  ${wipe}\nmain()`,
    "for f in ['notes']:\n  if lib.keep(f): continue\n  shutil.rmtree(f)",
    "old = []\nfor f in ['notes']:\n  if lib.old(f): old.append(f)\nfor f in old: shutil.rmtree(f)",
    "for f in [f for f in ['notes'] if lib.old(f)]: shutil.rmtree(f)",
    "old = ['notes']\nlib.prune(old)\nfor f in old: shutil.rmtree(f)",
    "old = ['notes']\nold.remove(lib.keep())\nfor f in old: shutil.rmtree(f)",
    "f = None\nif lib.ask(): f = 'notes'\nif f: shutil.rmtree(f)",
    "def f():\n  if lib.ask(): return None\n  return 'notes'\nshutil.rmtree(f())",
    `if lib.ask(): os.chdir('dist')\n${wipe}`,
    "if lib.ask(): os.rename('README.md', 'old.md')\nopen('README.md', 'w')",
    `${wipe}\ndef (:`,
    `x = ${"[".repeat(2000)}${"]".repeat(2000)}\n${wipe}`,
  ].map((code) => [code, ""]));
  await node([
    "['debug.log'].filter((f) => lib.old(f)).forEach((f) => fs.rmSync(f));",
    "lib.on('event', () => fs.rmSync('debug.log'));",
    "process.env.CLEAN && fs.rmSync('debug.log');",
    "fs.rmSync('notes', lib.options);",
    "a: for (const x of [1]) { for (const y of [1]) continue a; fs.rmSync('debug.log'); }",
    "if (require.main !== module) fs.rmSync('debug.log');",
  ].map((code) => [code, ""]));
});

Deno.test("effectsOf() reads a script that the same call wrote in the same way", async () => {
  const code = "import os\nos.remove('debug.log')\nos.remove(input())\nif input(): os.remove('server.log')";
  assertEquals(await changesOf(project, `cat > y.py <<'EOF'\n${code}\nEOF\npython3 y.py`), ["+y.py", "-debug.log"]);
});

Deno.test("actionsOf() counts a secret as shown only when a script is sure to print it", async () => {
  for (
    const [code, shown] of [
      ["print(open('.env').read())", ".env"],
      ["if input(): print(open('.env').read())", ""],
      ["import lib, os; print(lib.fetch(os.environ['TOKEN']))", ""],
    ]
  ) assertEquals(await shownBy(project, `echo "${code}" > y.py; python3 y.py`), shown, code);
});
