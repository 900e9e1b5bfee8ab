import { lstat } from "../../base/files.ts";
import { basename, dirname, isWithin, relativeTo, resolvePath } from "../../base/path.ts";
import { MODE, Scope } from "../../git/paths.ts";
import type { Repo } from "../../git/repo.ts";
import type { Content } from "../content.ts";
import { runGit } from "./git.ts";

/** Ignored things that a check needs and a checkout lacks. Build output is not among them: it is of other content. */
const INSTALLED = /^(node_modules|\.?venv|vendor|\.yarn|\.pnp\..*|\.env(\..*)?|\.npmrc)$/;

/** A temporary worktree that holds `tree`, with the working tree's installed packages linked in. */
export async function checkOut(
  repo: Repo,
  content: Content,
  tree: string,
): Promise<AsyncDisposable & { root: string }> {
  const temporary = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "gatekit-" }));
  const root = resolvePath(temporary, basename(repo.root));
  const remove = async () => {
    Deno.removeSync(temporary, { recursive: true });
    const isListed = repo.worktrees().some((worktree) => worktree.root === root);
    if (isListed) await runGit(repo.root, ["worktree", "remove", "--force", root]);
  };
  try {
    const identity = ["-c", "user.name=gatekit", "-c", "user.email=gatekit@localhost"];
    const commit = content.commit ??
      await runGit(repo.root, [...identity, "commit-tree", "-m", "Staged content", tree]);
    await runGit(repo.root, ["worktree", "add", "--quiet", "--detach", "--no-checkout", root, commit]);
    await runGit(root, ["-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u", tree]);
    for (const { path, mode, id } of content.files([""])) {
      if (mode !== MODE.submodule || !repo.nested(path)) continue;
      await runGit(root, ["clone", "--quiet", "--shared", "--no-checkout", `${repo.root}/${path}`, path]);
      await runGit(`${root}/${path}`, ["checkout", "--quiet", "--detach", id]);
    }
    for (const { path, ignored } of repo.workTree.untracked(new Scope())) {
      const isWanted = ignored && INSTALLED.test(basename(path)) && lstat(dirname(`${root}/${path}`));
      if (isWanted && !lstat(`${root}/${path}`)) link(repo.root, root, path, true);
    }
  } catch (error) {
    await remove();
    throw error;
  }
  return { root, [Symbol.asyncDispose]: remove };
}

/** A package that is a link into the project, as in a workspace, must lead into the checkout and not back out of it. */
function link(from: string, to: string, path: string, opens: boolean): void {
  const source = `${from}/${path}`, info = Deno.lstatSync(source);
  if (info.isDirectory && opens) {
    Deno.mkdirSync(`${to}/${path}`);
    for (const { name } of Deno.readDirSync(source)) link(from, to, `${path}/${name}`, /^@|^\.bin$/.test(name));
    return;
  }
  const target = info.isSymlink ? resolvePath(dirname(source), Deno.readLinkSync(source)) : source;
  const inCheckout = info.isSymlink && isWithin(from, target) ? resolvePath(to, relativeTo(from, target)) : target;
  Deno.symlinkSync(inCheckout, `${to}/${path}`, { type: lstat(target)?.isDirectory ? "junction" : "file" });
}
