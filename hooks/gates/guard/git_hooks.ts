import { ifPresent, lstat } from "../../../lib/base/files.ts";
import { resolvePath } from "../../../lib/base/path.ts";
import type { Repo } from "../../../lib/git/repo.ts";

/** The hooks that can refuse a commit or a push. */
const GUARDING_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "pre-merge-commit", "pre-push"];

/** The guarding hooks that exist in a folder, by their own paths and where symlinks lead. */
export function hooksIn(dir: string): string[] {
  const paths = GUARDING_HOOKS.map((name) => `${dir}/${name}`).filter((path) => lstat(path));
  return [...new Set(paths.flatMap((path) => [path, resolvePath(path, ifPresent(() => Deno.realPathSync(path)))]))];
}

/** The guarding hooks that git would run in a repository, with the scripts that husky's stubs hand over to. */
export function activeHooks(repo: Repo): string[] {
  const configured = repo.config.get("core.hooksPath")?.replace(/^~(?=\/)/, repo.options.home ?? "~");
  const dir = configured ? resolvePath(repo.root, configured) : `${repo.commonDir}/hooks`;
  return [...hooksIn(dir), ...dir.endsWith("/.husky/_") ? hooksIn(dir.slice(0, -2)) : []];
}
