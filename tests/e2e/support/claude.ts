import type { Sandbox } from "../../support/sandbox.ts";
import type { Heard, ModelScript, Turn } from "./anthropic_model.ts";
import { npmPackage, offline } from "./tools.ts";

export const DUMMY_KEY = "not-a-real-key";

/** A turn that runs a shell command. */
export const bash = (command: string): Turn => ({ tool: "Bash", input: { command } });

/** The path of the pinned Claude Code CLI, or of another version. */
export async function claudeProgram(version?: string) {
  const platform = `${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;
  const pinned = ["@anthropic-ai/claude-code", "2.1.358"];
  return `${await npmPackage(pinned[0], version ?? pinned[1])}/${pinned[0]}-${platform}/claude`;
}

/** How to run `words` offline against a scripted model, and how to read afterwards what the model heard. */
export function againstModel(sandbox: Sandbox, script: ModelScript, words: string[]) {
  const job = `${sandbox.home}/job-${crypto.randomUUID()}`;
  sandbox.write({
    [job]: JSON.stringify({ script, words, heardFile: `${job}.heard` }),
    [`${sandbox.home}/tmp/.keep`]: "",
  });
  return {
    words: offline([Deno.execPath(), "run", "-A", "--no-config", `${import.meta.dirname}/claude_session.ts`, job]),
    env: { ANTHROPIC_API_KEY: DUMMY_KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", TMPDIR: `${sandbox.home}/tmp` },
    heard: (): Heard[] => JSON.parse(sandbox.read(`${job}.heard`)),
  };
}

interface ClaudeRun extends ModelScript {
  prompt?: string;
  /** Where the CLI is started, from the project's root. */
  cwd?: string;
  /** Further arguments, such as `--continue`. */
  args?: string[];
  env?: Record<string, string>;
  version?: string;
}

/** Runs one `claude -p` session in the sandbox's project and home. `results` has one entry for each tool call. */
export async function runClaude(
  sandbox: Sandbox,
  { prompt = "Go.", cwd, args = [], env, version, ...script }: ClaudeRun,
) {
  const tools = ["--permission-mode", "default", "--allowedTools", "Bash,Read,Write,Edit,Grep,Agent"];
  const session = againstModel(sandbox, script, [await claudeProgram(version), "-p", prompt, ...tools, ...args]);
  const run = await sandbox.run(session.words, { cwd, env: { ...session.env, ...env } });
  if (run.code !== 0) throw new Error(`Claude Code exited with ${run.code}: ${run.stderr}${run.stdout}`);
  const heard = session.heard();
  const results = heard.flatMap(({ result }) => result ?? []);
  return {
    ...run,
    heard,
    results,
    allText: heard.map(({ text, result }) => `${result?.text ?? ""}\n${text}`).join("\n"),
  };
}

/** Answers beforehand all that an interactive session asks when it first starts. */
export function skipOnboarding(sandbox: Sandbox) {
  return sandbox.write({
    [`${sandbox.home}/.claude.json`]: JSON.stringify({
      hasCompletedOnboarding: true,
      bypassPermissionsModeAccepted: true,
      customApiKeyResponses: { approved: [DUMMY_KEY] },
      projects: { [sandbox.root]: { hasTrustDialogAccepted: true } },
    }),
  });
}
