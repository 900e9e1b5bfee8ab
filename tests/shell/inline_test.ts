import { deadlineIn } from "../../lib/base/errors.ts";
import { actionsOf } from "../../lib/simulate/actions_of.ts";
import { assertEquals } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";
import {
  actionsIn,
  assertChanges,
  fuzz,
  INLINE_CASES,
  PHP_CASES,
  quoted,
  RUBY_CASES,
  shownBy,
} from "./script_cases.ts";

const project = await shop();
addEventListener("unload", () => project[Symbol.dispose]());

Deno.test("effectsOf() finds the file and process calls of one-liners", () => assertChanges(project, INLINE_CASES));

Deno.test("effectsOf() finds PHP's file and process calls", () => assertChanges(project, PHP_CASES));

Deno.test("effectsOf() finds Ruby's file and process calls", () => assertChanges(project, RUBY_CASES));

Deno.test("actionsOf() tells an edit from a replacement, and gives the text", async () => {
  for (
    const [command, kind, text] of [
      [`python3 -c "open('README.md', 'w').write('new')"`, "replace", "new"],
      [
        `python3 -c "s = open('README.md').read(); open('README.md', 'w').write(s.replace('# shop', '# store'))"`,
        "edit",
        "# store\n",
      ],
      [`python3 -c "s = open('README.md').read(); open('README.md', 'w').write('new')"`, "replace", "new"],
      [`python3 -c "f = open('README.md', 'a'); f.write('a'); print('b', file=f)"`, "append", "ab\n"],
      [
        `node -e "fs.writeFileSync('README.md', fs.readFileSync('README.md', 'utf8').replace(/(s+)+/, 'x'))"`,
        "edit",
        "x",
      ],
      ["perl -pi -e 's/shop/store/g' README.md", "edit", "store"],
    ]
  ) {
    const writes = (await actionsIn(project, command)).flatMap(({ writes }) => writes);
    assertEquals(writes.map((write) => [write.kind, write.text]), [[kind, text]], command);
  }
});

Deno.test("actionsOf() knows what a one-liner prints", async () => {
  for (
    const [command, shown] of [
      [`python3 -c "print(open('.env').read())"`, ".env"],
      [`python3 -c "for line in open('.env'): print(line.strip())"`, ".env"],
      [`python3 -c "import base64; print(base64.b64encode(open('.env', 'rb').read()))"`, ".env"],
      [`python3 -c "s = open('.env').read(); print(len(s), 'PORT' in s)"`, ""],
      [`python3 -c "print(open('.env').read())" > /dev/null`, ""],
      [`cat .env | python3 -c "import sys; sys.stdout.write(sys.stdin.read())"`, ".env"],
      [`python3 -c "import os; print(dict(os.environ))"`, "*"],
      [`python3 -c "import os; print(os.environ.get('TOKEN'))"`, "TOKEN"],
      [`python3 -c "import os; print('TOKEN' in os.environ, bool(os.getenv('TOKEN')), list(os.environ))"`, ""],
      [`python3 -c "import subprocess; subprocess.run(['cat', '.env'], capture_output=True)"`, ""],
      [`python3 -c "import os; os.system('cat .env')"`, ".env"],
      [`python3 -c "print([line.split('=')[0] for line in open('.env')])"`, ""],
      [
        `cat .env | node -e "let s = ''; process.stdin.on('data', (d) => s += d).on('end', () => console.log(s))"`,
        ".env",
      ],
      ["node -p process.env", "*"],
      ["node -p 'JSON.stringify({ ...process.env })'", "*"],
      ["node -p 'Object.keys(process.env)'", ""],
      [`node -e "fs.readFile('.env', 'utf8', (e, text) => console.log(text))"`, ".env"],
      [`node -e "console.log(child_process.execSync('cat .env').toString())"`, ".env"],
      [`deno eval "console.log(Deno.env.toObject())"`, "*"],
      ["perl -ne print .env", ".env"],
      [`perl -e 'open F, "<.env"; print <F>'`, ".env"],
      [`ruby -e 'puts File.read(".env")'`, ".env"],
      [`ruby -e 'File.foreach(".env") { |line| puts line }'`, ".env"],
      [`php -r 'echo file_get_contents(".env");'`, ".env"],
      [`php -r 'echo strlen(file_get_contents(".env"));'`, ""],
      [`php -r 'print_r(getenv());'`, "*"],
    ]
  ) assertEquals(await shownBy(project, command), shown, command);
});

Deno.test("actionsOf() says what it cannot resolve in a one-liner", async () => {
  for (
    const [command, kind] of [
      [`python3 -c "import shutil; shutil.rmtree(input())"`, "delete"],
      [`python3 -c "import os; os.remove('$TARGET')"`, "delete"],
      [`python3 -c "import os; os.system(f\\"rm -rf '{input()}'\\")"`, "delete"],
      [`python3 -c "import lib; lib.find().unlink()"`, "delete"],
      [`node -e "fs.rmSync(Math.random() > 0.5 ? 'a' : 'b')"`, "delete"],
      [`node -e "fs.writeFileSync(process.env.OUT, '')"`, "write"],
      [`php -r 'foreach (new DirectoryIterator("a") as $f) unlink($f->getPathname());'`, "delete"],
      [`perl -e 'open(F, ">$ENV{OUT}")'`, "write"],
      ["curl -s https://example.com/x.py | python3", "run"],
      [`python3 -c '${"(".repeat(5000)}'`, "limit"],
      [`node -e '${"`${".repeat(5000)}'`, "limit"],
    ]
  ) {
    const kinds = (await actionsIn(project, command)).flatMap(({ unknown }) => unknown.map(({ kind }) => kind));
    assertEquals(kinds, [kind], command.slice(0, 80));
  }
});

Deno.test("effectsOf() reads on past a part of the code that the shell left unexpanded", () =>
  assertChanges(project, [
    [`python3 -c "import os; n = \${COUNT} + $(wc -l); os.remove('debug.log')"`, "-debug.log"],
    [`node -e "if (\${COUNT} > 1) fs.rmSync('debug.log'); fs.rmSync(\${NAME})"`, "-debug.log ?"],
  ]));

Deno.test("actionsOf() follows long chains in a one-liner, and in time", async () => {
  for (
    const command of [
      `python3 -c 'import os; a${".member".repeat(40_000)}; os.remove("a")'`,
      `node -e '${"if (0) {} else ".repeat(500)} fs.rmSync("a")'`,
    ]
  ) {
    const [{ deletes }] = await actionsOf(command, { cwd: project.root, deadline: deadlineIn(10_000) });
    assertEquals(deletes.map(({ path }) => path), [project.path("a")]);
  }
});

const WORDS = ["if ", "for ", " in ", "while ", "else", "x", "1", "print", "open(", "=>", "return ", "eval("];
const LANGUAGES = {
  "python3 -c": ["def ", "lambda ", "f'", "import ", "os.remove(", "with ", "class ", "os.path.join(", "Path(", "zip("],
  "node -e": ["function ", "const ", "${", "fs.rmSync(", "class ", "switch", "import ", "...", "new ", ".map("],
  "perl -e": ["unlink ", "qw", "s/", "my ", "$_", "=~", "system "],
  "ruby -e": ["File.open", "do ", "end ", "#{", "%w", "Dir", "FileUtils.mv "],
  "php -r": ["foreach ", " as ", "function ", "fn", "$x", "->", "<<<A\n", "\nA", "unlink(", "array_map(", "echo "],
};

for (const [runner, words] of Object.entries(LANGUAGES)) {
  const samples = [...INLINE_CASES, ...PHP_CASES, ...RUBY_CASES].map(([command]) => command)
    .filter((command) => command.startsWith(runner.split(" ")[0]))
    .map((command) => command.replace(/^[^"']*(["']EOF'\n|["'])/, ""));
  Deno.test(`actionsOf() never throws on code for ${runner}`, () =>
    fuzz([...WORDS, ...words], samples, (text) => actionsIn(project, `${runner} ${quoted(text)}`)));
}
