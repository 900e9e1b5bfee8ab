import type { Command } from "./command.ts";

/** Each command with its summary, in the order of the help. A command's module loads only when it runs. */
export const COMMANDS: Record<string, { summary: string; load(): Promise<{ command: Command }> }> = {
  init: { summary: "Wire gatekit into this project's coding agents.", load: () => import("./commands/init.ts") },
  doctor: { summary: "Run the installed hooks, and say what is enforced.", load: () => import("./commands/doctor.ts") },
  status: { summary: "Show what is verified, stale, failing and waiting.", load: () => import("./commands/status.ts") },
  verify: { summary: "Run the policy's checks and write their receipts.", load: () => import("./commands/verify.ts") },
  approve: { summary: "Approve a policy, a plan, one call or a pause.", load: () => import("./commands/approve.ts") },
  request: { summary: "Ask for an approval in the host's own dialog.", load: () => import("./commands/request.ts") },
  explain: {
    summary: "Show what a command would do, and what the gates say.",
    load: () => import("./commands/explain.ts"),
  },
  test: {
    summary: "Check the policy file, and run its rules' own examples.",
    load: () => import("./commands/test.ts"),
  },
  suggest: {
    summary: "Draft rules from CLAUDE.md, AGENTS.md and other rule files.",
    load: () => import("./commands/suggest.ts"),
  },
  coverage: {
    summary: "Show which written rules are enforced, and which are advice.",
    load: () => import("./commands/coverage.ts"),
  },
  scan: {
    summary: "Judge what is staged, or a branch, by the rules on content.",
    load: () => import("./commands/scan.ts"),
  },
  log: { summary: "Show what the gates did, and why.", load: () => import("./commands/log.ts") },
  replay: {
    summary: "Try a draft policy on past calls, and show what would change.",
    load: () => import("./commands/replay.ts"),
  },
  report: { summary: "Write a page, or Markdown, on what the gates did.", load: () => import("./commands/report.ts") },
  gates: { summary: "List every gate and preset, with modes and options.", load: () => import("./commands/gates.ts") },
  settings: {
    summary: "Compare the host's model and permissions with the policy.",
    load: () => import("./commands/settings.ts"),
  },
  changes: {
    summary: "Show what a session changed, by turn and by call.",
    load: () => import("./commands/changes.ts"),
  },
  rewind: { summary: "Take back a call, a turn or a session.", load: () => import("./commands/rewind.ts") },
  undo: {
    summary: "List and restore content that calls overwrote or deleted.",
    load: () => import("./commands/undo.ts"),
  },
  demo: { summary: "Watch the gates at work in a throwaway repository.", load: () => import("./commands/demo.ts") },
  completions: {
    summary: "Print a completion script for bash, zsh or fish.",
    load: () => import("./commands/completions.ts"),
  },
  uninstall: { summary: "Take gatekit's wiring out again.", load: () => import("./commands/uninstall.ts") },
};

// Only git's hooks run this. Not being enumerable keeps it out of the help, the suggestions and the completions.
Object.defineProperty(COMMANDS, "git-hook", {
  value: {
    summary: "Judge a commit or a push for one of git's own hooks.",
    load: () => import("./commands/git_hook.ts"),
  },
});
