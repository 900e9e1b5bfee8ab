import { lstat } from "../../../lib/base/files.ts";
import { TEST_CACHE } from "../../support/sandbox.ts";

/** Installs one exact version of an npm package into the test cache, once, and gives its `node_modules`. */
export async function npmPackage(name: string, version: string) {
  const dir = `${TEST_CACHE}/tools/${name.replace("/", "+")}@${version}`;
  if (!lstat(dir)) {
    Deno.mkdirSync(`${TEST_CACHE}/tools`, { recursive: true });
    const draft = Deno.makeTempDirSync({ dir: `${TEST_CACHE}/tools`, prefix: "installing-" });
    const args = ["install", "--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund", `${name}@${version}`];
    const { success, stderr } = await new Deno.Command("npm", { args, stdin: "null" }).output();
    if (!success) throw new Error(`Cannot install ${name}@${version}: ${new TextDecoder().decode(stderr)}`);
    if (lstat(dir)) Deno.removeSync(draft, { recursive: true });
    else Deno.renameSync(draft, dir);
  }
  return `${dir}/node_modules`;
}

/**
 * The words that run a program with no network but loopback. Where the system allows no such namespace they run it
 * as it is, and only the emptied environment and the dummy key keep it from a real service.
 */
export function offline(words: string[]) {
  const unshare = ["unshare", ...Deno.uid() === 0 ? [] : ["--map-root-user"], "--net"];
  const isolated = (rest: string[]) => [...unshare, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...rest];
  const works = new Deno.Command("env", { args: isolated(["true"]) }).outputSync().success;
  return works ? isolated(words) : words;
}

/** A Node of version 22 or later: the one on PATH, or else conda-forge's, which is installed once. */
export function newNode() {
  const onPath = new Deno.Command("node", { args: ["-p", "parseInt(process.versions.node)"] }).outputSync();
  if (Number(new TextDecoder().decode(onPath.stdout)) >= 22) return "node";
  const dir = `${TEST_CACHE}/tools/node`;
  if (!lstat(`${dir}/bin/node`)) {
    const args = ["create", "-y", "-q", "-p", dir, "-c", "conda-forge", "nodejs=22"];
    const { success, stderr } = new Deno.Command("micromamba", { args }).outputSync();
    if (!success) throw new Error(`Cannot install Node 22: ${new TextDecoder().decode(stderr)}`);
  }
  return `${dir}/bin/node`;
}
