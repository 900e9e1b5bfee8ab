// What the hosts' `wiring.files` say, repeated so that judging an `rm` need not load every host. A test keeps it true.

/** The hosts' settings files, from a project's root. */
export const PROJECT_SETTINGS: readonly string[] = [
  ".claude/settings.local.json",
  ".claude/settings.json",
  ".codex/hooks.json",
  ".gemini/settings.json",
  ".qwen/settings.json",
  ".github/hooks/gatekit.local.json",
  ".github/hooks/gatekit.json",
  ".cursor/hooks.json",
  ".codebuddy/settings.local.json",
  ".codebuddy/settings.json",
  ".kiro/hooks/gatekit.local.json",
  ".kiro/hooks/gatekit.json",
  ".devin/config.local.json",
  ".devin/config.json",
  ".devin/hooks.json",
  ".windsurf/hooks.json",
];

/** The hosts' settings files, from the home folder. */
export const HOME_SETTINGS: readonly string[] = [
  ".claude/settings.json",
  ".codex/hooks.json",
  ".gemini/settings.json",
  ".qwen/settings.json",
  ".copilot/hooks/gatekit.json",
  ".cursor/hooks.json",
  ".codebuddy/settings.json",
  ".kiro/hooks/gatekit.json",
  ".config/devin/config.json",
  ".codeium/windsurf/hooks.json",
];
