import { compileGlob } from "../../base/glob.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, FileKind, FileView, Invocation, Programs } from "../program.ts";
import { linesOf } from "../stream.ts";
import { childOf } from "../tree.ts";
import { isRemote } from "./network.ts";
import { inFolder, kindOf, lastName, transfer } from "./transfer.ts";

/** The options of rsync, as `parseOptions` takes them. */
export const RSYNC_OPTIONS: string =
  "a|archive r|recursive n|dry-run u|update b|backup R|relative c|checksum I|ignore-times d|dirs e|rsh= " +
  "f|filter= exclude= include= exclude-from= include-from= files-from= suffix= backup-dir= del delete delete-excluded " +
  "existing ignore-existing remove-source-files list-only chmod= chown= port= timeout= bwlimit= link-dest= log-file= " +
  "max-size= min-size= T|temp-dir= rsync-path= info= out-format= progress partial";
/** With these, a folder is not copied as a whole. */
const FILE_BY_FILE = ["exclude", "include", "filter", "exclude-from", "remove-source-files", "existing"];

type Filter = (relative: string, isFolder: boolean) => boolean;

export const programs: Programs = { rsync };

async function rsync(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, RSYNC_OPTIONS);
  const sources = options.operands.slice(0, -1), target = options.operands.at(-1);
  if (!target || options.has("dry-run", "list-only")) return;
  const passes = await filterOf(call, options);
  for (const list of options.values("files-from")) {
    const names = await (list.text === "-" ? call.stdin : call.read(list)).text(), base = sources.pop() ?? target;
    for (const name of linesOf(names ?? "$FILES")) sources.push(inFolder(base, `./${name}`, names !== undefined));
  }
  const { tree } = call, root = call.path(target), mirror = new Mirror(call, options, passes, root);
  const isTargetFolder = sources.length > 1 || target.text.endsWith("/") || kindOf(call, target) === "folder";
  for (const source of sources) {
    const from = isRemote(source) ? undefined : call.path(source, false), relative = nameAtTarget(source, options);
    if (isRemote(target)) {
      upload(call, source, from, (path, isFolder) => passes(beneath(relative, path), isFolder));
    } else if (from && root) {
      const intoFolder = relative && (isTargetFolder || tree.kind(from) === "folder");
      mirror.copy(from, intoFolder ? call.path(childOf(root, relative))! : root, relative);
    } else if (mirror.deletes) {
      call.unknown("delete", `rsync would delete from "${target.text}" what "${source.text}" lacks.`, root);
    } else {
      const reason = `rsync would copy "${source.text}" to "${target.text}", and the files are not known.`;
      call.unknown("write", reason, root);
    }
  }
  mirror.finish();
}

/** Empty for a source that ends in a slash, which stands for its content. */
function nameAtTarget({ text }: Arg, options: Options): string {
  if (options.has("relative", "files-from")) return text.split("/./").at(-1)!;
  return /(^|\/)\.?$/.test(text) ? "" : lastName(text);
}

function beneath(relative: string, name: string): string {
  return relative ? `${relative}/${name}` : name;
}

/** One local run of rsync. A `relative` path is the one that its filters see. */
class Mirror {
  readonly deletes: boolean;
  private tree: FileView;
  private kept = new Set<string>();
  private folders: [folder: string, relative: string][] = [];

  constructor(private call: Invocation, private options: Options, private passes: Filter, private root?: string) {
    this.deletes = options.given.some(({ name }) => /^del(ete.*)?$/.test(name));
    this.tree = call.tree;
  }

  copy(from: string, to: string, relative: string): void {
    const { call, options, tree } = this, isFolder = tree.kind(from) === "folder";
    call.deadline();
    if (from === this.root || (relative && !this.passes(relative, isFolder))) return;
    if (isFolder && !options.has("archive", "recursive")) return;
    this.kept.add(to);
    if (options.has("existing") && !tree.kind(to)) return;
    if (isFolder && (this.deletes || options.has(...FILE_BY_FILE))) {
      call.makeFolder(to);
      this.folders.push([to, relative]);
      for (const name of tree.list(from)) this.copy(childOf(from, name), childOf(to, name), beneath(relative, name));
      return;
    }
    const backup = options.has("backup") ? options.value("suffix")?.text ?? "~" : undefined;
    transfer(call, from, to, { keepLinks: true, keeps: (from, to) => this.skips(from, to), backup });
    if (options.has("remove-source-files")) call.remove({ text: from, known: true, found: true }, { movedTo: to });
  }

  /** Deletes what no source had, if it is told to. */
  finish(): void {
    for (const [folder, relative] of this.deletes ? this.folders : []) this.prune(folder, relative);
  }

  private skips(from: string, to: string): boolean {
    const { options, tree } = this, source = tree.info(from), present = tree.info(to);
    const seconds = (info?: Deno.FileInfo) => Math.floor(Number(info?.mtime) / 1000);
    const looksSame = source?.size === present?.size && seconds(source) === seconds(present);
    if (looksSame && !options.has("ignore-times", "checksum")) return true;
    return options.has("ignore-existing") || (options.has("update") && seconds(present) > seconds(source));
  }

  private prune(folder: string, relative: string): void {
    const { options, tree } = this;
    const isProtected = (path: string, kind?: FileKind) =>
      !options.has("delete-excluded") && !this.passes(path, kind === "folder");
    for (const name of tree.list(folder)) {
      const path = childOf(folder, name), inner = beneath(relative, name);
      if (this.kept.has(path) || isProtected(inner, tree.kind(path))) continue;
      const entries = [...tree.walk(path)];
      if (entries.some((entry) => isProtected(inner + entry.path.slice(path.length), entry.kind))) {
        this.prune(path, inner);
      } else this.call.remove({ text: path, known: true, found: true });
    }
  }
}

function upload(call: Invocation, source: Arg, from: string | undefined, passes: Filter): void {
  const includes = (file: string) => {
    const segments = file.slice((from ?? "").length + 1).split("/");
    return Promise.resolve(
      file === from || segments.every((_, at) => passes(segments.slice(0, at + 1).join("/"), at < segments.length - 1)),
    );
  };
  const search = {
    includes,
    lines: (text: string) => Promise.resolve(linesOf(text)),
    skipsHidden: false,
    skipsIgnored: false,
  };
  call.read(source, { uploaded: true, search });
}

/** The first rule that matches decides. */
async function filterOf(call: Invocation, options: Options): Promise<Filter> {
  const written: string[] = [];
  for (const { name, value } of options.given) {
    const sign = name.startsWith("include") ? "+ " : name.startsWith("exclude") ? "- " : "";
    if (!value || (!sign && name !== "filter")) continue;
    const patterns = name.endsWith("-from") ? linesOf(await call.read(value).text() ?? "") : [value.text];
    written.push(...patterns.filter((line) => /^[^#;]/.test(line)).map((pattern) => sign + pattern));
  }
  const rules = written.filter((rule) => /^[-+] /.test(rule)).map((rule) => {
    const pattern = rule.slice(2).replace(/\/$/, "").replace(/\/\*\*\*$/, "");
    const matches = compileGlob(pattern[0] === "/" ? pattern.slice(1) : `**/${pattern}`, { path: true });
    return { includes: rule[0] === "+", foldersOnly: rule.endsWith("/"), matches };
  });
  return (path, isFolder) =>
    rules.find((rule) => (isFolder || !rule.foldersOnly) && rule.matches(path))?.includes ?? true;
}
