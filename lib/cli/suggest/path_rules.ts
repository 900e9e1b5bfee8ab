// "Do not edit `Y`", and the like for reading, creating and deleting.
import { compilePathPatterns } from "../../base/path_patterns.ts";
import { shellWords } from "../../base/quote.ts";
import type { Form, Surroundings } from "./form.ts";
import { samplePath } from "./samples.ts";
import { idFrom } from "./statement.ts";
import { anyOrder, listOf, masked, NEVER, SPAN, spansIn, whole } from "./words.ts";

type Touch = "writes" | "reads" | "creates" | "deletes" | "commits";

const VERBS: [Touch, string][] = [
  ["writes", "edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|touch(?:ing)?|updat(?:e|ing)|alter|write to|make changes to"],
  ["reads", "read(?:ing)?|open(?:ing)?"],
  ["creates", "creat(?:e|ing)"],
  ["deletes", "delet(?:e|ing)|remov(?:e|ing)"],
  ["commits", "commit(?:ting)?|check in|add(?= or commit)|stage"],
];
const KIND =
  "(?:(?:the|an?|any|all|auto-generated|generated|translated|new|vendored|built|build|compiled|local|root) )*";
const PATH =
  `${KIND}(?:(?:files?|anything|code|contents?|docs|output|artifacts|(?<=generated )(?:[\\w-]+ ){0,2}[\\w-]+) (?:in|under|inside|within|at) (?:the )?|(?:files?|code|directory|folder) )?` +
  `${SPAN}(?: (?:files?|director(?:y|ies)|folders?))?`;
const GENERATED = /generat|\block ?files?\b|[.-]lock\b|\block\.|go\.sum|\bbuil[dt]\b|\bdist\b|compiled/i;

/** The comments with which generators mark their output. */
const MARK = "^[ \\t]*(?://|#|/?\\*+) ?(?:@generated\\b|(?:Code|This file (?:is|was)) (?:auto-?)?generated\\b)";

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
  return { [touch]: paths.length > 1 ? paths : paths[0], catches: [catches], spares: [spares] };
}

/** The pattern for a path as a sentence gives it. Undefined when it may be something else, such as a function. */
export function patternFor(written: string, { scope: { folder }, files }: Surroundings): string | undefined {
  const name = written.replaceAll("\\", "/").replace(/^\.?\//, "").replace(/\/$/, "");
  if (!name || /^[!~]|\.\.|[<>|$:"'`=]|\(\)/.test(name)) return undefined;
  const has = (path: string) => files.find((file) => file === path || file.startsWith(`${path}/`));
  const inFolder = folder ? `${folder}/` : "", literal = (path: string) => path.replace(/[[\]?]/g, "\\$&");
  const path = [inFolder + name, name].find((path) => has(path) && (path.startsWith(inFolder) || name.includes("/")));
  if (path) return /[{}*]/.test(path) ? undefined : literal(path) + (has(path) === path ? "" : "/");
  if (/\s|^\/(etc|usr|tmp|var|home)\b/.test(written) || /\{[^,]*\}/.test(name)) return undefined;
  if (/[*{]/.test(name)) {
    const choices = name.includes("/") ? [inFolder + name, name] : [];
    const found = choices.find((glob) => files.some(compilePathPatterns([glob])));
    return found ?? (name.includes("/") ? inFolder + name : `${inFolder}${inFolder && "**/"}${name}`);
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
    /^\.\w|\w\/.*\.\w+$|\.(json|ya?ml|toml|lock|md|txt|sum|[jt]sx?|py|go|rs|sql)$/.test(name);
  if (/^(node_modules|dist)$/.test(name)) return `${inFolder}**/${name}/`;
  return looksLikePath ? inFolder + literal(name) + end : undefined;
}

function draft(
  touch: Touch,
  written: string[],
  around: Surroundings,
  spared: string[] = [],
): ReturnType<Form["draft"]> {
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
  const isOutput = clause.byHand || [...sentence.block, sentence.lead].some((one) => GENERATED.test(one?.text ?? ""));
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

/** The forms of a rule on paths. */
export const PATH_FORMS: Form[] = [
  {
    words: whole(`${NEVER} (?:add|create) an? \`([\\w./-]+\\.(?:json|toml|ya?ml|md|txt|lock))\`(?: file)?`),
    draft: ([name], around) => draft("creates", [name], { ...around, files: [] }),
  },
  {
    // The other languages' files lie beside the English one.
    words: whole(
      "(?:only (?:edit|update|modify)|(?:edit|update|modify) only|add (?:new )?(?:keys|strings) only to) `((?:[\\w./-]+/)?en(?:-US)?\\.\\w+)`",
    ),
    draft([name], around) {
      const path = patternFor(name, around);
      if (!path || !around.files.includes(path) || !path.includes("/")) return "it names no one file of this project";
      const others = path.replace(/[^/]+(?=\.\w+$)/, "*");
      return [{ id: "only-english", byHand: true, ...pathRule("writes", [others, `!${path}`]) }];
    },
  },
  {
    words: whole(
      `${NEVER} (${listOf(VERBS.map(([, verbs]) => verbs).join("|"))}) (${listOf(PATH)})` +
        `(?:,? (?:except|other than|apart from)(?: for| in)? (${listOf(PATH)}))?`,
    ),
    draft([verbs, list, spared], around) {
      const touches = VERBS.filter(([, words]) => new RegExp(`\\b(?:${words})\\b`, "i").test(verbs)).map(([touch]) =>
        touch
      );
      const drafts = touches.filter((touch) => !touches.includes("writes") || !/^(creates|deletes)$/.test(touch))
        .map((touch) => draft(touch, spansIn(list), around, spansIn(spared)));
      return drafts.every(Array.isArray) ? drafts.flat() : drafts.find((one) => !Array.isArray(one));
    },
  },
  {
    words: whole(
      `(${listOf(PATH)}) (?:(?:is|are) (?:auto-?generated|generated) and )?` +
        "(?:(?:must|should) (?:not|never) be (?:edited|modified|changed)|(?:is|are) read-only)",
    ),
    draft: ([list], around) => draft("writes", spansIn(list), around),
  },
  {
    words: whole(`${NEVER} (?:edit|modify|touch) (?:any |the )?(?:auto-?)?generated (?:files|code)`),
    draft(_, { scope: { folder, globs }, sentence }) {
      // A paragraph that names the files says better than a mark which they are.
      if (sentence.text.includes("`")) return undefined;
      const writes = globs ?? [folder ? `${folder}/` : "*"];
      const edit = (was: string) => [{ write: samplePath(writes[0]), was, text: `${was}!` }];
      const examples = { catches: edit("// Code generated. DO NOT EDIT."), spares: edit("package example") };
      return [{ id: "no-edit-generated", writes, byHand: true, had: MARK, ...examples }];
    },
  },
  {
    words: whole(`${NEVER} (?:edit|modify) (?:the )?lock ?files?`),
    draft(_, around) {
      const locks = around.files.filter((file) =>
        !file.includes("/") && /[.-]lock(\.json|\.yaml)?$|^go\.sum$/.test(file)
      );
      return locks.length && !around.scope.folder ? draft("writes", locks, around) : undefined;
    },
  },
  {
    words: whole(`${NEVER} (?:edit|modify|update) snapshots?(?: files?)?`),
    draft: (_, around) => around.clause.byHand ? draft("writes", ["*.snap"], around) : undefined,
  },
  {
    words: whole(`${NEVER} (?:creat|generat|add)(?:e|ing)? (?:any )?new files`),
    draft: (_, around) => around.clause.asks ? draft("creates", ["*"], around) : undefined,
  },
  {
    words: whole(`${NEVER} create (?:new )?(?:documentation|markdown) files(?: or readme files)?`),
    draft: (_, around) => around.clause.asks ? draft("creates", ["*.md"], around) : undefined,
  },
  {
    // "`api.ts` is generated; do not edit it."
    words: anyOrder(
      [NEVER, "edit(?:ed|ing)?|modif(?:y|ied)"],
      "them|those|files?|(?:auto-?)?generated(?: (?!sections?|blocks?|regions?|parts?)\\w+)?|outputs?|directly|manually|by hand",
    ),
    draft(_, around) {
      // A short remark may stand between the files' names and "them".
      const before = around.earlier.slice(0, 3).find((text) =>
        outputsIn(text).length || !/^(?:both|they|it|these|(?:auto-?)?generated)\b/i.test(text)
      );
      const [, after = ""] =
        /generated \w+(?: by hand| directly| manually)?(?: [-—–] |: )(`[^`]+` (?:is|are) .*)/i.exec(
          around.sentence.text,
        ) ?? [];
      const paths = outputsIn(after || (before ?? ""));
      return paths.length ? draft("writes", paths, around) : undefined;
    },
  },
];

/** The paths that a text is about, without those from which it says that they are made. */
function outputsIn(text: string): string[] {
  if (
    /\b(?:sections?|blocks?|regions?|parts?|tables?|fields?|between|generates|produces|source of|when|if|after|add|chang(?:e|ing)|edit|update)\b/i
      .test(masked(text))
  ) return [];
  const isMade = /generated|\b(?:built|compiled|vendored|synced)\b/i.test(masked(text));
  const own = isMade ? text.replace(/\b(?:from|by|via|with|using|run)\b(?:`[^`]*`|(?! into )[^`;—])*/gi, "") : text;
  const start = isMade ? "^[^`]*?(?:\\b(?:in|under|at|into) |generated |: |\\()|^" : "^";
  const [, list, rest] = new RegExp(
    `(?:${start})(${listOf(PATH)})((?: (?:is|are|contains?|holds?) | [-—–|] |: | \\(|$${isMade ? "|[,;.) ]" : ""}).*)$`,
    "i",
  ).exec(own) ?? [];
  // A second path leaves open which of them is meant.
  return list && !rest.includes("`") ? spansIn(list) : [];
}
