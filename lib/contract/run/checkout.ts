import { GatekitError } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { basename, dirname, isWithin, relativeTo, resolvePath } from "../../base/path.ts";
import { Index } from "../../git/index_file.ts";
import { MODE, Scope } from "../../git/paths.ts";
import type { Repo } from "../../git/repo.ts";
import type { Content } from "../content.ts";
import { runGit } from "./git.ts";

/** Ignored things that a check needs and a checkout lacks. Build output is not among them: it is of other content. */
const INSTALLED = /^(node_modules|\.?venv|vendor|\.yarn|\.pnp\..*|\.env(\..*)?|\.npmrc)$/;
const NOT_BUILT = /(^|\/)\.(gatekit|claude|idea|vscode|DS_Store)(\/|$)|cache|\.log$/;

/** A temporary folder that holds some content. */
export interface Checkout extends AsyncDisposable {
  root: string;
  /** What git ignores in the working tree and this lacks, such as build output. */
  lacks: string[];
}

/**
 * Checks out a commit, or the staged content that `index` holds, with the working tree's installed packages linked in.
 * It is a worktree whose own git directory is temporary too: the hosts' sandboxes let nothing be written in `.git`.
 */
export async function checkOut(repo: Repo, content: Content, index?: string): Promise<Checkout> {
  const temporary = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "gatekit-" }));
  const root = resolvePath(temporary, `tree/${basename(repo.root)}`), gitDir = resolvePath(temporary, "git");
  const remove = () => Deno.remove(temporary, { recursive: true });
  const lacks: string[] = [];
  try {
    for (const dir of [root, gitDir]) Deno.mkdirSync(dir, { recursive: true });
    Deno.writeTextFileSync(`${gitDir}/commondir`, `${repo.commonDir}\n`);
    Deno.writeTextFileSync(`${gitDir}/gitdir`, `${root}/.git\n`);
    Deno.writeTextFileSync(`${gitDir}/HEAD`, `${content.commit ?? `ref: refs/heads/${content.branch}`}\n`);
    Deno.writeTextFileSync(`${root}/.git`, `gitdir: ${gitDir}\n`);
    if (lstat(`${repo.commonDir}/reftable`)) await pointHead(root, gitDir, content);
    if (index) await stage(repo, index, root);
    else await runGit(root, ["read-tree", content.commit!]);
    await runGit(root, ["checkout-index", "--all", "--index"]);
    for (const { path, mode, id } of content.files([""])) {
      if (mode !== MODE.submodule || !repo.nested(path)) continue;
      await runGit(root, ["clone", "--quiet", "--shared", "--no-checkout", `${repo.root}/${path}`, path]);
      await runGit(`${root}/${path}`, ["checkout", "--quiet", "--detach", id]);
    }
    for (const { path, ignored } of repo.workTree.untracked(new Scope())) {
      if (!ignored || !lstat(dirname(`${root}/${path}`)) || lstat(`${root}/${path}`)) continue;
      if (INSTALLED.test(basename(path))) link(repo.root, root, path, true);
      else if (!NOT_BUILT.test(path)) lacks.push(path);
    }
  } catch (error) {
    await remove();
    throw error;
  }
  return { root, lacks, [Symbol.asyncDispose]: remove };
}

/** Where refs are in a reftable, git ignores what the file HEAD says. */
async function pointHead(root: string, gitDir: string, { commit, branch }: Content): Promise<void> {
  Deno.mkdirSync(`${gitDir}/reftable`);
  await runGit(
    root,
    commit ? ["update-ref", "--no-deref", "HEAD", commit] : ["symbolic-ref", "HEAD", `refs/heads/${branch}`],
  );
}

/** Fills the checkout's index from another. `git write-tree` would have to store objects. */
async function stage(repo: Repo, index: string, root: string): Promise<void> {
  const env = { GIT_INDEX_FILE: index };
  if ((await runGit(repo.root, ["ls-files", "--unmerged"], { env })).length) {
    throw new GatekitError("The index has files in conflict.", "Resolve and stage them, and run it again.");
  }
  const input = await runGit(repo.root, ["ls-files", "--stage", "-z"], { env });
  await runGit(root, ["update-index", "-z", "--index-info"], { input });
  // A file that is only added by intent is listed too, and would not be committed.
  const intended = new Index(index, repo.objects).entries.filter(({ intentToAdd }) => intentToAdd).map(({ path }) =>
    path
  );
  if (intended.length) await runGit(root, ["update-index", "--force-remove", "--", ...intended]);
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
