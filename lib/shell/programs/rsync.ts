import { compileGlob } from "../../base/glob.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { linesOf } from "../stream.ts";
import { childOf } from "../tree.ts";
import { isRemote } from "./network.ts";
import { inFolder, lastName, transfer } from "./transfer.ts";

const TABLE = "a|archive r|recursive n|dry-run u|update b|backup R|relative c|checksum I|ignore-times d|dirs e|rsh= " +
  "f|filter= exclude= include= exclude-from= include-from= files-from= suffix= backup-dir= del delete delete-excluded " +
  "existing ignore-existing remove-source-files list-only chmod= chown= port= timeout= bwlimit= link-dest= log-file= " +
  "max-size= min-size= T|temp-dir= rsync-path= info= out-format= progress partial";

type Filter = (relative: string, isFolder: boolean) => boolean;

export const programs: Programs = { rsync };

async function rsync(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, TABLE),
    sources = options.operands.slice(0, -1),
    target = options.operands.at(-1);
  if (!target || options.has("dry-run", "list-only")) return;
  const passes = await filterOf(call, options), deletes = options.given.some(({ name }) => /^del(ete.*)?$/.test(name));
  for (const list of options.values("files-from")) {
    const names = await (list.text === "-" ? call.stdin : call.read(list)).text(), base = sources.pop() ?? target;
    for (const name of linesOf(names ?? "$FILES")) sources.push(inFolder(base, `./${name}`, names !== undefined));
  }
  const kept = new Set<string>(), mirrors: [folder: string, relative: string][] = [];
  const recursive = options.has("archive", "recursive"), { tree } = call, root = call.path(target);
  const plain = !deletes &&
    !options.has("exclude", "include", "filter", "exclude-from", "remove-source-files", "existing");
  const keeps = (from: string, to: string) => {
    const [source, present] = [tree.info(from), tree.info(to)],
      age = (info?: Deno.FileInfo) => Math.floor(Number(info?.mtime) / 1000);
    const same = source?.size === present?.size && age(source) === age(present) &&
      !options.has("ignore-times", "checksum");
    return same || options.has("ignore-existing") || (options.has("update") && age(present) > age(source));
  };
  const backup = options.has("backup") ? options.value("suffix")?.text ?? "~" : undefined;
  const sync = (from: string, to: string, relative: string) => {
    call.deadline();
    const isFolder = tree.kind(from) === "folder";
    if ((relative && !passes(relative, isFolder)) || (isFolder && !recursive) || from === root) return;
    kept.add(to);
    if (options.has("existing") && !tree.kind(to)) return;
    if (!isFolder || plain) {
      transfer(call, from, to, { keepLinks: true, keeps, backup });
      if (options.has("remove-source-files")) call.remove({ text: from, known: true, found: true }, { movedTo: to });
      return;
    }
    call.makeFolder(to);
    mirrors.push([to, relative]);
    for (const name of tree.list(from)) {
      sync(childOf(from, name), childOf(to, name), relative ? `${relative}/${name}` : name);
    }
  };

  for (const source of sources) {
    const from = isRemote(source) ? undefined : call.path(source, false);
    const isFolder = from === undefined || tree.kind(from) === "folder";
    const intoFolder = isFolder || sources.length > 1 || target.text.endsWith("/") ||
      tree.kind(root ?? "") === "folder";
    const relative = options.has("relative", "files-from")
      ? source.text.split("/./").at(-1)!
      : /(^|\/)\.?$/.test(source.text)
      ? ""
      : lastName(source.text);
    if (isRemote(target)) {
      upload(call, source, from, (path, isFolder) => passes(relative ? `${relative}/${path}` : path, isFolder));
    } else if (from && root) sync(from, intoFolder && relative ? call.path(childOf(root, relative))! : root, relative);
    else if (deletes) {
      call.unknown("delete", `rsync would delete from "${target.text}" what "${source.text}" lacks.`, root);
    } else {call.unknown(
        "write",
        `rsync would copy "${source.text}" to "${target.text}", and the files are not known.`,
        root,
      );}
  }
  const prune = (folder: string, relative: string) => {
    for (const name of tree.list(folder)) {
      const path = childOf(folder, name),
        inner = relative ? `${relative}/${name}` : name,
        isFolder = tree.kind(path) === "folder";
      const isProtected = (file: string, isFolder: boolean) =>
        !options.has("delete-excluded") && !passes(file, isFolder);
      if (kept.has(path) || isProtected(inner, isFolder)) continue;
      const holdsProtected = isFolder &&
        [...tree.walk(path)].some((entry) =>
          isProtected(inner + entry.path.slice(path.length), entry.kind === "folder")
        );
      if (holdsProtected) prune(path, inner);
      else call.remove({ text: path, known: true, found: true });
    }
  };
  if (deletes) { for (const [folder, relative] of mirrors) prune(folder, relative); }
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
