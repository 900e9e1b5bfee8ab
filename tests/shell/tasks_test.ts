import { deadlineIn } from "../../lib/base/errors.ts";
import { actionsOf } from "../../lib/simulate/actions_of.ts";
import { assertEquals } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";
import { actionsIn, assertChanges, EXTRA_FILES, fuzz, quoted, shownBy, TASK_CASES } from "./script_cases.ts";

const JUSTFILE = `out := "dist"
alias c := clean
default: (drop "debug.log")
clean: && stamp
    rm -rf {{ out / "assets" }}
drop +files="server.log":
    @rm {{files}}
stamp:
    #!/usr/bin/env bash
    cd notes
    touch stamp
`;

const project = (await shop()).write({
  ...EXTRA_FILES,
  justfile: JUSTFILE,
  "tools/mise.toml": `[env]
OUT = "made"
[tasks]
stamp = "touch stamp"
[tasks.clean]
alias = "c"
depends = ["stamp"]
dir = "{{config_root}}/.."
run = ["rm -r dist", "touch $OUT"]
`,
  "tools/mise-tasks/logs/drop": '#!/bin/sh\nrm "../$1"\n',
  "berry/package.json": '{ "packageManager": "yarn@4.1.0", "scripts": { "prex": "touch pre", "x": "touch x" } }',
  "broken/package.json": '{ "scripts": ',
  "cycle/package.json": '{ "scripts": { "a": "npm run b", "b": "touch b && npm run a", "postinstall": "touch done" } }',
  "cycle/deno.json": '{ "tasks": { "c": { "command": "touch c", "dependencies": ["c"] } } }',
  "cycle/Makefile": "A = $(B)\nB = $(A)\nx: x y\n\t$(MAKE) x\ny:\n\techo $(A) > y\n",
  "vague/Makefile": "V := $(shell describe)\nbuild:\n\tcc -DV=$(V) $(CFLAGS) main.c\nclean:\n\trm -rf '$(V)'\n",
});
addEventListener("unload", () => project[Symbol.dispose]());

Deno.test("effectsOf() follows npm, deno task and make", () => assertChanges(project, TASK_CASES));

Deno.test("effectsOf() follows mise, rtk and what an unknown wrapper is handed", () =>
  assertChanges(project, [
    ["mise -C tools run clean", "+tools/stamp -dist +made"],
    ["cd tools && mise c", "+tools/stamp -dist +made"],
    ["cd tools && mise run stamp ::: logs:drop debug.log", "+tools/stamp -debug.log"],
    ["cd tools && mise run --dry-run clean", ""],
    ["mise exec node@22 -- rm -r notes", "-notes"],
    ["rtk proxy rm -r notes", "-notes"],
    ["rtk grep 'rm -r' src", ""],
    ["with-retries -n 3 rm -r notes", "-notes"],
    ["with-retries --title 'rm -r notes' true", ""],
  ]));

Deno.test("effectsOf() follows macOS's ditto, and GNU's programs by Homebrew's names", () =>
  assertChanges(project, [
    ["ditto README.md notes/todo.txt", "+notes/todo.txt"],
    ["ditto README.md notes", "+notes/README.md"],
    ["grm -r notes", "-notes"],
    ["gfind . -maxdepth 1 -name debug.log | gxargs rm", "-debug.log"],
  ]));

Deno.test("effectsOf() follows pnpm, yarn, bun, just and the helpers of scripts", () =>
  assertChanges(project, [
    ["pnpm clean", "-dist -coverage"],
    ["yarn run bundle", "-dist/bundle.js +dist/all.js"],
    ["bun run clean", "-dist -coverage"],
    ["bun build src/index.ts", ""],
    ["yarn --cwd berry x", "+berry/x"],
    ["pnpm -C mono --filter '!b' run wipe", "-mono/packages/a/a.txt"],
    ["cd mono && pnpm -r wipe", "-mono/packages/a/a.txt -mono/packages/b/b.txt"],
    ["cd mono && yarn workspace b wipe", "-mono/packages/b/b.txt"],
    ["npx -y rimraf@5 notes", "-notes"],
    ["pnpm exec rm -r notes", "-notes"],
    ["bun -e \"await Bun.write('a.txt', 'x')\"", "+a.txt"],
    ["node --run bundle", "+dist/all.js"],
    ["npx run-s 'cl*'", "-dist -coverage"],
    ["npx concurrently npm:clean 'rm debug.log'", "-dist -coverage -debug.log"],
    ["cd cycle && npm ci", "+cycle/done"],
    ["cd cycle && npm ci --ignore-scripts", ""],
    ["just", "-debug.log"],
    ["just drop", "-server.log"],
    ["just --dry-run clean", ""],
    ["cd src && just c", "-dist/assets +notes/stamp"],
  ]));

Deno.test("effectsOf() ends a task that calls itself", () =>
  assertChanges(project, [
    ["cd cycle && npm run a", "+cycle/b"],
    ["cd cycle && deno task c", "+cycle/c"],
    ["make -C cycle", "+cycle/y"],
  ]));

Deno.test("actionsOf() says what it cannot resolve in a task, and no more", async () => {
  for (
    const [command, kinds] of [
      ["make -C vague", []],
      ["make -C vague clean", ["delete"]],
      ["make clean OUT=$WHERE", ["delete"]],
      ["npm run clean -- $MORE", ["delete"]],
      ["npm run $SCRIPT", ["run"]],
      ["cd broken && npm test", ["run"]],
    ] as const
  ) {
    const actions = await actionsIn(project, command);
    assertEquals(actions.flatMap(({ unknown }) => unknown.map(({ kind }) => kind)), kinds, command);
  }
});

Deno.test("actionsOf() keeps a script's runner, its output, and the words of deno run", async () => {
  const [, git] = await actionsIn(project, "npm run reset");
  assertEquals([git.program, git.via.map(({ program }) => program)], ["git", ["npm"]]);
  assertEquals(await shownBy(project, "npm run show-config"), ".env");
  const [deno] = await actionsIn(project, "deno run -A main.ts approve");
  assertEquals([deno.opaque, deno.argv], [true, ["deno", "run", "-A", "main.ts", "approve"]]);
});

Deno.test("actionsOf() never throws on a Makefile", () =>
  fuzz(
    [
      "x:",
      "\n\t",
      "$(",
      "A",
      ":=",
      "+=",
      "ifeq ",
      "else",
      "endif",
      "define ",
      "endef",
      "%",
      "call ",
      "eval ",
      "foreach ",
      "$@",
    ],
    [EXTRA_FILES["c/Makefile"]],
    (text) => actionsIn(project, `cd c; make -f - <<< ${quoted(text)}`),
  ));

Deno.test("actionsOf() never throws on a justfile", () =>
  fuzz(
    ["x:", "\n  ", "{{", "}}", ":=", "set ", "alias ", "import ", "a", "&&", "env("],
    [JUSTFILE],
    (text) => actionsIn(project, `printf %s ${quoted(text)} > justfile; just; just c`),
  ));

Deno.test("actionsOf() never throws on a manifest or a workspace", async () => {
  const runs = [
    ["package.json", "mono/package.json", "npm test; npm run wipe -ws; yarn workspaces run wipe; run-s '*'"],
    ["deno.jsonc", "app/deno.jsonc", "deno task all; deno task -r 'gen:*'"],
    ["pnpm-workspace.yaml", "mono/pnpm-workspace.yaml", "pnpm -F '...b' wipe"],
  ] as const;
  for (const [file, sample, command] of runs) {
    // A pattern that starts at the root would search the whole disk.
    const write = (text: string) => `printf %s ${quoted(text.replace(/(?<!\w)\//g, ""))} > ${file}`;
    await fuzz(
      ["null", "1", '"scripts":', '"tasks":', '"workspaces":', '"__proto__"', "packages:", "!", "**"],
      [EXTRA_FILES[sample]],
      (text) => actionsIn(project, `cd mono; ${write(text)}; ${command}`),
    );
  }
});

Deno.test("actionsOf() reads a long Makefile in time", async () => {
  const words = Array.from({ length: 40_000 }, (_, index) => `w${index}`).join(" ");
  const text = `A := ${words}\nB := $(join $(filter $(A),$(A)),$(A) x)\nx:\n\trm $(lastword $(B))\n`;
  project.write({ "long/Makefile": text });
  const actions = await actionsOf("make -C long", { cwd: project.root, deadline: deadlineIn(10_000) });
  assertEquals(actions.at(-1)!.argv, ["rm", "x"]);
});
