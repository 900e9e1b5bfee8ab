// Finds and reads the files in which a team has written its rules.
import { GatekitError, messageOf } from "../../base/errors.ts";
import { decodeText, ifVisible, lstat, readable, visibleIn } from "../../base/files.ts";
import { compileGlob } from "../../base/glob.ts";
import { dirname, isWithin, relativeTo, resolvePath } from "../../base/path.ts";
import type { Instructions } from "../../hosts/host.ts";
import { loadHosts } from "../../hosts/registry.ts";
import type { Project } from "../../ledger/project.ts";
import { splitFrontMatter } from "./front_matter.ts";
import { hookifyRule } from "./hookify.ts";
import { sentencesOf } from "./markdown.ts";
import { permissionRules } from "./permissions.ts";
import { projectFiles } from "./project_files.ts";
import type { Reading, Scope, Sentence, Statement } from "./statement.ts";

/** All that a project's rule files say. */
export interface RuleFiles {
  /** The files that were read. */
  read: string[];
  skipped: { file: string; why: string }[];
  sentences: Sentence[];
  /** The entries of permission lists and hookify's files, which need no grammar. */
  structured: { statement: Statement; reading: Reading }[];
  /** Every file of the project. */
  files: string[];
  /** For a link to a file that was read: that file's name. */
  aliases: Map<string, string>;
}

const MAX_BYTES = 2 ** 20;
/** A rule file there is a test's input, or is meant for another project. */
const SAMPLE = /(^|\/)(_*fixtures?_*|testdata|templates?)\//;

/** Reads every host's rule files, and those in `also`. One that cannot be read is named in `skipped`. */
export async function readRuleFiles(project: Project, also: string[] = []): Promise<RuleFiles> {
  const { root } = project, files = projectFiles(project);
  const found: RuleFiles = { read: [], skipped: [], sentences: [], structured: [], files, aliases: new Map() };
  const hosts = (await loadHosts()).flatMap(({ instructions }) => instructions ?? []);
  const seen = new Map<string, string>(), realRoot = Deno.realPathSync(root);

  function take(file: string, read: (text: string) => void): void {
    try {
      const real = Deno.realPathSync(resolvePath(root, file));
      // CLAUDE.md is often a link to AGENTS.md.
      if (seen.has(real)) return void found.aliases.set(file, seen.get(real)!);
      seen.set(real, file);
      if (!isWithin(realRoot, real)) throw new Error("it lies outside the project");
      const text = decodeText(Deno.readFileSync(readable(real, MAX_BYTES))).replace(/\r\n?/g, "\n");
      if (text.includes("\0")) throw new Error("it is not text");
      read(text);
      found.read.push(file);
    } catch (error) {
      if (error instanceof TypeError) throw error;
      found.skipped.push({ file, why: whyUnread(error) });
    }
  }

  const queue = hosts.flatMap((host) => placesOf(host, root, files))
    .sort((a, b) => a.scope.folder.length - b.scope.folder.length || isLink(root, a) - isLink(root, b));
  const places = (names: string[], scope: Scope) => names.map((file) => ({ file, scope, host: {} }));
  function takeProse({ file, scope: outer, host }: Place): void {
    const imported: Place[] = [];
    take(file, (text) => {
      const { fields, body } = splitFrontMatter(text, ["description", host.globsKey ?? ""]);
      const scope = scopeOf(fields, host, outer), sentences = sentencesOf(body, file, scope);
      for (const sentence of sentences) found.sentences.push(sentence);
      imported.push(...places(sentences.flatMap((sentence) => importsIn(sentence, root)), scope));
    });
    imported.filter((place) => !queue.some(({ file }) => file === place.file)).forEach(takeProse);
  }
  queue.forEach(takeProse);

  for (const { permissions = [], hookify } of hosts) {
    for (const file of permissions.filter((file) => lstat(`${root}/${file}`))) {
      take(file, (text) => found.structured.push(...permissionRules(text, file)));
    }
    if (!hookify) continue;
    for (const file of beneath(root, dirname(`/${hookify}`).slice(1), 0).filter(compileGlob(hookify))) {
      take(file, (text) => found.structured.push(hookifyRule(text, file)));
    }
  }
  places(also.filter((file) => lstat(resolvePath(root, file))), { folder: "" }).forEach(takeProse);
  return found;
}

interface Place {
  file: string;
  scope: Scope;
  host: Instructions;
}

const isLink = (root: string, { file }: Place) => Number(lstat(`${root}/${file}`)!.isSymlink);

function whyUnread(error: unknown): string {
  if (error instanceof Deno.errors.NotFound) return "there is no such file";
  if (error instanceof Deno.errors.PermissionDenied) return "you may not read it";
  const message = messageOf(error);
  return error instanceof GatekitError ? message.replace(/^\/.*? is (.*), so gatekit.*/s, "it is $1") : message;
}

function placesOf(host: Instructions, root: string, files: string[]): Place[] {
  const inRoot = [...host.rules ?? [], ...host.personal ?? []].flatMap((name) => {
    const info = lstat(`${root}/${name}`);
    if (!info) return [];
    const isFolder = !name.endsWith(".md") && ifVisible(() => Deno.statSync(`${root}/${name}`))?.isDirectory;
    return isFolder ? beneath(root, name).filter((file) => /\.mdc?$/.test(file)) : [name];
  }).map((file) => ({ file, scope: { folder: "" }, host }));
  const nested = (host.nested ?? []).flatMap((name) =>
    files.filter((file) => file.endsWith(`/${name}`) || (file.includes(`/${name}/`) && /\.mdc?$/.test(file)))
      .filter((file) => !SAMPLE.test(file)).map((file) => {
        // `.claude/CLAUDE.md` speaks for the folder above.
        const folder = file.slice(0, file.lastIndexOf(`/${name}`)).replace(/(^|\/)\.(claude|gemini)$/, "");
        return { file, scope: { folder }, host };
      })
  );
  return [...inRoot, ...nested];
}

/** A host's own folder is often one that git ignores, so it is listed apart. */
function beneath(root: string, folder: string, depth = 5): string[] {
  return visibleIn(`${root}/${folder}`).flatMap(({ name, isDirectory }) =>
    !isDirectory ? [`${folder}/${name}`] : depth ? beneath(root, `${folder}/${name}`, depth - 1) : []
  ).sort();
}

function scopeOf(fields: Record<string, unknown>, host: Instructions, outer: Scope): Scope {
  const globs = [fields[host.globsKey ?? ""] ?? []].flat().flatMap((value) => `${value}`.split(/,(?![^{]*\})/))
    .map((glob) => glob.trim().replace(/^["']|["']$/g, "")).filter(Boolean);
  if (fields.alwaysApply === true || globs.some((glob) => /^\*\*(\/\*)?$|^\*$/.test(glob))) return outer;
  if (!globs.length) return { ...outer, isOptional: outer.isOptional || host.isOptional?.(fields) };
  const inFolder = (glob: string) => `${outer.folder}/${glob.includes("/") ? "" : "**/"}${glob}`;
  return { ...outer, globs: outer.folder ? globs.map(inFolder) : globs };
}

/** The text files that a sentence takes in with `@path`. A missing one counts only if it was plainly meant. */
function importsIn({ text, kind, file }: Sentence, root: string): string[] {
  if (kind === "command") return [];
  return [...text.replace(/`[^`]*`/g, "").matchAll(/(?:^|\s)@([^\s~@]\S*)/g)].flatMap(([, written]) => {
    const name = written.replace(/[.,;:)]+$/, ""), path = resolvePath(dirname(resolvePath(root, file)), name);
    const isProse = /\.(mdc?|markdown|txt)$|(^|\/)[^./]+$/i.test(name);
    const info = lstat(path);
    return isProse && (info ? !info.isDirectory : text === `@${name}` && name.endsWith(".md"))
      ? [relativeTo(root, path)]
      : [];
  });
}
