// A project that a release set up and used. `record_release.ts` stores it, and `upgrade_test.ts` brings it back.
import { ownEntries } from "../../lib/hosts/own_entries.ts";
import { claudeAnswer } from "../support/process.ts";
import { folder, type Sandbox } from "../support/sandbox.ts";

/** What a release left in the home folder, with placeholders for the paths of the machine. */
export interface Recording {
  /** When it was made, in milliseconds since 1970. */
  time: number;
  /** By path from the home folder. */
  files: Record<string, { text?: string; base64?: string; executable?: boolean }>;
}

export const RECORDING = `${import.meta.dirname}/fixtures/released/0.1.0.json`;

const POLICY = {
  gates: { "dynamic-eval": "deny", "skip-hooks": "ask", "approved-plan": { mode: "deny", paths: ["app/**"] } },
  rules: [
    { id: "generated", writes: "src/gen/**", message: "Edit the schema and regenerate." },
    { id: "old-apis", writes: "src", adds: [["\\bmoment\\(", "Use Temporal"]] },
    { id: "smoke-first", runs: "sh deploy.sh", require: { after: "sh smoke.sh" } },
    { id: "no-yarn", runs: "yarn" },
    { id: "no-pnpm", runs: "pnpm" },
  ],
  checks: { test: "deno task test", lint: { run: "sh lint.sh", inputs: ["src/**"] } },
  require: { stop: ["test"], commit: ["lint"], push: ["test"] },
  pipelines: {
    notes: { steps: ["fetch", "link", "publish"].map((id) => ({ id, runs: `sh ${id}.sh` })) },
  },
};

/** The project before gatekit came. Recordings name its commit, so nothing here may change. */
export function projectBeforeInit() {
  const sandbox = folder({
    "gatekit.jsonc": `// The team's policy.\n${JSON.stringify(POLICY, null, 2)}\n`,
    "deno.json": '{ "tasks": { "test": "sh run.sh" } }\n',
    "run.sh": 'n=0\nwhile read -r name; do n=$((n + 1)); echo "ok $n - $name"; done < cases.txt\necho "1..$n"\n',
    "cases.txt": "totals\ntax\ncoupons\n",
    "lint.sh": "test -f src/cart.js\n",
    "src/cart.js": "export const total = 1;\n",
    "plan.md": "## Acceptance criteria\n\n- The cart exists. Run: `test -f src/cart.js`\n",
    ".codex/hooks.json": '{ "hooks": {} }\n',
    ".gemini/settings.json": '{ "theme": "dark" }\n',
    ".gitignore": "*.txt.local\n",
  });
  Object.assign(sandbox.env, { GIT_AUTHOR_DATE: "2026-01-01T00:00Z", GIT_COMMITTER_DATE: "2026-01-01T00:00Z" });
  sandbox.git("init", "-q", "-b", "main", "--template=");
  return sandbox.commit("Start");
}

/** A session of Claude Code, whose events go through the commands in its settings. */
export class WiredSession {
  constructor(readonly sandbox: Sandbox, readonly id: string) {}

  async send(event: string, fields: object = {}) {
    const { sandbox } = this;
    const entries = ownEntries(JSON.parse(sandbox.read(".claude/settings.local.json")));
    const { command } = entries.find((entry) => entry.event === event)!.handler;
    const stdin = JSON.stringify({ session_id: this.id, cwd: sandbox.root, hook_event_name: event, ...fields });
    return claudeAnswer(await sandbox.run(["sh", "-c", command as string], { stdin }));
  }

  tries(tool_name: string, tool_input: object, tool_use_id: string = crypto.randomUUID()) {
    return this.send("PreToolUse", { tool_name, tool_input, tool_use_id });
  }

  /** Sends the events before and after a call that must pass. `effect` stands in for the tool's work. */
  async does(tool_name: string, tool_input: object, effect?: () => unknown) {
    const tool_use_id = crypto.randomUUID();
    const { decision, reason } = await this.tries(tool_name, tool_input, tool_use_id);
    if (decision !== "pass") throw new Error(`The call was stopped: ${reason}`);
    await effect?.();
    return this.send("PostToolUse", { tool_name, tool_input, tool_use_id, tool_response: {} });
  }

  writes(path: string, content: string) {
    const input = { file_path: this.sandbox.path(path), content };
    return this.does("Write", input, () => this.sandbox.write({ [path]: content }));
  }
}

/** The paths that differ from one machine to the next, by placeholder. A longer one comes before its start. */
export function machinePaths(sandbox: Sandbox, checkout: string) {
  return {
    "@HOME@": sandbox.home,
    "@GATEKIT@": checkout,
    "@DENO@": Deno.execPath(),
    "@DENO_DIR@": sandbox.env.DENO_DIR,
  };
}
