// The paths that a sentence names, and a rule against touching them.
import { compilePathPatterns } from "../../base/path_patterns.ts";
import { shellWords } from "../../base/quote.ts";
import type { Drafted, Surroundings } from "./form.ts";
import { samplePath } from "./samples.ts";
import { idFrom, oneOrList } from "./statement.ts";

/** What can be done to a path. */
export type Touch = "writes" | "reads" | "creates" | "deletes" | "commits";

const GENERATED = /generat|\block ?files?\b|[.-]lock\b|\block\.|go\.sum|\bbuil[dt]\b|\bdist\b|compiled/i;

/** The conditions and examples of a rule on some paths. */
export function pathRule(touch: Touch, paths: string[]): Record<string, unknown> {
  const sample = samplePath(paths[0]);
  const word = sample.startsWith("~/")
    ? `~/${shellWords([sample.slice(2)])}`
    : shellWords([sample.replace(/^-/, "./-")]);
  const write = sample.startsWith("~/") ? `echo x > ${word}` : { write: sample, text: "x" };
  const [catches, spares] = {
    writes: [write, `cat ${word}`],
    creates: [write, `cat ${word}`],
    reads: [`cat ${word}`, "echo done"],
    deletes: [`touch ${word} && rm -r ${word}`, `cat ${word}`],
    commits: [`echo x > ${word} && git add -f ${word} && git commit -m Add`, `echo x > ${word}`],
  }[touch];
  return { [touch]: oneOrList(paths), catches: [catches], spares: [spares] };
}

/** A glob for some names at any depth of a folder, which is empty for the whole project. */
export function anywhereIn(folder: string, names: string): string {
  return folder ? `${folder}/**/${names}` : names;
}

/** The pattern for a path as a sentence gives it. Undefined when it may be something else, such as a function. */
export function patternFor(written: string, { scope: { folder }, files }: Surroundings): string | undefined {
  const name = written.replaceAll("\\", "/").replace(/^\.?\//, "").replace(/\/$/, "");
  if (!name || /^[!~]|\.\.|[<>|$:"'`=]|\(\)/.test(name)) return undefined;
  const has = (path: string) => files.find((file) => file === path || file.startsWith(`${path}/`));
  const inFolder = folder ? `${folder}/` : "", literal = (path: string) => path.replace(/[[\]?]/g, "\\$&");
  const spelt = /^(readme|changelog)\.md$/i.test(name) &&
    files.find((file) => file.toLowerCase() === name.toLowerCase());
  if (spelt && !folder) return spelt;
  const path = [inFolder + name, name].find((path) => has(path) && (path.startsWith(inFolder) || name.includes("/")));
  if (path) return /[{}*]/.test(path) ? undefined : literal(path) + (has(path) === path ? "" : "/");
  if (/\s|^\/(etc|usr|tmp|var|home)\b/.test(written) || /\{[^,]*\}/.test(name)) return undefined;
  if (/[*{]/.test(name)) {
    const choices = name.includes("/") ? [inFolder + name, name, name.replace(/^\*\//, "**/")] : [];
    const found = choices.find((glob) => files.some(compilePathPatterns([glob])));
    return found ?? (name.includes("/") ? inFolder + name : anywhereIn(folder, name));
  }
  const deeper = files.filter((file) => file.startsWith(inFolder) && `${file}/`.includes(`/${name}/`));
  const isFolder = written.endsWith("/"), end = isFolder || deeper.some((file) => !file.endsWith(name)) ? "/" : "";
  const places = new Set(deeper.map((file) => file.slice(0, `${file}/`.indexOf(`/${name}/`) + 1)));
  if (places.size === 1) return literal([...places][0] + name) + end;
  // `index.ts`, found in many folders, is probably one of them. `CHANGELOG.md` and `dist/` are all.
  if (places.size) {
    return /^(index|main|types|mod|lib|utils|src|config)\b/.test(name)
      ? undefined
      : `${inFolder}**/${literal(name)}${end}`;
  }
  if (/^\.[a-z]+$/.test(name) && files.some((file) => file.endsWith(name))) return `${inFolder}**/*${name}`;
  const looksLikePath = isFolder ||
    /^\.\w|\w\/.*\.\w+$|\.(json|ya?ml|toml|lock|md|txt|sum|[jt]sx?|py|go|rs|sql|css|html|log|xml)$|^(vendor|build|dist|target)\//
      .test(name);
  if (/^(node_modules|dist)$/.test(name)) return `${inFolder}**/${name}/`;
  return looksLikePath ? (name.startsWith(inFolder) ? "" : inFolder) + literal(name) + end : undefined;
}

/** A rule against touching some paths, as a sentence gives them. */
export function forbidPaths(
  touch: Touch,
  written: string[],
  around: Surroundings,
  spared: string[] = [],
): Drafted {
  const { clause, scope, sentence } = around;
  if (clause.tests || clause.within) return undefined;
  const all = [...written, ...spared], paths = all.map((path) => patternFor(path, around));
  const unclear = all[paths.indexOf(undefined)];
  if (unclear) return `\`${unclear}\` is not plainly a path of this project`;
  const patterns = paths.slice(0, written.length) as string[];
  if (scope.globs && !patterns.map(samplePath).every(compilePathPatterns(scope.globs))) {
    return "it names a path outside the files that its rule file is for";
  }
  // A generator must still be able to write what it generates.
  const isOutput = clause.byHand || /by hand|manually|directly/i.test(clause.text) ||
    [...sentence.block, sentence.lead].some((one) => GENERATED.test(one?.text ?? ""));
  const id = idFrom(
    { writes: "no-edit", reads: "no-read", creates: "no-new", deletes: "keep", commits: "no-commit" }[touch],
    written[0],
  );
  return [{
    id,
    ...touch === "writes" && isOutput && { byHand: true },
    ...pathRule(touch, [...patterns, ...paths.slice(written.length).map((path) => `!${path}`)]),
  }];
}
