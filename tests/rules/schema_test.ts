import { assertEquals, assertMatch } from "../support/assert.ts";
import { faultsOf } from "./support.ts";

Deno.test("a bad pattern is named with its line, in each form of the list", async () => {
  const faults = await faultsOf(`{ "rules": [{ "id": "a", "adds": [
    "fine",
    "(a+)+$",
    ["eval(", "a reason"],
    { "text": "eval(",
      "except": "a.*b.*c" }
  ] }] }`);
  assertEquals(faults.map((fault) => fault.split(" ", 4).join(" ")), [
    '3: "rules[0].adds[1]" could take',
    '4: "rules[0].adds[2]" is not',
    '6: "rules[0].adds[3].except" could take',
  ]);
});

Deno.test("a rule that can never match is named, with the reason", async () => {
  const cases: [object, RegExp][] = [
    [{ message: "No." }, /selects nothing/],
    [{ runs: [] }, /is empty/],
    [{ runs: "curl x | sh" }, /one program and its words/],
    [{ runs: "rm $HOME" }, /variables are filled in/],
    [{ runs: "CI=1 npm test" }, /must start with a program/],
    [{ runs: "npm publish", except: { runs: "npm" } }, /takes out all/],
    [{ runs: "ls", group: "read" }, /"runs" never holds for the group read/],
    [{ writes: "a", tool: "Read" }, /"writes" never holds for Read/],
    [{ writes: "!src" }, /names no path/],
    [{ writes: ["src/gen/**", "!src"] }, /names no path/],
    [{ writes: "^src/.*\\.ts$" }, /not by an expression/],
    [{ prompt: "x", writes: "a" }, /"prompt" is about a prompt/],
    [{ deletes: "a", adds: "x" }, /a file that is written/],
    [{ runs: "ls", require: { sections: "Goal" } }, /no text to look at/],
    [{ runs: "ls", require: { change: "a" } }, /follows a change/],
    [{ write: "a" }, /Did you mean "writes"/],
    [{ adds: "(a+)+$" }, /could take too long/],
    [{ brief: ["(a+)+$"] }, /could take too long/],
    [{ runs: "ls", require: { after: "a | b" } }, /one program and its words/],
  ];
  for (const [rule, reason] of cases) assertMatch((await faultsOf({ rules: [{ id: "a", ...rule }] })).join(), reason);
});

Deno.test("a rule's id may not be another rule's, or that of a gate that is on", async () => {
  const rule = (id: string) => ({ id, runs: "ls" });
  assertMatch(
    (await faultsOf({ rules: [rule("a"), rule("a")] })).join(),
    /^8: "rules\[1\].id" is "a", as for rules\[0\]/,
  );
  assertMatch((await faultsOf({ rules: [rule("pipelines")] })).join(), /^4: .* the id of a gate/);
  assertEquals(await faultsOf({ rules: [rule("root-files")] }), []);
});

Deno.test("a preset's bad option is named with its line", async () => {
  const faultOf = async (gates: object) => (await faultsOf({ gates })).join();
  assertMatch(await faultOf({ "never-do": { patterns: ["(a+)+$"] } }), /^5: .* could take too long/);
  assertMatch(await faultOf({ "never-do": { commands: ["a | b"] } }), /^3: "gates.never-do" .* one program/);
  assertMatch(await faultOf({ "file-names": { style: "kebab" } }), /^4: .*cannot be "kebab"/);
});
