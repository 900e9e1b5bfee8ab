// `scan --base` on 1,000 changed files, beside `git diff`. The files are copies of gatekit's own sources and tests.
// With the arguments `REPOSITORY BASE` it is that checkout's own change instead.
import { CLI } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { sourcesIn } from "../structure/sources.ts";
import { measure } from "./measure.ts";

const FILES = 1000;
const POLICY = {
  gates: { "never-do": true, "sql-strings": true, "dynamic-eval": true, "commit-messages": true },
  rules: [
    { id: "no-var", writes: "*.ts", adds: "^var\\s" },
    { id: "no-console", writes: "*/lib", adds: { text: "console.log(" } },
    { id: "keep-licence", removes: "SPDX-License-Identifier" },
  ],
};

function renamed() {
  const sources = [...sourcesIn("hooks", "lib", "tests")];
  const files = Array.from({ length: FILES }, (_, at) => {
    const [path, text] = sources[at % sources.length], copy = Math.floor(at / sources.length);
    return [`copy${copy}/${path}`, `// Copy ${copy}\n${text}`];
  });
  const project = repository({ ...Object.fromEntries(files), "gatekit.jsonc": JSON.stringify(POLICY) });
  project.git("switch", "-qc", "topic");
  // Each file has a name changed throughout, and gains a line. One of those breaks a rule.
  const edited = files.map(([path, text], at) => [
    path,
    `${text.replace(/\bproject\b/g, "workspace")}${at ? "const" : "var"} added = ${at};\n`,
  ]);
  project.write(Object.fromEntries(edited)).git("commit", "-qam", "refactor: rename");
  project.git("repack", "-adq");
  return project;
}

const [checkout, base = "main"] = Deno.args;
using project = checkout ? undefined : renamed();
const cwd = project?.root ?? checkout;
const env = { PATH: Deno.env.get("PATH")!, HOME: Deno.env.get("HOME")!, NO_COLOR: "1" };
const scan = (base: string) => `${CLI.map((word) => `'${word}'`).join(" ")} scan --json --base ${base}; true`;
const expecting = (files: number) => (stdout: string) => {
  const report = JSON.parse(stdout), found = report.findings?.some(({ gate }: { gate: string }) => gate === "no-var");
  const isRight = project ? report.files === files && found === files > 0 : report.files > 0 === files > 0;
  if (!isRight) throw new Error(`Unexpected report: ${stdout.slice(0, 500)}`);
};
const results = await measure([
  { name: "git diff", command: `git diff ${base}...HEAD >/dev/null`, cwd, env },
  { name: "start-up", command: scan("HEAD"), cwd, env, check: expecting(0) },
  { name: "scan", command: scan(base), cwd, env, check: expecting(FILES) },
], Number(Deno.env.get("ROUNDS") ?? 10));

for (const [name, { ms, mb }] of Object.entries(results)) {
  console.log(`${name}: ${ms.toFixed(0)} ms, ${mb.toFixed(0)} MB`);
}
const ratio = (results.scan.ms - results["start-up"].ms) / results["git diff"].ms;
console.log(`scan, less start-up: ${ratio.toFixed(1)} times git diff`);
