// A generated monorepo, and 100 tool calls on it in the mix that real agents make (docs/figures.md).
import { type Call, toolFields } from "../support/agent.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

/** A tool call, and what the tool does between the two events. It gives the tool's answer. */
export interface Step {
  kind: string;
  call: Call;
  run(sandbox: Sandbox): unknown;
}

const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const sourceOf = (index: number) => `packages/p${index % 20}/src/m${Math.floor(index / 20) % 10}/file${index}.ts`;

/** From 20 to 330 lines, with the long names that make a search for secrets look twice. */
function source(index: number) {
  const functions = times(4 + index * 7 % 62, (at) =>
    [
      `export function computeOrderTotalWithTaxV${at}(prices: number[], options: PricingOptions): number {`,
      "  const subtotal = prices.reduce((sum, price) => sum + price, 0);",
      `  return Math.round(subtotal * options.rates[${at}]);`,
      "}",
    ].join("\n"));
  return `import type { PricingOptions } from "../options.ts";\n\n// revision 0\n${functions.join("\n\n")}\n`;
}

/** About 2,000 files in 20 packages. */
export function monorepo() {
  const scripts = { test: "vitest run", lint: "eslint . && prettier --check .", build: "tsc -b" };
  const sandbox = repository({
    ...Object.fromEntries(times(1950, (index) => [sourceOf(index), source(index)])),
    ...Object.fromEntries(times(20, (at) => [`packages/p${at}/package.json`, JSON.stringify({ name: `p${at}` })])),
    ...Object.fromEntries(times(30, (at) => [`docs/page${at}.md`, `# Page ${at}\n\n${"How it works.\n".repeat(80)}`])),
    "package.json": JSON.stringify({ name: "shop", scripts, workspaces: ["packages/*"] }),
    ".gitignore": "node_modules\n.env\n",
    ".env": "PORT=3000\nDATABASE_URL=postgres://localhost/shop\n",
  });
  sandbox.git("gc", "-q");
  sandbox.git("switch", "-qc", "work");
  return sandbox;
}

const MESSAGE = "fix(cart): round totals once\n\nRounding each line made the total drift by a cent.";

/** gatekit can tell what these do, and they really run. */
const seenCommands = (file: string, round: number) => [
  "git status --short",
  "git log --oneline -10",
  "git diff --stat",
  `git diff -- ${file} | head -100`,
  "git branch --show-current && git remote -v",
  "git show HEAD --stat | tail -20",
  "ls -la packages/p3/src",
  "ls docs/*.md 2>/dev/null | wc -l",
  `sed -n '1,120p' ${file}`,
  `cat package.json && head -30 ${file}`,
  `grep -n "subtotal\\|rates" ${file} | head -20`,
  'grep -rn "TaxV61" packages/p4 --include="*.ts" | head -20',
  'find packages/p7 -name "*.ts" | head -20',
  `wc -l ${file} docs/page1.md`,
  `test -f tsconfig.json; echo "exit $?"`,
  `mkdir -p notes && echo "Round ${round}" > notes/round${round}.txt`,
  `git add ${file}`,
  `git commit -qam "Round totals once"`,
  `git add -A && git commit -q -m "$(cat <<'END'\n${MESSAGE}\nEND\n)"`,
  `git commit -q --allow-empty -m "$(cat <<'END'\n${MESSAGE}\nEND\n)" && git status --short`,
];

/** These run programs that gatekit cannot see into. Here they do not run, and change nothing. */
const UNSEEN_COMMANDS = [
  "npm test 2>&1 | tail -30",
  "npm test",
  "npm run lint 2>&1 | head -50",
  "npm run build && npm test",
  "npx vitest run packages/p2",
  "npx tsc --noEmit 2>&1 | head -20",
  "go build ./... 2>&1",
  "go test ./internal/... -run 'TestCart|TestTotal' 2>&1 | tail -40",
  'go test ./... 2>&1 | grep -E "^(ok|FAIL)\\s" | head -40',
  "cd packages/p1 && cargo test totals",
  "pytest -q tests/test_cart.py",
  "golangci-lint run ./... 2>&1 | tail -20",
  "python3 -c \"import json; print(json.load(open('package.json'))['name'])\"",
  "gh pr view 12 --json title,body",
  "gh pr checks 12 2>&1 | head -20",
  "gh api repos/acme/shop/pulls/12/comments --jq '.[] | .body'",
  "gh run list --limit 5",
];

const shellAnswer = (stdout: string) => ({ stdout, stderr: "", interrupted: false, isImage: false });
const outputOf = async (sandbox: Sandbox, ...words: string[]) => (await sandbox.run(words)).stdout;

function read(file: string): Step {
  return {
    kind: "Read",
    call: { tool: "Read", input: { file_path: file } },
    run: (sandbox) => ({ type: "text", file: { filePath: file, content: sandbox.read(file) } }),
  };
}

function edit(file: string): Step {
  const [from, to] = ["// revision", "// revision +"];
  return {
    kind: "Edit",
    call: { tool: "Edit", input: { file_path: file, old_string: from, new_string: to } },
    run(sandbox) {
      const originalFile = sandbox.read(file);
      sandbox.write({ [file]: originalFile.replace(from, to) });
      return { filePath: file, oldString: from, newString: to, originalFile };
    },
  };
}

function write(file: string, content: string): Step {
  return {
    kind: "Write",
    call: { tool: "Write", input: { file_path: file, content } },
    run: (sandbox) => (sandbox.write({ [file]: content }), { type: "create", filePath: file, content }),
  };
}

function grep(path: string, mode: string): Step {
  return {
    kind: "Grep and Glob",
    call: { tool: "Grep", input: { pattern: "TaxV6\\d", path, output_mode: mode } },
    run: async (sandbox) => ({
      mode,
      content: await outputOf(sandbox, "git", "grep", mode === "content" ? "-n" : "-l", "TaxV6[0-9]", "--", path),
    }),
  };
}

function glob(folder: string): Step {
  return {
    kind: "Grep and Glob",
    call: { tool: "Glob", input: { pattern: `${folder}/**/*.ts` } },
    run: (sandbox) => ({ filenames: sandbox.git("ls-files", folder).split("\n") }),
  };
}

function other(tool: string, input: Record<string, unknown>, answer: unknown): Step {
  return { kind: "Task lists and the rest", call: { tool, input }, run: () => answer };
}

/** The calls of one round, each kind spread evenly over it. No two rounds touch the same files. */
export function workload(round: number): Step[] {
  const file = (at: number) => sourceOf((round * 131 + at * 37) % 1950);
  const kinds: Step[][] = [
    times(24, (at) => read(file(at))),
    times(15, (at) => edit(file(at % 8))),
    seenCommands(file(0), round).map((call) => ({
      kind: "Bash that gatekit can read",
      call,
      run: async (sandbox) => shellAnswer(await outputOf(sandbox, "bash", "-c", call)),
    })),
    UNSEEN_COMMANDS.map((call) => ({
      kind: "Bash that runs other programs",
      call,
      run: () => shellAnswer("ok  packages/p1/src/m0/cart.test.ts (12 tests) 35ms\n".repeat(20)),
    })),
    [
      ...[".", "packages", "packages/p5", "packages/p6/src", "packages/p8"].map((path) => grep(path, "content")),
      ...times(3, (at) => grep(file(at), "content")),
      grep("packages", "files_with_matches"),
      ...times(2, (at) => glob(`packages/p${at}`)),
    ],
    [write(`packages/p0/src/added${round}.ts`, source(round + 3))],
    [
      ...times(2, (at) => other("TaskCreate", { subject: `Step ${at}` }, { task: { id: `${round}.${at}` } })),
      ...times(4, (at) => other("TaskUpdate", { taskId: `${round}.${at % 2}`, status: "completed" }, {})),
      ...times(2, () => other("TodoWrite", { todos: [{ content: `Round ${round}`, status: "pending" }] }, {})),
      other("Agent", { subagent_type: "Explore", prompt: "Find where totals are rounded." }, { content: MESSAGE }),
      other("Skill", { skill: "review" }, { success: true }),
      other("WebFetch", { url: "https://example.com/", prompt: "Sum it up." }, { result: MESSAGE }),
      other("mcp__tracker__get_ticket", { id: "SHOP-12" }, [{ type: "text", text: MESSAGE }]),
    ],
  ];
  return kinds.flatMap((steps) => steps.map((step, at) => ({ step, place: (at + 0.5) / steps.length })))
    .sort((a, b) => a.place - b.place).map(({ step }) => step);
}

/** The fields that Claude Code sends with every event of a session, and with those of a call. */
export function payloadFields({ root, home }: Sandbox, call?: Call) {
  const session = {
    session_id: "6f1c2b1e-8a55-4a0e-9d0c-3f5f0c7b2a10",
    transcript_path: `${home}/.claude/projects/shop/session.jsonl`,
    cwd: root,
    permission_mode: "default",
  };
  return call ? { ...session, ...toolFields(call), tool_use_id: `toolu_${crypto.randomUUID().slice(-12)}` } : session;
}
