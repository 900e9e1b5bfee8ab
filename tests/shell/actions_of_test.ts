import { actionsOf } from "../../lib/simulate/actions_of.ts";
import { LIMITS } from "../../lib/shell/limits.ts";
import { assertEquals } from "../support/assert.ts";
import { project } from "./project.ts";

Deno.test("actionsOf() marks the actions whose failure the call survives", async () => {
  using sandbox = project();
  for (
    const [command, masked] of Object.entries({
      "a && b": "",
      "a; b": "a",
      "a || b": "ab",
      "a || true": "a",
      "a | b": "a",
      "a && b || c": "abc",
      "a || b && c": "ab",
      "a & b": "a",
      "! a": "a",
      "set -e; a; b": "",
      "set -e; a && b; c": "a",
      "set -e; a | b; c": "a",
      "set -eo pipefail; a | b; c": "",
      "set -e; set +e; a; b": "a",
      "a || exit 1; b": "",
      "a || exit 0; b": "ab",
      "a || { echo no; exit 1; }; b": "",
      "if a; then b; fi": "ab",
      "x=$(a)": "",
      "b $(a)": "a",
      "bash -ec 'a; b'": "",
      "bash -ec 'a; b'; c": "ab",
      "(a; b) && c": "a",
      "set -e; f() { a; b; }; f; c": "",
      "sudo a && b": "",
      "set -e; for i in 1; do a; done; b": "",
      "set -e; { a; b; } && c": "a",
    })
  ) {
    const names = (await sandbox.actions(command)).filter((action) => action.masked && /^[abc]$/.test(action.program));
    assertEquals([command, names.map(({ program }) => program).join("")], [command, masked]);
  }
});

Deno.test("actionsOf() shows the run inside each wrapper", async () => {
  using sandbox = project({ "go.sh": "#!/bin/sh\ntool go\n" });
  for (
    const [command, via] of Object.entries({
      "sudo -u root env A=1 timeout -k 1 5 tool go": "sudo env timeout",
      "sudo -Eu root tool go": "sudo",
      "nohup nice -n 3 /opt/tool go": "nohup nice",
      "script -qc 'tool go' /dev/null": "script",
      "script -q /dev/null tool go": "script",
      "unbuffer tool go": "unbuffer",
      "expect -c 'spawn tool go; expect eof'": "expect",
      "tmux new -d -s x 'tool go'": "tmux",
      "tmux send-keys -t x 'tool go' Enter": "tmux",
      "screen -dmS x tool go": "screen",
      "uv run --with x tool go": "uv",
      "poetry run tool go": "poetry",
      "watch -n 1 tool go": "watch",
      "echo go | xargs tool": "xargs",
      "parallel tool ::: go": "parallel",
      "busybox sh -c 'tool go'": "busybox sh",
      "./go.sh": "go.sh",
      "su -c 'tool go'": "su",
      "t=to; ${t}ol go": "",
      "Tool.exe go": "",
      "eval tool go": "eval",
      "mise exec node@20 -- tool go": "mise",
    })
  ) {
    const run = (await sandbox.actions(command)).find(({ program }) => program === "tool");
    assertEquals([command, run?.argv.slice(1), run?.via.map(({ program }) => program).join(" ")], [
      command,
      ["go"],
      via,
    ]);
  }
});

Deno.test("actionsOf() describes each run", async () => {
  using sandbox = project();
  const [, , fetch, unpack, shell] = await sandbox.actions('cd src; export A=1; B=2 fetch "$URL" | gunzip | sh &');
  assertEquals([fetch.argv, fetch.unresolved, fetch.env, fetch.cwd], [
    ["fetch", "$URL"],
    [1],
    { A: "1", B: "2" },
    sandbox.path("src"),
  ]);
  assertEquals([fetch, unpack, shell].map(({ opaque, piped, background }) => [opaque, piped, background]), [
    [true, true, true],
    [false, true, true],
    [false, false, true],
  ]);
  assertEquals([shell.fedBy, shell.unknown.map(({ kind }) => kind)], [[fetch, unpack], ["run"]]);
  for (
    const command of [
      'bash -c "$(curl x)"',
      "bash <(curl x)",
      "curl -o i.sh x && sh i.sh",
      'eval "$(curl x)"',
      "curl x | sudo bash -s",
    ]
  ) {
    const runner = (await sandbox.actions(command)).find(({ unknown }) => unknown.length);
    assertEquals([command, runner?.fedBy.some(({ program }) => program === "curl")], [command, true]);
  }
  assertEquals((await sandbox.actions("echo 'DROP TABLE t' | psql"))[1].stdin, "DROP TABLE t\n");
  assertEquals(await (await sandbox.actions("psql < b.txt"))[0].input!(), "c\n");
});

Deno.test("actionsOf() takes every branch that it cannot decide", async () => {
  using sandbox = project();
  for (
    const [command, deletes] of Object.entries({
      "if tool; then rm a.txt; else rm b.txt; fi": "a.txt b.txt",
      "case $X in 1) rm a.txt;; *) rm b.txt;; esac": "a.txt b.txt",
      "tool && rm a.txt || rm b.txt": "a.txt b.txt",
      "tool || exit; rm a.txt": "a.txt",
      "tool && exit; rm a.txt": "a.txt",
      "bash -ec 'tool; true' || rm a.txt": "a.txt",
      "(tool || exit 1; true) || rm a.txt": "a.txt",
      "trap 'rm a.txt' ERR; tool": "a.txt",
      "trap 'rm a.txt' ERR; true": "",
      "tool; [ -f made ] && rm a.txt": "a.txt",
      "while tool; do rm a.txt; done": "a.txt",
      "while true; do tool && break; sleep 1; done; rm a.txt": "a.txt",
      "tool || rm a.txt; [ -f a.txt ] && rm b.txt": "a.txt b.txt",
      "[ $(date +%u) = 9 ] && rm a.txt": "a.txt",
      "rm ~/x": "~/x",
      "tool && cd src && rm x.ts": "src/x.ts",
      "cd missing && rm x": "missing/x",
      "mkdir a b; cd a b; rm a.txt": "a.txt",
      "tool; cd made || rm a.txt": "a.txt",
      "tool; if cd made; then rm x; else rm a.txt; fi": "made/x a.txt",
      "tool; cd made || exit 1; rm x": "made/x",
      "if tool; then f() { true; }; fi; f || rm a.txt": "a.txt",
      "cp -n a.txt b.txt && cd src; rm x.ts": "src/x.ts",
      "mv a.txt b.txt nowhere; rm *.txt": "a.txt b.txt",
      "mv a.txt a.txt && rm b.txt || rm *.txt": "b.txt a.txt",
      "tool; cd made; rm x": "made/x",
      "for i in $(tool); do break; done; rm a.txt": "a.txt",
      "fd -e ts -x rm": "src/x.ts",
      "rimraf '**/*.ts'": "src/x.ts",
      "rename 's/a\\.(\\w+)/c.$1/' a.txt b.txt": "a.txt",
      "rg -l TODO | xargs rm": "src/x.ts",
    })
  ) {
    const effects = await sandbox.effects(command);
    assertEquals([command, effects.deletes.join(" "), effects.unknown], [command, deletes, []]);
  }
});

Deno.test("actionsOf() reports what it cannot resolve, and nothing else", async () => {
  using sandbox = project();
  for (
    const [command, kinds] of Object.entries({
      'rm -rf "$BUILD_DIR"/*': "delete",
      'rm -rf "${DIR:-}"/*': "delete",
      "cd $X; rm a": "delete",
      "cd $X && rm *": "delete",
      "echo > $OUT": "write",
      "cat $F": "read",
      "tool | xargs rm": "delete",
      "find $X -delete": "delete",
      "$CMD x": "run",
      "tool | tar x": "write",
      "tool | patch -p1": "write",
      "if tool; then d=a; else d=b; fi; rm $d": "delete",
      '[ -n "$X" ] && cd src; rm a': "delete",
      "tool | while read f; do rm $f; done": "delete",
      "d=a; for i in 1 2; do tool && { d=b; break; }; done; rm $d": "delete",
      "d=a; while tool; do rm $d; d=b; done": "delete",
      "seq 6000 | xargs -n1 rm": "delete",
      "f() { tool && return; d=b; }; d=a; f; rm $d": "delete",
      "tool --flag $X": "",
      "echo $X": "",
      "cd $X && ls": "",
      'out=$(mktemp -d); tool > "$out/run.txt"': "",
      "tool > /tmp/o.$$.$(date +%s)": "",
      'PY=$(command -v python3); "$PY" -V': "",
      "source .venv/bin/activate": "",
      'eval "$(ssh-agent -s)"': "",
      "./gradlew build": "",
      "if tool; then d=a; else d=a; fi; rm $d": "",
      "while true; do tool; done": "",
      "find . | xargs wc -l": "",
      "mkdir -p $X": "",
    })
  ) {
    const found = new Set((await sandbox.actions(command)).flatMap(({ unknown }) => unknown.map(({ kind }) => kind)));
    assertEquals([command, [...found].join()], [command, kinds]);
  }
  assertEquals((await sandbox.actions("rm -r src/$X"))[0].unknown[0].beneath, sandbox.path("src"));
});

Deno.test("actionsOf() only glances at a large tree for a search that changes nothing", async () => {
  using sandbox = project({ "vendor/lib/.env": "" });
  for (let at = 0; at < LIMITS.glance; at++) Deno.linkSync(sandbox.path("a.txt"), sandbox.path(`vendor/lib/${at}`));
  for (const command of ["find . -name .env | xargs cat", "find . -name .env -exec cat {} +"]) {
    const actions = await sandbox.actions(command);
    assertEquals(actions.flatMap(({ reads }) => reads.map(({ path }) => sandbox.short(path))), [".env"]);
    assertEquals(actions.flatMap(({ unknown }) => unknown.map(({ kind }) => kind)), ["read"]);
  }
  assertEquals((await sandbox.effects("find . -name .env -delete")).deletes, [".env", "vendor/lib/.env"]);
});

Deno.test("actionsOf() spells Windows paths one way", async () => {
  const actions = await actionsOf("rm -rf coverage ../shop-old /d/tmp/a 'D:\\tmp\\b'", { cwd: "D:\\code\\shop" });
  assertEquals(actions[0].deletes.map(({ path }) => path), [
    "D:/code/shop/coverage",
    "D:/code/shop-old",
    "D:/tmp/a",
    "D:/tmp/b",
  ]);
});

Deno.test("actionsOf() lists an archive that is on disk", async () => {
  using sandbox = project();
  await sandbox.run(["tar", "czf", "all.tgz", "src", "a.txt"]);
  sandbox.git("init", "-q");
  sandbox.git("add", "src");
  sandbox.git("archive", "-o", "all.zip", sandbox.git("write-tree"));
  assertEquals((await sandbox.effects("tar xf all.tgz -C out")).writes, ["out/src/x.ts", "out/a.txt"]);
  assertEquals((await sandbox.effects("unzip -o all.zip")).writes, ["src/x.ts"]);
});

Deno.test("actionsOf() gives each program the variables that are exported when it runs", async () => {
  using sandbox = project();
  const command = "export A=1; B=2; run; export B; C=3 run | run; (unset A; run); A=4; timeout 9 run; export -n B; run";
  const runs = (await sandbox.actions(command)).filter(({ program }) => program === "run");
  assertEquals(runs.map(({ env }) => env), [
    { A: "1" },
    { A: "1", B: "2", C: "3" },
    { A: "1", B: "2" },
    { B: "2" },
    { A: "4", B: "2" },
    { A: "4" },
  ]);
});

Deno.test("actionsOf() keeps an array in order, and counts a negative position from its end", async () => {
  using sandbox = project();
  const actions = await sandbox.actions('a=(x y); a[10]=z; a[9]=w; a+=(u); a[-1]=v; unset "a[0]"; run "${a[@]}"');
  assertEquals(actions.at(-1)!.argv, ["run", "y", "w", "z", "v"]);
});
