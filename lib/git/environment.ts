/** The variables that move the user's git settings. */
export type GitVariables = Partial<Record<"XDG_CONFIG_HOME" | "GIT_CONFIG_GLOBAL", string>>;

let passed: GitVariables = {};

/** A hook may not read the environment, so its wiring passes these. */
export function passGitVariables(variables: GitVariables): void {
  passed = variables;
}

/** The variables of the user whose home folder this is. */
export function gitVariables(home?: string): GitVariables {
  if (Deno.permissions.querySync({ name: "env" }).state !== "granted") return passed;
  const variables = Deno.env.toObject();
  return [variables.HOME, variables.USERPROFILE?.replaceAll("\\", "/")].includes(home ?? "") ? variables : {};
}
