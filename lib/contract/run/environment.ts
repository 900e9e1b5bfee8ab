/** Variables by which git, when it runs a hook, points at one repository and index. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|CONFIG_PARAMETERS)$/;

/** Variables that make a runner select fewer tests, load other code, rewrite snapshots, or run nothing. */
const SHORTCUTS = new RegExp(
  `^(${
    [
      "BASH_ENV|ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*",
      "MAKEFLAGS|MFLAGS|GNUMAKEFLAGS|MAKEFILES",
      "npm_config_(script.shell|shell.emulator|ignore.scripts|if.present|node.options|dry.run|workspaces?)",
      "NODE_TEST_CONTEXT|UPDATE_SNAPSHOTS?|INSTA_(UPDATE|FORCE_PASS)",
      "PYTEST_ADDOPTS|PYTEST_PLUGINS|PYTHONOPTIMIZE",
      "CARGO_TARGET_.*_RUNNER|CARGO_ALIAS_.*",
    ].join("|")
  })$`,
  "i",
);

/** Variables of which only the flags that tune memory, builds and certificates are kept. */
const HARMLESS_FLAGS: Record<string, RegExp> = {
  NODE_OPTIONS: /^--(max[-_]|experimental-vm-modules|openssl-|use-\w+-ca|no-warnings|no-deprecation|dns-)/,
  GOFLAGS: /^-(mod|modcacherw|buildvcs|trimpath|p)(=|$)/,
};

/** This process's environment, without what ties git to the repository that it was started for. */
export function detachedEnvironment(): Record<string, string> {
  return Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => !GIT_LOCATION.test(name)));
}

/** The environment of a check. It comes from the agent, so only the policy's `env` can set what would weaken a run. */
export function checkEnvironment(own: Record<string, string> = {}): Record<string, string> {
  const env = Object.fromEntries(Object.entries(detachedEnvironment()).filter(([name]) => !SHORTCUTS.test(name)));
  for (const [name, harmless] of Object.entries(HARMLESS_FLAGS)) {
    if (env[name]) env[name] = env[name].split(/\s+/).filter((flag) => harmless.test(flag)).join(" ");
  }
  return { ...env, ...own };
}
