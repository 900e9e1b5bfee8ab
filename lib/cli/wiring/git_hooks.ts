import { GatekitError } from "../../base/errors.ts";
import { ifPresent, lstat } from "../../base/files.ts";
import { basename, dirname, isWithin, relativeTo, resolvePath } from "../../base/path.ts";
import { requireRepo } from "../../contract/run/target.ts";
import type { Project } from "../../ledger/project.ts";
import { BLOCK, type GitHook, hookBlock, KEPT_SUFFIX, ownScript } from "./git_hook_script.ts";
import { replaceFile } from "./user_file.ts";

const HOOKS: GitHook[] = ["pre-commit", "pre-push"];
const SHELL_SCRIPT = /^#!.*\b(ba|da|z|k)?sh\b[^\n]*\n/;

/** Where a hook's file is. Under husky, that is the script which its generated stub runs with `sh`. */
function locate(project: Project, hook: GitHook): { path: string; isHusky: boolean } {
  const repo = requireRepo(project);
  const configured = repo.config.get("core.hooksPath")?.replace(/^~(?=\/)/, project.home ?? "~");
  const dir = configured ? resolvePath(repo.root, configured) : `${repo.commonDir}/hooks`;
  const isHusky = dir.endsWith("/.husky/_");
  return { path: `${isHusky ? dirname(dir) : dir}/${hook}`, isHusky };
}

/** A hook's bytes, one character each, so that writing them back changes none. */
function readHook(path: string): string | undefined {
  const bytes = ifPresent(() => Deno.readFileSync(path));
  return bytes && Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

function writeHook(path: string, text: string): void {
  replaceFile(path, Uint8Array.from(text, (char) => char.charCodeAt(0)), 0o755);
}

function isExecutable(path: string): boolean {
  return Deno.build.os === "windows" || Boolean((ifPresent(() => Deno.statSync(path))?.mode ?? 0) & 0o100);
}

/** Adds gatekit to the pre-commit and pre-push hooks, ahead of what they already do. Gives lines to print. */
export function installGitHooks(project: Project): string[] {
  return HOOKS.flatMap((hook) => {
    const { path, isHusky } = locate(project, hook), name = relativeTo(project.root, path);
    const dir = dirname(path), info = lstat(path), text = readHook(path) ?? "";
    if (lstat(dir) && !Deno.statSync(dir).isDirectory) {
      throw new GatekitError(
        `core.hooksPath is ${dir}, which switches git's hooks off.`,
        "Unset it, and run init --git again.",
      );
    }
    const isShared = !isWithin(project.root, path) && !isWithin(project.git!.commonDir, path);
    const note = isShared ? " Other repositories use it too; those without gatekit are left alone." : "";
    if (BLOCK.test(text)) {
      const updated = text.replace(BLOCK, () => hookBlock(hook));
      if (updated !== text) writeHook(path, updated);
      const wasOff = !isHusky && !isExecutable(path);
      if (wasOff) Deno.chmodSync(path, 0o755);
      return updated !== text || wasOff ? `Updated ${name}.` : `${name} already runs gatekit.`;
    }
    const [shebang] = SHELL_SCRIPT.exec(text) ?? (isHusky ? [""] : []);
    if (info?.isFile && shebang !== undefined && (isHusky || isExecutable(path))) {
      // husky 8's first line runs the script again from the top, so the block goes after it.
      const [head] = new RegExp(`^[^]{${shebang.length}}(\\s*\\. .*husky\\.sh"?\\n)?`).exec(text)!;
      writeHook(path, head + hookBlock(hook) + text.slice(head.length));
      return `Added gatekit to ${name}.${note}`;
    }
    const kept = path + KEPT_SUFFIX;
    if (info && lstat(kept)) {
      throw new GatekitError(`Both ${name} and ${basename(kept)} exist.`, "Merge or remove one of them.");
    }
    Deno.mkdirSync(dir, { recursive: true });
    if (info) Deno.renameSync(path, kept);
    writeHook(path, ownScript(hook));
    return `Wrote ${name}.${info ? ` The hook that was there runs after it, as ${basename(kept)}.` : ""}${note}`;
  });
}

/** Takes gatekit out of the hooks again, and leaves them as they were. Gives lines to print. */
export function removeGitHooks(project: Project): string[] {
  return (project.git ? HOOKS : []).flatMap((hook) => {
    const { path } = locate(project, hook), text = readHook(path) ?? "";
    if (!BLOCK.test(text)) return [];
    const rest = text.replace(BLOCK, "");
    if (rest !== ownScript(hook).replace(BLOCK, "")) writeHook(path, rest);
    else if (lstat(path + KEPT_SUFFIX)) Deno.renameSync(path + KEPT_SUFFIX, path);
    else Deno.removeSync(path);
    return `Removed gatekit from ${relativeTo(project.root, path)}.`;
  });
}

/** Whether the hooks run gatekit. Having neither is in order, and gives no lines. */
export function gitHooksState(project: Project): { ok: boolean; lines: string[] } {
  const hooks = (project.git ? HOOKS : []).map((hook) => {
    const { path, isHusky } = locate(project, hook);
    const isThere = BLOCK.test(readHook(path) ?? "");
    const wasPassedBy = !isThere && BLOCK.test(readHook(`${project.git!.commonDir}/hooks/${hook}`) ?? "");
    const runs = isHusky ? lstat(`${dirname(path)}/_/${hook}`) : isExecutable(path);
    const whyIdle = isHusky ? "is not run, as husky is not set up" : "is not executable";
    const fault = isThere ? !runs && whyIdle : "does not run gatekit";
    return { name: relativeTo(project.root, path), isWanted: isThere || wasPassedBy, fault };
  });
  if (!hooks.some(({ isWanted }) => isWanted)) return { ok: true, lines: [] };
  return {
    ok: hooks.every(({ fault }) => !fault),
    lines: hooks.map(({ name, fault }) =>
      fault ? `${name} ${fault}. Run \`gatekit init --git\`.` : `${name} runs gatekit.`
    ),
  };
}
