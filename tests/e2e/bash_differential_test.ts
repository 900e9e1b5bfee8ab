import * as fc from "fast-check";
import { ifVisible, lstat } from "../../lib/base/files.ts";
import { effectsOf } from "../../lib/simulate/effects_of.ts";
import { differences, filesIn } from "../shell/compare.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { folder, type Sandbox } from "../support/sandbox.ts";

const fuzzing = { numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 200), seed: Number(Deno.env.get("FUZZ_SEED") ?? 1) };
const FILES = {
  "a.txt": "one\ntwo\n",
  "b.log": "TODO\n",
  "c d.txt": "x\n",
  ".dot": "x\n",
  "src/m.ts": "TODO\n",
  "src/deep/n.ts": "x\n",
};
const pick = fc.constantFrom;

/** Runs a command where nothing but the project can be changed. */
function confined(sandbox: Sandbox, command: string) {
  const walls = "--unshare-all --die-with-parent --new-session --cap-drop ALL --ro-bind / / --dev /dev --proc /proc"
    .split(" ");
  return sandbox.run([
    "bwrap",
    ...walls,
    "--bind",
    sandbox.root,
    sandbox.root,
    "--chdir",
    sandbox.root,
    "bash",
    "-O",
    "extglob",
    "-c",
    command,
  ]);
}

/** Fills each `%` of a template with a generated part. */
function filled(part: fc.Arbitrary<string>, ...templates: string[]) {
  return fc.tuple(pick(...templates), part, part, part).map(([template, ...parts]) =>
    template.replace(/%(?=[ ;)]|$)/g, () => parts.pop()!)
  );
}

Deno.test("generated words expand as they do in bash", async () => {
  using sandbox = folder(FILES);
  const setup = "v=src/m.ts; s=' p  q '; e=; g='*.txt'; n=3; l=(x 'y z' ''); set -- 1 '2 3';";
  const piece = pick(
    ...String
      .raw`a * ? .txt src/ [a-c] [!a]* \* '*' "" '$v' $v $s "$s" $e "$e" $g "$g" $@ "$@" "$*" $# {a,b} {1..3} {,x} {a,{b,c}d} @(a|b).* !(*.txt) $'\x41' $((n*2+1)) $(ls) "$(ls)" $(cat<a.txt)`
      .split(" "),
    ...'v%.ts v##*/ v#*. v%%/* v/m/x v//[st]/_ v/#s/ v/%s/x v:1:3 v:(-2) v^ v^^ #v e:-$s e-x e:+x v:+"$s" l[1] l[@] l[*] l[@]:1 #l[@] !l[@] l[@]/y/w l[-2] @:2'
      .split(" ").flatMap((inner) => [`\${${inner}}`, `"\${${inner}}"`]),
  );
  const word = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(""))
    // A letter after a name would make another name, which is not set.
    .filter((text) => !/\$[vseg][a-z{]/.test(text) && !/[?*]\(|[@$][@!]\(/.test(text));
  await fc.assert(
    fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 4 }), async (words) => {
      const command = `${setup} printf '<%s>' ${words.join(" ")}`;
      const { runs } = await effectsOf(command, { cwd: sandbox.root }), { stdout } = await confined(sandbox, command);
      assertEquals(runs.at(-1)!.argv.slice(2).map((text) => `<${text}>`).join("") || "<>", stdout);
    }),
    fuzzing,
  );
});

Deno.test("generated commands change no file that effectsOf() leaves out", async () => {
  const path = pick(
    "a.txt",
    "b.log",
    "'c d.txt'",
    "src",
    "src/",
    "src/deep",
    "src/m.ts",
    "new",
    "*.txt",
    "src/*",
    '"$f"',
    "{a.txt,new}",
    "m.ts",
  );
  const act = filled(
    path,
    ..."rm -rf %,rm -f %,touch %,echo x >> %,cp -r % %,mv % %,mkdir -p %,cd %,f=$(echo %),sed -i s/o/0/ %,gzip %,ln -s % %,true,false,[ -d % ],grep -q TODO %"
      .split(","),
    "find % -name '*.ts' -delete",
    "ls -d % | xargs rm -rf",
    'for f in % ; do rm -f "$f"; done',
  );
  const shapes = [
    "% ; %",
    "% && %",
    "% || %",
    "% && % || %",
    "( % )",
    "{ % ; }",
    "if % ; then % ; else % ; fi",
    "g() { % ; }; g",
    "! { % ; }",
  ];
  const command = filled(
    fc.oneof(act, filled(act, ...shapes)),
    ...shapes.map((shape) => shape.replace("g()", "h()").replace("; g", "; h")),
  );
  let exact = 0;
  const missedAfterError: string[] = [];
  await fc.assert(
    fc.asyncProperty(command, async (generated) => {
      using sandbox = folder(FILES);
      const { root } = sandbox, text = `f=b.log; ${generated}`;
      for (const file of Object.keys(FILES)) Deno.utimeSync(sandbox.path(file), 1, 1);
      const stamps = () =>
        new Map(
          filesIn(root).map((
            file,
          ) => [file, `${Deno.statSync(`${root}/${file}`).ino} ${Deno.statSync(`${root}/${file}`).mtime}`]),
        );
      const before = stamps(), reported = await effectsOf(text, { cwd: root });
      const { stderr } = await confined(sandbox, text);
      const after = stamps(), existing = [...before.keys()];
      const gone = existing.filter((file) => !after.has(file));
      // A file that became a symlink or a folder may count as written or as deleted.
      const deletes = gone.filter((file) => !ifVisible(() => lstat(`${root}/${file}`)));
      const writes = [...after.keys()].filter((file) => before.get(file) !== after.get(file));
      const found = differences(
        { writes, deletes },
        reported,
        root,
        existing,
      );
      if (!found.length) exact++;
      const missed = reported.unknown.length ? [] : found.filter((difference) => difference.startsWith("missed"));
      if (missed.length && stderr) missedAfterError.push(generated);
      else assertEquals(missed, []);
    }),
    fuzzing,
  );
  // What follows a failure that the files did not foretell is read as if all had gone well.
  console.log(`${missedAfterError.length} of ${fuzzing.numRuns} left something out after a program's error.`);
  assert(missedAfterError.length <= fuzzing.numRuns / 500, missedAfterError.join("\n"));
  // Many generated commands fail, and what a failing command would have done is still reported.
  assert(exact > fuzzing.numRuns / 2, `Only ${exact} were exact.`);
});
