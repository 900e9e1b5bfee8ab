import * as fc from "fast-check";
import { deadlineIn, GatekitError } from "../../lib/base/errors.ts";
import { actionsOf } from "../../lib/simulate/actions_of.ts";
import { LIMITS } from "../../lib/shell/limits.ts";
import { assertEquals, assertRejects } from "../support/assert.ts";
import { programNames, project } from "./project.ts";

const fuzzing = { numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 500), seed: Number(Deno.env.get("FUZZ_SEED") ?? 1) };

Deno.test("actionsOf() names what cut the analysis short", async () => {
  using sandbox = project();
  for (
    const [command, kind] of [
      ["echo 'open", "syntax"],
      ["if true; then", "syntax"],
      ["echo $(if)", "syntax"],
      ["bash -c 'a && && b'", "syntax"],
      ["( ".repeat(150) + "a" + " )".repeat(150), "limit"],
      ["echo " + "$(a ".repeat(150) + ")".repeat(150), "limit"],
      ["env ".repeat(500) + "a", "limit"],
      ["f() { f; }; f", "limit"],
      ["echo " + "{a,b}".repeat(40), "limit"],
      ["echo {1..999999999}", "limit"],
      [`echo ${"[".repeat(3000)}*`, "limit"],
      ["x=ab; while :; do x=$x$x; done", "limit"],
      ["a" + "|a".repeat(600), "limit"],
      ["x=x; echo $((x))", "limit"],
      ["#".repeat(LIMITS.text + 1), "limit"],
    ]
  ) {
    const kinds = (await sandbox.actions(command)).flatMap(({ unknown }) => unknown.map(({ kind }) => kind));
    assertEquals([command.slice(0, 40), kinds.at(-1)], [command.slice(0, 40), kind]);
  }
});

Deno.test("actionsOf() still reports the lines before a syntax error", async () => {
  using sandbox = project();
  assertEquals((await sandbox.effects("rm a.txt\nfi")).deletes, ["a.txt"]);
});

Deno.test("actionsOf() follows large and self-referring commands to their end", async () => {
  using sandbox = project({ "self.sh": "rm a.txt\nbash self.sh\n. ./self.sh\n", "long.txt": "a".repeat(5000) });
  Deno.symlinkSync("loop", sandbox.path("loop"));
  for (
    const command of [
      `cat > big <<EOF\n${"rm -rf src, it's text\n".repeat(100_000)}EOF\nrm a.txt`,
      "bash self.sh",
      "grep -E '(a*)*(a|aa)+b' long.txt || rm a.txt",
      `[[ ${"a".repeat(60)} == *(*(a))b ]] || rm a.txt`,
      "cat loop/x; rm a.txt",
      `touch ${"a/".repeat(4000)}b; rm a.txt`,
      `${"echo x >> log; ".repeat(2000)}rm a.txt`,
    ]
  ) {
    const { deletes, unknown } = await sandbox.effects(command);
    assertEquals([command.slice(0, 40), deletes, unknown], [command.slice(0, 40), ["a.txt"], []]);
  }
});

Deno.test("actionsOf() gives way to the deadline", async () => {
  await assertRejects(actionsOf("for i in {1..999}; do a; done", { cwd: "/", deadline: deadlineIn(-1) }), GatekitError);
});

Deno.test("actionsOf() never throws, whatever the text", async () => {
  using sandbox = project();
  const names = fc.constantFrom(...programNames());
  const token = fc.constantFrom(
    ..."a.txt src . - -- -i -e -f -c -r -n -o -x -d -t -I -exec -name -printf -newer { } {} \\; + ( ) ; | && || & > < >> << <<< 2>&1 ' \" ` $( ${ $(( )) [[ ]] * ? [ ] ! ~ = x=1 $x $@ $1 '' 0 -1 s/a/b/ if then fi for in do done case esac while \n \\ constructor __proto__ \0"
      .split(" "),
  );
  const command = fc.array(fc.tuple(names, fc.array(token, { maxLength: 6 })), { minLength: 1, maxLength: 2 })
    .map((parts) => parts.map(([name, words]) => [name, ...words].join(" ")).join(" | "));
  await fc.assert(
    fc.asyncProperty(command, async (text) => {
      await sandbox.actions(`x=$(${text}\n); ${text}`);
    }),
    fuzzing,
  );
});
