// Finds the files of the gatekit that is running, be it a clone, a package from npm or one from JSR.
import { GatekitError } from "../../base/errors.ts";
import { lstat, readText } from "../../base/files.ts";
import { ancestors, dirname, resolvePath } from "../../base/path.ts";
import { isolationFlags, ownFile, ownUrl } from "../../ledger/launcher.ts";
import { runDeno, usualCache } from "./run_deno.ts";

/** Where each file is on this disk, by its name in a copy. */
export type FileMap = Map<string, string>;

/** An npm package on this disk. */
interface Package {
  name: string;
  version: string;
  dir: string;
  dependencies(): Package[];
}

/** The part of `deno info --json` that is read here. */
interface ModuleGraph {
  modules: { specifier: string; local?: string; npmPackage?: string; error?: string }[];
  npmPackages: Record<
    string,
    { name: string; version: string; registryUrl: string; localPath?: string; dependencies: string[] }
  >;
}

/** Type declarations, source maps and manuals are most of a package, and are never loaded. */
const NEEDED = /\.[cm]?js$|\.json$|\/licen[cs]e[^/]*$/i;

function* filesIn(dir: string, prefix = ""): Generator<[name: string, path: string]> {
  for (const { name, isDirectory } of Deno.readDirSync(dir)) {
    if (!isDirectory) yield [prefix + name, `${dir}/${name}`];
    else if (name !== "node_modules") yield* filesIn(`${dir}/${name}`, `${prefix}${name}/`);
  }
}

async function graphOf(name: string): Promise<ModuleGraph> {
  const flags = isolationFlags().filter((flag) => !flag.startsWith("--unstable"));
  const next = "Check that gatekit's files are whole, and run init again with a network.";
  // By its URL, since `deno info` takes the drive in a Windows path for a URL's scheme.
  const graph: ModuleGraph = JSON.parse(await runDeno(["info", "--json", ...flags, ownUrl(name)], next));
  const error = graph.modules.find(({ error }) => error)?.error;
  if (error) throw new GatekitError(`gatekit cannot be copied: ${error.split("\n")[0]}`, next);
  return graph;
}

const wholeGraph = () => Promise.all(["lib/cli/main.ts", "hooks/dispatch.ts", "mod.ts"].map(graphOf));

/** gatekit's own modules, and the files that fix the versions of its packages. */
export async function ownModules(): Promise<FileMap> {
  if (!import.meta.dirname) {
    const base = ownUrl("");
    return new Map(
      (await wholeGraph()).flatMap(({ modules }) => modules).filter(({ specifier }) => specifier.startsWith(base))
        .map(({ specifier, local }) => [specifier.slice(base.length), local!]),
    );
  }
  const root = ownFile(""), extension = ownFile(".ts").slice(-3);
  const modules = ["lib", "hooks"].flatMap((folder) => [...filesIn(`${root}/${folder}`, `${folder}/`)]);
  const single = [`mod${extension}`, "deno.lock", "package.json", "LICENSE"].filter((name) => lstat(`${root}/${name}`));
  return new Map([
    ...modules.filter(([name]) => name.endsWith(extension)),
    ...single.map((name) => [name, `${root}/${name}`] as const),
  ]);
}

/** A package that npm has installed, whose dependencies are found as Node finds them. */
function installedPackage(dir: string): Package {
  const { name, version, dependencies = {} } = JSON.parse(readText(`${dir}/package.json`)!);
  const find = (name: string) => [...ancestors(dir)].map((above) => `${above}/node_modules/${name}`).find(lstat)!;
  return {
    name,
    version,
    dir,
    dependencies: () =>
      Object.keys(dependencies).filter((name) => name !== "deno")
        .map((name) => installedPackage(resolvePath(Deno.realPathSync(find(name)), "."))),
  };
}

/** The packages that gatekit imports. */
export async function ownPackages(): Promise<Package[]> {
  if (import.meta.dirname && !lstat(ownFile("deno.json"))) return installedPackage(ownFile("")).dependencies();
  const [{ modules, npmPackages }, cache] = await Promise.all([graphOf("lib/cli/main.ts"), usualCache()]);
  const cached = (id: string): Package => {
    const { name, version, registryUrl, localPath, dependencies } = npmPackages[id],
      { host, pathname } = new URL(registryUrl);
    // Deno 2.8 does not say where a package is.
    const dir = localPath ?? `${cache}/npm/${host.replace(":", "_")}${pathname}${name}/${version}`;
    return { name, version, dir, dependencies: () => dependencies.map(cached) };
  };
  return [...new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []))].map(cached);
}

/** Lays packages out as `node_modules`. A second version of one goes beneath the package that needs it. */
export function nodeModulesOf(direct: Package[]): FileMap {
  const placed = new Map(direct.map((one) => [`node_modules/${one.name}`, one]));
  for (const [place, parent] of placed) {
    for (const one of parent.dependencies()) {
      const top = `node_modules/${one.name}`;
      const nearest = [...ancestors(`/${place}`)].filter((above) => above !== dirname(above))
        .map((above) => placed.get(`${above.slice(1)}/${top}`)).find(Boolean) ?? placed.get(top);
      if (nearest?.version !== one.version) placed.set(nearest ? `${place}/${top}` : top, one);
    }
  }
  return new Map(
    [...placed].flatMap(([place, { dir }]) => [...filesIn(dir, `${place}/`)]).filter(([name]) => NEEDED.test(name)),
  );
}
