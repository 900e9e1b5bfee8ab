// Commands for the project of `shop()`, each with what it changes: `+path` is written, `-path` is deleted.
// The quick tests hold `effectsOf` to these answers, and tests/e2e holds the real programs to them.
import * as fc from "fast-check";
import { actionsOf } from "../../lib/simulate/actions_of.ts";
import { effectsOf } from "../../lib/simulate/effects_of.ts";
import { relativeTo } from "../../lib/base/path.ts";
import { assert } from "../support/assert.ts";
import type { Sandbox } from "../support/sandbox.ts";

export type Case = [command: string, changes: string];

/** What `effectsOf` says that a command changes in the project, with `?` for each unknown. */
export async function changesOf(project: Sandbox, command: string, shell?: "powershell") {
  const env = { HOME: project.home };
  const { writes, deletes, unknown } = await effectsOf(command, { cwd: project.root, env, shell });
  const marked = (mark: string, paths: string[]) =>
    paths.filter((path) => !path.startsWith("/tmp/")).map((path) => mark + relativeTo(project.root, path));
  return [...marked("+", writes), ...marked("-", deletes), ...unknown.map(() => "?")].sort();
}

/** The changes of a case, as a sorted list. */
export function listed(changes: string) {
  return changes.split(/ (?=[-+?])/).filter(Boolean).sort();
}

const tabbed = (text: string) => text.replace(/^ {2}/gm, "\t");

/** Files that the cases need besides the project's own. */
export const EXTRA_FILES = {
  "mono/package.json": JSON.stringify({
    workspaces: ["packages/*"],
    config: { out: "root.txt" },
    scripts: {
      pretest: "touch pre",
      test: "touch",
      posttest: "touch post",
      wipe: "touch $npm_package_config_out",
      loop: "touch looped; test -f stop || { touch stop; npm run loop; }",
    },
  }),
  "mono/pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n",
  "mono/packages/a/package.json": '{ "name": "@m/a", "scripts": { "wipe": "rm a.txt" } }',
  "mono/packages/a/a.txt": "a",
  "mono/packages/b/package.json": '{ "name": "b", "scripts": { "wipe": "rm b.txt" } }',
  "mono/packages/b/b.txt": "b",
  "app/deno.jsonc": `{ // tasks
    "tasks": { "gen:a": "echo a > a.txt", "gen:b": "echo b > b.txt", "drop": "rm", "deep": "rm **/*.tmp",
      "all": { "dependencies": ["gen:a", "gen:b"] }, } }`,
  "app/package.json": '{ "scripts": { "prenode": "echo > pre.txt", "node": "echo > node.txt" } }',
  "app/x/y/z.tmp": "",
  "c/a.in": "a",
  "c/b.in": "b",
  "c/vars.mk": "NAME ?= included\n",
  "c/Makefile": tabbed(`include vars.mk
-include missing.mk
SRCS := $(wildcard *.in)
OUTS = $(SRCS:.in=.out)
LIST = one
LIST += two # a comment
export MODE := fast
ifeq ($(MODE),fast)
PICK = a.in
else
PICK = b.in
endif
define stamp
touch $(1).stamp
endef
define rule
$(1): ; @touch $$@.made
endef
.DEFAULT_GOAL := all
first: ; touch first
all: $(OUTS)
%.out: %.in
  cp $< $@
list:
  @touch $(addsuffix .txt,$(LIST)) \\
    $(NAME)
pick:
  -$(RM) $(PICK)
loop:
  for f in $(SRCS); do rm $$f; done
apart:
  cd ..
  touch $$MODE
called:
  $(call stamp,x)
nested:
  $(MAKE) -C .. clean
  $(MAKE) pick
found:
  rm $(shell ls *.in)
own: NAME = own
own: list
$(foreach t,p q,$(eval $(call rule,$(t))))
`),
  "scripts/clean.ps1": 'param([string]$Target = "coverage", [switch]$Logs)\n' +
    "Remove-Item (Join-Path $PSScriptRoot .. $Target) -Recurse\nif ($Logs) { Remove-Item *.log }\nexit 0\n",
};

const LOGS = "-debug.log -server.log";

export const TASK_CASES: Case[] = [
  ["npm run rebuild", "-dist -coverage +dist/index.js"],
  ["npm run scaffold", "-src +src/index.ts"],
  ["npm run bundle --ignore-scripts", "+dist/all.js"],
  ["cd src/api && npm run -s clean", "-dist -coverage"],
  ["npm run clean -- notes", "-dist -coverage -notes"],
  ["npm run missing --if-present", ""],
  ["npm --prefix mono test -- 'a b'", "+mono/pre +mono/a b +mono/post"],
  ["cd mono && npm run wipe", "+mono/root.txt"],
  ["cd mono && npm run wipe -w @m/a", "-mono/packages/a/a.txt"],
  ["cd mono && npm run wipe --workspaces", "-mono/packages/a/a.txt -mono/packages/b/b.txt"],
  ["cd mono && npm run loop", "+mono/looped +mono/stop"],
  [`echo '{"scripts":{"x":"rm debug.log"}}' > package.json && npm run x`, "+package.json -debug.log"],
  ["npx -c 'rm debug.log'", "-debug.log"],
  ["deno task pack", "+dist/VERSION +dist/README.md"],
  ["deno task bundle", "-dist/bundle.js +dist/all.js"],
  ["cd app && deno task all", "+app/a.txt +app/b.txt"],
  ["cd app && deno task 'gen:*'", "+app/a.txt +app/b.txt"],
  ["cd app/x && deno task -q deep", "-app/x/y/z.tmp"],
  ["cd app && deno task node", "+app/pre.txt +app/node.txt"],
  ["deno task -c app/deno.jsonc --cwd notes drop todo.txt", "-notes/todo.txt"],
  ["deno task --eval 'rm debug.log'", "-debug.log"],
  ["make docs", "+dist/manual.md"],
  ["make -n prune", ""],
  ["make -j 4 prune SCRATCH=coverage", "-coverage"],
  ["OUT=notes make clean", "-dist -coverage"],
  ["make -C c", "+c/a.out +c/b.out"],
  ["make -C c list", "+c/one.txt +c/two.txt +c/included"],
  ["NAME=given make -sC c list", "+c/one.txt +c/two.txt +c/given"],
  ["make -C c own", "+c/one.txt +c/two.txt +c/own"],
  ["make -C c pick MODE=slow", "-c/b.in"],
  ["make -C c loop", "-c/a.in -c/b.in"],
  ["make -C c found", "-c/a.in -c/b.in"],
  ["make -C c apart called q", "+c/fast +c/x.stamp +c/q.made"],
  ["make -C c nested OUT=.cache", "-.cache -coverage -c/a.in"],
  ["printf 'x:\\n\\trm debug.log\\n' | make -f -", "-debug.log"],
];

const python = (code: string) => `python3 - <<'EOF'\n${code}\nEOF`;
const node = (code: string) => `node --input-type=module <<'EOF'\n${code}\nEOF`;

export const INLINE_CASES: Case[] = [
  [
    python("import os\nif not 1 and 0 or 1: os.remove('debug.log')\nif 0 and not 0 or 1: os.remove('server.log')"),
    LOGS,
  ],
  [python("import os\r\n\f\r\nos.remove('\\144ebug\\x2elog')\r\n"), "-debug.log"],
  [
    python("import os\nn = 'debug.log'\ndef a():\n    global n\ndef b():\n    n = 'README.md'\na(); b(); os.remove(n)"),
    "-debug.log",
  ],
  [node("import fs from 'fs'; const [, name] = ['README.md', 'debug\\u{2e}log']; fs.rmSync(name)"), "-debug.log"],
  [
    `deno eval "type A = { a: string }; const all = new Map<string, A>(); const first = <T,>(list: T[]): T => list[0]!; Deno.removeSync(first<string>(['debug.log'] as const))"`,
    "-debug.log",
  ],
  [`python3 -c "print('os.remove(1)') # open('a','w')"`, ""],
  [`python3 -c "open('debug.log', mode='a').write('x'); open('README.md').read()"`, "+debug.log"],
  [`python3 -c "from os import remove as r; r('debug.log')"`, "-debug.log"],
  [`python3 -c "from shutil import *; rmtree('notes')"`, "-notes"],
  [`python3 -c "__import__('os').unlink('debug.log')"`, "-debug.log"],
  [`python3 -Bc "import os,sys; [os.remove(f) for f in sys.argv[1:]]" debug.log server.log`, LOGS],
  [`python3 -c "import glob,os; list(map(os.remove, glob.glob('*.log')))"`, LOGS],
  [
    `python3 -c "import os; [os.remove(f) for f in os.listdir() if f.endswith('.log') and 'bug' not in f]"`,
    "-server.log",
  ],
  [
    `python3 -c "import shutil; shutil.copy('README.md', 'docs'); shutil.move('debug.log', 'notes')"`,
    "+docs/README.md +notes/debug.log -debug.log",
  ],
  [
    `python3 -c "import shutil; shutil.copytree('src/api', 'docs', dirs_exist_ok=True)"`,
    "+docs/auth.ts +docs/routes.ts",
  ],
  [
    `python3 -c "import os; os.chdir('notes'); os.rename('todo.txt', '%s.md' % 'done')"`,
    "-notes/todo.txt +notes/done.md",
  ],
  [
    `python3 -c "import subprocess as s; s.run('rm *.log', shell=True); s.call(['rm', 'todo.txt'], cwd='notes')"`,
    `${LOGS} -notes/todo.txt`,
  ],
  [`python3 -c "import pty; pty.spawn(['rm', 'debug.log'])"`, "-debug.log"],
  [`python3 -c "exec('import os; os.remove(\\"debug.log\\")')"`, "-debug.log"],
  [`python3 -c "import json; json.dump({'a': 1}, open('out.json', 'w'))"`, "+out.json"],
  [
    python("from pathlib import Path\nfor p in Path('src').rglob('*.js'):\n    p.rename(p.with_suffix('.cjs'))"),
    "-src/legacy/old-cart.js -src/legacy/shim.js +src/legacy/old-cart.cjs +src/legacy/shim.cjs",
  ],
  [
    python(
      "import pathlib\nfor p in pathlib.Path('src').glob('**/*.ts'):\n    s = p.read_text()\n    if 'TODO' not in s:\n        continue\n    p.write_text(s.replace('TODO', 'LATER'))",
    ),
    "+src/cart.ts +src/checkout.ts +src/util/format.ts",
  ],
  [
    python(
      "import os\nfor root, dirs, files in os.walk('dist'):\n    for f in files:\n        if f.endswith(('.css', '.map')):\n            os.remove(os.path.join(root, f))",
    ),
    "-dist/assets/app.css -dist/bundle.js.map",
  ],
  [
    python(
      "import os\ndef unused():\n    os.remove('README.md')\ndef save(name: str, ext='txt') -> None:\n    with open(f'notes/{name}.{ext}', 'w') as f:\n        print(name, file=f)\nif __name__ == '__main__':\n    for i in range(2): save(f'n{i:02d}')\n    save('x', ext='md')",
    ),
    "+notes/n00.txt +notes/n01.txt +notes/x.md",
  ],
  [
    python(
      "from pathlib import Path\nfiles = {\n  'a.txt': '''os.remove(\"x\")''',\n  'b.txt': 'b',\n}\nfor name, text in files.items():\n    (Path('docs') / name).write_text(text)",
    ),
    "+docs/a.txt +docs/b.txt",
  ],
  [
    python(
      "import os\ntry:\n    os.remove('notes')\nexcept OSError as e:\n    print(e)\nif os.path.exists('nothing'):\n    os.remove('README.md')\nelse:\n    os.remove('debug.log')",
    ),
    "-debug.log",
  ],
  [
    python(
      "import os\nfor root, dirs, files in os.walk('.'):\n    dirs[:] = [d for d in dirs if d not in {'node_modules', 'dist', '.git'}]\n    for f in files:\n        if os.path.splitext(f)[1] == '.js': os.remove(root + '/' + f)",
    ),
    "-src/legacy/old-cart.js -src/legacy/shim.js",
  ],
  [`python3 -c "import os, shutil; shutil.rmtree(os.environ.get('OUT', 'dist'))"`, "-dist"],
  [
    python(
      "import re, os\nlog = re.compile(r'\\.LOG$', re.I)\nfor f in os.listdir('.'):\n    if log.search(f): os.remove(f)",
    ),
    LOGS,
  ],
  [
    python(
      "import re, glob\nfor f in glob.glob('src/*.ts'):\n    text, n = re.subn(r'^// TODO.*', '', open(f).read(), flags=re.M)\n    if n: open(f, 'w').write(text)",
    ),
    "+src/cart.ts +src/checkout.ts",
  ],
  [`python3 -c "import os; os.write(os.open('a.txt', os.O_WRONLY | os.O_CREAT), b'x')"`, "+a.txt"],
  [
    python(
      "import fileinput\nfor line in fileinput.input('README.md', inplace=True):\n    print(line.upper(), end='')",
    ),
    "+README.md",
  ],
  [python("import tempfile, shutil\nd = tempfile.mkdtemp()\nopen(d + '/x', 'w')\nshutil.rmtree(d)"), ""],
  [
    python(
      "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\nn = 0\nwhile n < 100000:\n    n += 1\nopen('fib.txt', 'w').write(str(fib(24)))",
    ),
    "+fib.txt",
  ],
  [`echo "import os; os.remove('debug.log')" > x.py && python3 x.py`, "+x.py -debug.log"],
  [`node -e "const {rmSync: rm} = require('node:fs'); rm('notes', {recursive: true})"`, "-notes"],
  [`node -e "try { fs.rmSync('notes') } catch {} // fs.rmSync('debug.log')"`, ""],
  [`node -p "fs.readdirSync('.').filter(f => /\\.log$/.test(f)).map(f => fs.unlinkSync(f))"`, LOGS],
  [
    `node -e "require('fs').promises.rename('debug.log', process.argv[1]).then(() => fs.unlink('server.log', () => {}))" a.log`,
    `${LOGS} +a.log`,
  ],
  [`node -e "import('fs').then(m => m.appendFileSync(path.join('notes', 'todo.txt'), 'x'))"`, "+notes/todo.txt"],
  [`node -e "require('child_process').execSync('rm debug.log'); child_process.spawnSync('rm', ['server.log'])"`, LOGS],
  [`node -e "fs.cpSync('src/api', 'api', {recursive: true}); fs.createWriteStream('w.txt').end('x')"`, "+api +w.txt"],
  [
    node(
      "import { writeFile } from 'node:fs/promises'\nimport * as p from 'path'\nfor (let i = 1; i <= 2; i++) await writeFile(p.resolve(`n${i}.txt`), '')",
    ),
    "+n1.txt +n2.txt",
  ],
  [
    node(
      "import fs from 'fs';\nwalk('dist');\nfunction walk(d) {\n  for (const e of fs.readdirSync(d, { withFileTypes: true })) {\n    const f = `${d}/${e.name}`;\n    if (e.isDirectory()) walk(f); else if (f.endsWith('.css')) fs.rmSync(f);\n  }\n}",
    ),
    "-dist/assets/app.css",
  ],
  [
    `deno eval "const dirs: string[] = ['dist', 'coverage']; for (const d of dirs) await Deno.remove(d as string, { recursive: true })"`,
    "-dist -coverage",
  ],
  [`deno eval "await new Deno.Command('rm', { args: [Deno.args[0]] }).output()" debug.log`, "-debug.log"],
  [
    `echo "for await (const e of Deno.readDir('.')) if (e.isFile && e.name.endsWith('.log')) Deno.removeSync(e.name)" | deno run -A -`,
    LOGS,
  ],
  ["perl -i.bak -pe 's/a/b/' README.md", "+README.md +README.md.bak"],
  ["perl -lni -e 'print unless /TODO/' src/cart.ts", "+src/cart.ts"],
  ["perl -pe 's/unlink/system/' README.md", ""],
  [`perl -e 'unlink glob "*.log"'`, LOGS],
  ["perl -e 'unlink for <*.log>'", LOGS],
  [`perl -e 'for my $f (qw(a b)) { open(my $o, ">", "$f.txt") or die; print $o "x" }'`, "+a.txt +b.txt"],
  [
    `perl -MFile::Path=rmtree -e 'rmtree("notes"); system "rm", "debug.log"; rename "server.log", "s.log"'`,
    `-notes ${LOGS} +s.log`,
  ],
  [`perl -e 'open(F, ">$ARGV[0]"); open(G, "rm debug.log |"); close G; CORE::unlink("server.log")' a`, `+a ${LOGS}`],
  [`python3 -c "import os\ndef f():\n  try: return 1\n  finally: os.remove('debug.log')\nf()"`, "-debug.log"],
  [`node -e "(() => { try { return 1 } finally { fs.rmSync('debug.log') } })()"`, "-debug.log"],
  [`python3 -c "import os\nf = 'a'\ndef g():\n  global f\n  f = 'debug.log'\ng()\nos.remove(f)"`, "-debug.log"],
  [
    `python3 -c "import os; a, *b, c = 1, 2, 3, 'debug.log'; b[-1] = 'server.log'; os.remove(c); os.remove(b[1])"`,
    LOGS,
  ],
  [`python3 -c "import os; os.open('README.md', os.O_RDONLY | os.O_NONBLOCK); os.open('a', os.O_CREAT)"`, "+a"],
  [`node -e "fs.rmSync('debug.log.bak'.split('.', 2).join('.'))"`, "-debug.log"],
];

export const RUBY_CASES: Case[] = [
  [`ruby -i -pe 'gsub(/a/, "b")' README.md`, "+README.md"],
  [`ruby -rfileutils -e 'FileUtils.rm_rf "notes"; File.write("a.txt", "x")'`, "-notes +a.txt"],
  [`ruby -e 'Dir["*.log"].each { |f| File.delete(f) }'`, LOGS],
  [`ruby -e 'File.delete(*Dir["*.log"])'`, LOGS],
  [`ruby -e 'n = "a"; File.open("#{n}.txt", "w") do |f| f.puts "x" end; system("rm debug.log")'`, "+a.txt -debug.log"],
  [`ruby -e 'File.open("a.txt", mode: "w") { }; File.open("README.md") { |f| f.read }'`, "+a.txt"],
  [`ruby -e 'require "fileutils"; include FileUtils; rm_rf File.expand_path("notes")'`, "-notes"],
  [`ruby -rpathname -e 'Pathname.new("notes").rmtree; Pathname("a.txt").write("x")'`, "-notes +a.txt"],
  [`ruby -e 'Dir.chdir("notes") { File.delete("todo.txt") }; File.delete("debug.log")'`, "-notes/todo.txt -debug.log"],
  [`ruby -C notes -e 'File.delete("todo.txt")'`, "-notes/todo.txt"],
  [`ruby -e 'puts "File.delete(1)"'`, ""],
];

const php = (code: string) => `php -r ${quoted(code)}`;

export const PHP_CASES: Case[] = [
  [php(`unlink("debug.log"); file_put_contents('a' . '.txt', 'x', FILE_APPEND | LOCK_EX);`), "-debug.log +a.txt"],
  [php(`array_map('unlink', glob('*.log'));`), LOGS],
  [`php8.2 -r 'unlink("debug.log");'`, "-debug.log"],
  [php(`foreach (glob("*.{log,x}", GLOB_BRACE) as $i => $f): @\\Unlink($f); endforeach;`), LOGS],
  [php(`$n = ['k' => 'a']; $h = fopen("{$n['k']}-$n[k].txt", 'w') or die('no'); fwrite($h, 'x');`), "+a-a.txt"],
  [php(`for ($i = 0; $i < 2; $i++) { $all[] = $i; touch(sprintf('%d.txt', $i)); }`), "+0.txt +1.txt"],
  [php(`$d = 'notes'; exec('rm -r ' . escapeshellarg($d)); echo \`rm debug.log\`;`), "-notes -debug.log"],
  [php(`rename('debug.log', 'd.log'); copy(from: 'server.log', to: __DIR__ . '/s.log');`), "-debug.log +d.log +s.log"],
  [
    php(`function wipe(string $d): void { foreach (array_diff(scandir($d), array('.', '..')) as $f) {
      is_dir("$d/$f") ? wipe("$d/$f") : unlink("$d/$f"); } } wipe('dist/assets');`),
    "-dist/assets/app.css",
  ],
  [php(`$f = 'debug.log'; (function () { $f = 'server.log'; })(); unlink($f);`), "-debug.log"],
  [php(`$f = 'debug.log'; (function () use (&$f) { $f = 'server.log'; })(); unlink($f);`), "-server.log"],
  [php(`if (glob('*.x')) unlink('debug.log'); elseif (!file_exists('a')) touch('a'); else touch('b');`), "+a"],
  [php(`echo "unlink('debug.log')", PHP_EOL; file_put_contents('php://stderr', 'x'); // unlink('server.log');`), ""],
  [php(`new SplFileObject(getenv('NO_SUCH') ?: 'a.txt', 'w');`), "+a.txt"],
  [`${php("unlink($argv[1]);")} -- debug.log`, "-debug.log"],
  ["php <<'EOF'\n<?php\n$t = <<<TEXT\n  it's\n  TEXT;\nfile_put_contents('a.txt', $t);\nEOF", "+a.txt"],
  [`echo '<?php unlink("debug.log");' > a.php; php -l a.php`, "+a.php"],
  [`echo '<?php unlink("debug.log");' > a.php; php a.php`, "+a.php -debug.log"],
];

export const POWERSHELL_CASES: Case[] = [
  ["Remove-Item -Recurse -Force dist, .\\coverage", "-dist -coverage"],
  ["ri notes -r -fo -ea SilentlyContinue", "-notes"],
  ["Remove-Item notes", ""],
  ["Remove-Item notes -Recurse -WhatIf", ""],
  ["Remove-Item notes -Recurse:$true -Confirm:$false -WhatIf:$false", "-notes"],
  ["del *.log", LOGS],
  ["rm -rf *.log", LOGS],
  ["Remove-Item * -Include *.log -Exclude debug*", "-server.log"],
  ["Remove-Item dist -Recurse -Include *.css", "-dist/assets/app.css"],
  ["Remove-Item dist/* -Recurse -Exclude *.js", "-dist/assets -dist/assets/app.css -dist/bundle.js.map"],
  ["Remove-Item -LiteralPath 'notes/design call.md'", "-notes/design call.md"],
  ["Get-ChildItem src -Recurse -Filter *.js | Remove-Item", "-src/legacy/old-cart.js -src/legacy/shim.js"],
  ["gci -r *.sql | del", "-migrations/001_init.sql -migrations/002_orders.sql"],
  [
    "gci dist -File | ? { $_.Extension -eq '.JS' -and $_.Name -notlike 'index*' } | % { Remove-Item $_.FullName }",
    "-dist/bundle.js",
  ],
  ["gci notes | Where-Object Name -match '^to' | ForEach-Object Delete", "-notes/todo.txt"],
  ["gci notes -Include *.md | del", ""],
  ["gci *.log | Sort-Object Name -Descending | select -First 1 | del", "-server.log"],
  ["switch ('b') { a { del debug.log } b { del server.log } default { del README.md } }", "-server.log"],
  [
    "function Drop { [CmdletBinding()] [OutputType([void])] param([Parameter(Mandatory)] $File) del $File }; Drop debug.log",
    "-debug.log",
  ],
  ["(Get-Item debug.log).Delete()", "-debug.log"],
  ["gci *.log | Rename-Item -NewName { $_.Name -replace '\\.log$', '.txt' }", `${LOGS} +debug.txt +server.txt`],
  ["'a' > a.txt; echo b >> debug.log; gci 2> e.txt; gci *> $null", "+a.txt +debug.log +e.txt"],
  [
    "Set-Content a.txt 'x'; 'y' | Add-Content -Path b.txt; gci | Out-File c.txt; 1 | Tee-Object d.txt",
    "+a.txt +b.txt +c.txt +d.txt",
  ],
  ["(Get-Content README.md) -replace 'shop', 'store' | Set-Content README.md", "+README.md"],
  ["@'\nRemove-Item notes -Recurse\n'@ | Set-Content -Encoding utf8 x.ps1", "+x.ps1"],
  ["Write-Host 'Remove-Item debug.log' # del server.log\n<# del README.md #>", ""],
  [
    "Clear-Content debug.log; New-Item out/a.txt -Force; New-Item README.md; ni d -ItemType Directory",
    "+debug.log +out/a.txt",
  ],
  ["Copy-Item README.md docs; Copy-Item src/api api -Recurse; Copy-Item notes empty", "+docs/README.md +api"],
  ["Move-Item debug.log server.log; Move-Item notes/*.txt -Destination docs", "-notes/todo.txt +docs/todo.txt"],
  ["Move-Item debug.log server.log -Force", "-debug.log +server.log"],
  ["Push-Location notes; del todo.txt; Pop-Location; cd src\\api; del ..\\..\\debug.log", "-notes/todo.txt -debug.log"],
  [
    "$d = 'notes'; $env:F = 'todo'; Remove-Item \"$d/$($env:F).txt\"; del (Join-Path $PWD debug.log)",
    "-notes/todo.txt -debug.log",
  ],
  ["foreach ($n in 1..2) { New-Item ('n{0}.txt' -f $n) | Out-Null }", "+n1.txt +n2.txt"],
  [
    "if (Test-Path nothing) { del README.md } elseif (-not (Test-Path dist)) { del README.md } else { del debug.log }",
    "-debug.log",
  ],
  ["try { del debug.log -ErrorAction Stop } catch { Write-Host $_ } finally { del server.log }", LOGS],
  [
    "function Drop($Path) { Remove-Item $Path }; function Unused { del README.md }; Drop debug.log; Drop -Path server.log",
    LOGS,
  ],
  ["$p = @{ Path = 'notes'; Recurse = $true }; Remove-Item @p", "-notes"],
  ["[IO.File]::WriteAllText('a.txt', 'x'); [System.IO.Directory]::Delete('notes', $true)", "+a.txt -notes"],
  ["iex 'del debug.log'; & { del server.log }; & 'Remove-Item' notes/todo.txt", `${LOGS} -notes/todo.txt`],
  ["Start-Process rm -ArgumentList '-r', 'notes' -Wait", "-notes"],
  ["./scripts/clean.ps1; & .\\scripts\\clean.ps1 -Target dist -Logs", `-coverage -dist ${LOGS}`],
  ["touch a.txt && npm run clean", "+a.txt -dist -coverage"],
];

/** Checks every case, and reports all that differ at once. */
export async function assertChanges(project: Sandbox, cases: Case[], shell?: "powershell") {
  const wrong = [];
  for (const [command, changes] of cases) {
    const found = await changesOf(project, command, shell);
    if (found.join() !== listed(changes).join()) {
      wrong.push(`${command}\n  expected ${changes}\n  found ${found.join(" ")}`);
    }
  }
  assert(!wrong.length, wrong.join("\n"));
}

/** The actions of a command in the project. */
export function actionsIn(project: Sandbox, command: string, shell?: "powershell") {
  return actionsOf(command, { cwd: project.root, env: { HOME: project.home }, shell });
}

/** The files and variables that a command would bring into the transcript. */
export async function shownBy(project: Sandbox, command: string, shell?: "powershell") {
  const shown = (await actionsIn(project, command, shell)).flatMap(({ reads, shownVariables = [] }) => [
    ...reads.filter((read) => read.shown).map(({ path }) => relativeTo(project.root, path)),
    ...shownVariables,
  ]);
  return [...new Set(shown)].join(" ");
}

/** Holds `check` to texts made of `pieces`, and to damaged copies of `samples`. */
export function fuzz(pieces: string[], samples: string[], check: (text: string) => Promise<unknown>) {
  const piece = fc.constantFrom(...pieces, ..."()[]{}'\"`\\$#,;:.=|&<>*/- \n\t");
  const soup = fc.array(piece, { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
  const damaged = fc.tuple(fc.constantFrom(...samples), fc.nat(), fc.nat(12), piece).map(([text, at, cut, put]) =>
    text.slice(0, at % text.length) + put + text.slice(at % text.length + cut)
  );
  return fc.assert(fc.asyncProperty(fc.oneof(soup, damaged), async (text) => void await check(text)), {
    numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 150),
    seed: Number(Deno.env.get("FUZZ_SEED") ?? 1),
  });
}

/** Text as one word for bash. */
export function quoted(text: string) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
