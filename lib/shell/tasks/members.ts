// What JavaScript's package managers read about a workspace.
import { unless } from "../../base/errors.ts";
import { fieldsOf, type Manifest, stringsOf } from "./manifest.ts";

/** The folders that a `package.json` or `deno.json` names as its workspace. */
export function memberPatterns({ workspace, workspaces = workspace }: Manifest["fields"] = {}): string[] {
  const listed = fieldsOf(workspaces);
  return stringsOf(listed.packages ?? listed.members ?? workspaces);
}

/** The folders that a `pnpm-workspace.yaml` names. One that pnpm could not read names none. */
export async function pnpmPatterns(yaml: string | undefined): Promise<string[]> {
  if (!yaml) return [];
  const { load, YAMLException } = await import("js-yaml");
  return stringsOf(fieldsOf(unless(YAMLException, () => load(yaml))).packages);
}

/** Every package that a `package.json` depends on, with the version or place that it asks for. */
export function dependenciesOf(fields: Manifest["fields"]): Record<string, unknown> {
  const kinds = ["peerDependencies", "optionalDependencies", "devDependencies", "dependencies"];
  return Object.assign(fieldsOf({}), ...kinds.map((kind) => fieldsOf(fields[kind])));
}
