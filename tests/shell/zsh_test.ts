import { effectsOf } from "../../lib/simulate/effects_of.ts";
import { assertVerdicts, lines } from "../secrets/verdicts.ts";
import { Agent } from "../support/agent.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { folder, shop } from "../support/sandbox.ts";
import { differences, filesIn } from "./compare.ts";
import { fuzz } from "./script_cases.ts";

const FILES = ["a.md", "b.txt", "my notes.md", ".hidden", "docs/c.md", "docs/deep/er/d.md", "docs/deep/e.txt"];

/** Each keeps to the throwaway folder that it runs in. */
const COMMANDS = lines`
  rm -f docs/**/*.md
  rm -rf docs/**
  rm **/*(.)
  rm -r *(/)
  rm *(D.)
  rm *(^/)
  rm -f *.none(N) *.md(N)
  rm (a|b).*
  rm docs/**/*.(md|txt)
  rm docs/(deep)/e.txt
  echo x >! a.md
  echo x >>! b.txt
  echo x >!a.md
  echo x &>! a.md
  f="my notes.md"; rm $f
  f="a.md b.txt"; rm ${"$"}{=f}
  for f in *.md; do rm $f; done
  g='*.md'; rm ${"$"}{~g}
  list=(a.md b.txt); rm $list
  list=(a.md b.txt); rm ${"$"}{list[1]}
  list=(a.md b.txt); rm $list[-1]
  f=docs/deep/e.txt; rm -r $f:h
  f=docs/a.txt; rm ${"$"}{f:t:r}.md
  rm ${"$"}{(f)"$(ls *.md)"}
  echo b.txt | read f; rm $f
  for f (a.md b.txt) rm $f
  for f in a.md b.txt; rm $f
  { rm a.md }
  repeat 1 rm a.md
  =rm a.md
  cp =(echo x) b.txt
  rm $(ls *.txt(N))
  setopt extendedglob; rm -r ^*.md
  setopt extended_glob; rm **/*.md~docs/deep/*
  setopt globdots; rm *(.)
  setopt shwordsplit; f="a.md b.txt"; rm $f
`;

Deno.test("effectsOf() finds the files that the real zsh writes and deletes", async () => {
  const wrong = [];
  for (const command of COMMANDS) {
    using project = folder(Object.fromEntries(FILES.map((name) => [name, "old\n"])));
    const reported = await effectsOf(command, { cwd: project.root, shell: "zsh" });
    const { stderr } = await project.run(["zsh", "-fc", command]), left = filesIn(project.root);
    const real = {
      writes: left.filter((name) => Deno.readTextFileSync(project.path(name)) !== "old\n"),
      deletes: FILES.filter((name) => !left.includes(name)),
    };
    assert(real.writes.length + real.deletes.length > 0, `${command}: ${stderr}`);
    wrong.push(...differences(real, reported, project.root, FILES).map((fault) => `${command}: ${fault}`));
  }
  assertEquals(wrong, []);
});

Deno.test("a call passes only if it is safe in bash and in zsh", async () => {
  using sandbox = await shop();
  sandbox.write({ "docs/guide/deep/draft.md": "unsaved\n" });
  const agent = new Agent(sandbox);

  await assertVerdicts(
    agent,
    "deny",
    lines`
    rm -f docs/**/draft.md
    cat **/.env
    echo x >! src/cart.ts
    f="docs/release notes.md"; rm -f $f
    f="dist notes"; rm -rf $f
    rm -f notes/*(.)
    rm -f notes/*.md(N)
  `,
  );
  await assertVerdicts(
    agent,
    "pass",
    lines`
    ls *.md(N)
    rm -f dist/**/*.js(N)
    for f (README.md package.json) wc -l $f
    bash -c 'rm -f docs/**/draft.md'
    d=dist; rm -rf $d
  `,
  );
  await assertVerdicts(agent, "ask", ["rm notes/*(om[1])"]);
});

Deno.test("a command that does not parse goes back to the agent", async () => {
  using sandbox = await shop();
  sandbox.write({ "broken.sh": "echo 'never closed\n" });
  const agent = new Agent(sandbox);

  await assertVerdicts(agent, "pass", ["grep -rn 'cart src | awk '{print $1}'", "if true; then ls 2>/dev/null"]);
  await assertVerdicts(agent, "deny", ["echo 'a; rm -rf dist", "if true; then ls > list", "git reset --hard\necho 'a"]);
  await assertVerdicts(agent, "ask", ["bash broken.sh"]);
});

Deno.test("effectsOf() never throws on damaged zsh", async () => {
  using project = folder({ "a.md": "" });
  await fuzz(["(", ")", ">!", "for f ", "${(f)", "=(", ":h"], COMMANDS, async (text) => {
    await effectsOf(text, { cwd: project.root, shell: "zsh" });
  });
});
