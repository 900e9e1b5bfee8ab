// The hook runs from a copy of gatekit that holds its packages too, so it needs no clone, no cache and no network.
// A copy is named for its content and never changes: only `init` moves a project on to another.
import { ifPresent, lstat } from "../../base/files.ts";
import { sha256 } from "../../base/hash.ts";
import { dirname, resolvePath } from "../../base/path.ts";
import { VERSION } from "../../base/version.ts";
import { COPY_RECORD, ownFile } from "../../ledger/launcher.ts";
import { type Format, Store } from "../../ledger/store.ts";
import { type FileMap, nodeModulesOf, ownModules, ownPackages } from "./own_source.ts";

/** What a copy held when it was made. */
interface CopyRecord {
  files: string[];
  digest: string;
}

const FORMAT: Format<CopyRecord> = { version: 1, accepts: ({ files }) => Array.isArray(files) };

/** The folder for this user's copies. The last name is always gatekit's, since all beneath it is guarded. */
export function copiesFolder(home?: string): string | undefined {
  const usual = Deno.build.os === "windows" ? "LOCALAPPDATA" : "XDG_DATA_HOME";
  const base = Deno.env.get("GATEKIT_DATA_HOME") || Deno.env.get(usual) || (home && `${home}/.local/share`);
  return base && resolvePath(resolvePath(Deno.cwd(), base), "gatekit");
}

async function digestOf(files: FileMap): Promise<string> {
  const parts = [...files.keys()].sort().flatMap((name) => {
    const bytes = ifPresent(() => Deno.readFileSync(files.get(name)!));
    return [`${name}\0${bytes?.length}\0`, bytes ?? ""];
  });
  return sha256(await new Blob(parts).bytes());
}

const beneath = (root: string, names: string[]): FileMap => new Map(names.map((name) => [name, `${root}/${name}`]));

/** Whether a copy still has every file as it was made. */
export async function isWhole(root: string): Promise<boolean> {
  const record = new Store(root, { readOnly: true }).read(COPY_RECORD, FORMAT);
  return record !== undefined && await digestOf(beneath(root, record.files)) === record.digest;
}

/** Where the copy of the running gatekit belongs, and a function that makes it or mends it. */
export async function planCopy(folder: string): Promise<{ root: string; make(): Promise<void> }> {
  const modules = await ownModules();
  const root = `${folder}/${VERSION}-${(await digestOf(modules)).slice(0, 10)}`;
  return { root, make: async () => await isWhole(root) ? undefined : writeCopy(root, modules) };
}

async function writeCopy(root: string, modules: FileMap): Promise<void> {
  const packages = await ownPackages();
  const files = new Map([...modules, ...nodeModulesOf(packages)]);
  const config = {
    name: "@gatekit/gatekit",
    version: VERSION,
    exports: `./mod${ownFile(".ts").slice(-3)}`,
    imports: Object.fromEntries(packages.map(({ name, version }) => [name, `npm:${name}@${version}`])),
    nodeModulesDir: "manual",
    lock: false,
    unstable: ["lazy-dynamic-imports"],
  };
  // Another `init` may be at the same work, so the copy appears in one step.
  const draft = `${root}.${Deno.pid}.tmp`;
  try {
    for (const folder of new Set([...files.keys()].map((name) => dirname(`${draft}/${name}`)))) {
      Deno.mkdirSync(folder, { recursive: true });
    }
    for (const [name, path] of files) Deno.writeFileSync(`${draft}/${name}`, Deno.readFileSync(path));
    Deno.writeTextFileSync(`${draft}/deno.json`, `${JSON.stringify(config, null, 2)}\n`);
    const names = [...files.keys(), "deno.json"];
    const record = { version: FORMAT.version, files: names, digest: await digestOf(beneath(draft, names)) };
    Deno.writeTextFileSync(`${draft}/${COPY_RECORD}`, JSON.stringify(record));
    if (lstat(root) && !await isWhole(root)) Deno.removeSync(root, { recursive: true });
    Deno.renameSync(draft, root);
  } catch (error) {
    if (!await isWhole(root)) throw error;
  } finally {
    ifPresent(() => Deno.removeSync(draft, { recursive: true }));
  }
}
