/** The git hooks that gatekit joins. */
export type GitHook = "pre-commit" | "pre-push";

/** gatekit's part of a hook. */
export const BLOCK = /^# gatekit: begin.*\n[^]*?^# gatekit: end.*\n/m;

/** Ends the name under which a hook that is not a shell script is kept. */
export const KEPT_SUFFIX = ".before-gatekit";

/**
 * Lines for the top of a hook, where a later `exit` or `exec` cannot pass them by. They may be committed, so they name
 * no path of this machine. They hold under `set -eu`, and leave standard input as they found it.
 */
export function hookBlock(hook: GitHook): string {
  const isPush = hook === "pre-push";
  const feed = isPush ? `printf '%s\\n' "$gatekit_refs" | ` : "";
  const unchecked = `gatekit: this ${isPush ? "push" : "commit"} was not checked`;
  return [
    "# gatekit: begin (`gatekit uninstall` removes this)",
    ...isPush ? ["gatekit_refs=$(cat)"] : [],
    "gatekit_cli=.gatekit/gatekit",
    '[ -x "$gatekit_cli" ] || gatekit_cli="$(git rev-parse --git-common-dir)/../.gatekit/gatekit"',
    "gatekit_status=127",
    // A launcher that came with a clone is a stranger's program.
    'if [ -x "$gatekit_cli" ] && [ -z "$(git ls-files .gatekit/gatekit)" ]; then',
    `  ${feed}"$gatekit_cli" git-hook ${hook}${isPush ? ' "${1-}"' : ""} && gatekit_status=0 || gatekit_status=$?`,
    "fi",
    'if [ "$gatekit_status" = 127 ]; then',
    `  [ ! -f gatekit.jsonc ] || echo "${unchecked}, since gatekit cannot start here. Run 'gatekit init'." >&2`,
    'elif [ "$gatekit_status" != 0 ]; then',
    "  exit 1",
    "fi",
    ...isPush ? ['if [ -n "$gatekit_refs" ]; then exec <<GATEKIT_REFS', "$gatekit_refs", "GATEKIT_REFS", "fi"] : [],
    "# gatekit: end",
    "",
  ].join("\n");
}

/** A whole hook, which hands over to the one that was there before. */
export function ownScript(hook: GitHook): string {
  return `#!/bin/sh\n${hookBlock(hook)}if [ -x "$0${KEPT_SUFFIX}" ]; then exec "$0${KEPT_SUFFIX}" "$@"; fi\n`;
}
