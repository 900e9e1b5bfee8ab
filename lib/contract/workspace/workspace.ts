import { compileGlob } from "../../base/glob.ts";
import { basename, resolvePath } from "../../base/path.ts";
import { parentOf } from "../../git/paths.ts";
import { type Ecosystem, ECOSYSTEMS, type Folder } from "./ecosystems.ts";

/** A member of a workspace. */
export interface Package extends Folder {
  ecosystems: Ecosystem[];
}

/** The packages of a project and what each depends on, as far as their manifests and imports tell. */
export class Workspace {
  readonly top: Folder;
  /** By folder. */
  readonly members: Map<string, Package> = new Map();
  readonly #read: (path: string) => string | undefined;
  readonly #paths: string[];
  readonly #owners = new Map<string, Package | undefined>();
  readonly #direct = new Map<Package, Set<Package>>();
  #names?: Map<string, Package[]>;

  private constructor(paths: string[], read: (path: string) => string | undefined) {
    this.#paths = paths;
    this.#read = read;
    this.top = this.folder("");
  }

  /** Finds the members among some files, given by their paths from the root. */
  static async of(paths: string[], read: (path: string) => string | undefined): Promise<Workspace> {
    const workspace = new Workspace(paths, read);
    for (const ecosystem of ECOSYSTEMS) {
      const isListed = matcher(await ecosystem.members(workspace.top));
      const dirs = paths.filter((path) =>
        ecosystem.manifests.some((name) => path.endsWith(name) && basename(path) === name)
      )
        .map(parentOf);
      for (const dir of new Set(dirs.filter(isListed))) {
        const ecosystems = [...workspace.members.get(dir)?.ecosystems ?? [], ecosystem];
        workspace.members.set(dir, { ...workspace.folder(dir), ecosystems });
      }
    }
    return workspace;
  }

  /** Any folder of the project. */
  folder(dir: string): Folder {
    const prefix = dir && `${dir}/`;
    let files: string[] | undefined;
    return {
      dir,
      files: () =>
        files ??= this.#paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
      text: (name) => this.#read(prefix + name),
    };
  }

  /** The innermost member that holds a file. Ask once all members are known. */
  ownerOf(path: string): Package | undefined {
    const dir = parentOf(path);
    if (!this.#owners.has(dir)) this.#owners.set(dir, this.members.get(dir) ?? (dir ? this.ownerOf(dir) : undefined));
    return this.#owners.get(dir);
  }

  /** A member's files, less those of the members inside it. */
  ownFiles(one: Folder): string[] {
    return one.files().filter((path) => (this.ownerOf(one.dir ? `${one.dir}/${path}` : path)?.dir ?? "") === one.dir);
  }

  /** A member and all that it depends on, directly or not. */
  reach(start: Package): Set<Package> {
    const reached = new Set([start]);
    for (const one of reached) for (const other of this.#dependenciesOf(one)) reached.add(other);
    return reached;
  }

  #dependenciesOf(one: Package): Set<Package> {
    if (!this.#direct.has(one)) {
      const own = { ...one, files: () => this.ownFiles(one) };
      const words = new Set(one.ecosystems.flatMap((ecosystem) => ecosystem.uses(own, this.top)));
      this.#direct.set(one, new Set([...words].flatMap((word) => this.#meantBy(word, own))));
    }
    return this.#direct.get(one)!;
  }

  #meantBy(word: string, from: Folder): Package[] {
    if (word.startsWith(".")) {
      // The file that holds the path is not known here, so each folder that it could start from is tried.
      const starts = word.includes("../") ? [...new Set(["", ...from.files().map(parentOf)])] : [""];
      const targets = starts.map((start) => resolvePath(`/${from.dir}/${start}`, word).slice(1));
      return targets.flatMap((target) => this.ownerOf(`${target}/`) ?? []).filter(({ dir }) =>
        dir || !/[^./]/.test(word)
      );
    }
    this.#names ??= new Map(
      Map.groupBy(this.members.values(), (one) => one.ecosystems.map((kind) => kind.name(one)).find(Boolean) ?? ""),
    );
    // An import goes on past the package's name.
    for (let name = word; name; name = parentOf(name)) if (this.#names.has(name)) return this.#names.get(name)!;
    return [];
  }
}

/** Whether globs name a folder. As in every package manager, one that is taken out stays out. */
function matcher(globs: string[]): (dir: string) => boolean {
  const tests = (negated: boolean) =>
    globs.filter((glob) => glob.startsWith("!") === negated).map((glob) => {
      const plain = resolvePath("/", glob.slice(Number(negated))).slice(1);
      const forms = [plain, plain.replace(/\/\*\*$/, "")].map((form) => compileGlob(form, { path: true }));
      return (dir: string) => dir && plain ? forms.some((test) => test(dir)) : dir === plain;
    });
  const [wanted, unwanted] = [tests(false), tests(true)];
  return (dir) =>
    !/(^|\/)node_modules(\/|$)/.test(dir) && wanted.some((test) => test(dir)) && !unwanted.some((test) => test(dir));
}
