import * as fc from "fast-check";
import { readPlain } from "../../lib/shell/bash/plain.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { project } from "./project.ts";

const fuzzing = { numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 1500), seed: Number(Deno.env.get("FUZZ_SEED") ?? 1) };

Deno.test("readPlain() takes the usual commands", () => {
  for (
    const command of [
      "npm test",
      "git status --short && ls src | head -5",
      "git commit -m 'a b' 2>&1 | tail -n 3",
      "git diff HEAD~1 >/dev/null",
      'grep -rn "a\\|b$" ~/src --include=*.ts',
      "git add . && \\\n  git commit -m \"$(cat <<'END'\nDon't (yet) use `$x`\n\nMore.\nEND\n)\"\n\ngit status",
    ]
  ) {
    assert(readPlain(command), command);
  }
});

Deno.test("readPlain() gives the same actions as the full parser", async () => {
  using sandbox = project();
  const word = fc.constantFrom(
    ..."rm echo cat tool a.txt b 2 -r x=1 ~ a~1 x=~ 'a;b' \"c|'d\" '' a'b'\"c\" time if in export ! % @ ^ - 'x=1' '~' '>'"
      .split(" "),
    ...String.raw`* *.txt ~/* '*' a\* \; \\ "a\|b" "\"" "\\" "\$a" "a$" "$|" "$a" "\`" \' ~/'a' =a`.split(" "),
    ...["a'\n", ')"\n$a\\\n', "", "E)\n", "E\nrm a.txt\n", " E\n"].map((body) => `"$(cat <<'E'\n${body}E\n)"`),
  );
  const glue = fc.constantFrom(
    " ",
    " ",
    " ",
    " ",
    " ",
    "",
    "\t",
    " && ",
    "||",
    " | ",
    ";",
    "\n",
    " > ",
    ">>",
    " 2>",
    " 2>&1 ",
    " <",
    " >&",
    "&",
    "|&",
    ";;",
    " >| ",
    " \\\n",
    "\\\n",
    "\n\n",
    " &&\n",
  );
  const described = async (text: string) => JSON.stringify(await sandbox.actions(text));
  let taken = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(word, glue), { minLength: 1, maxLength: 6 }),
      fc.option(word),
      async (pairs, last) => {
        const text = pairs.flat().join("") + (last ?? "");
        if (!readPlain(text)) return;
        taken++;
        // A comment changes nothing, but only the full parser reads one.
        assertEquals(await described(text), await described(`#\n${text}`));
      },
    ),
    fuzzing,
  );
  assert(taken > fuzzing.numRuns / 10);
});
