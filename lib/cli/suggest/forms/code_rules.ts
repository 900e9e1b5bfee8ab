// "Never use `console.log`", "No default exports": text that must not be added to source files.
import { COMMENT_LINE } from "../../../../hooks/gates/rules/presets/source_files.ts";
import { escapeRegex } from "../../../shell/text/regex.ts";
import { type Construct, constructsIn, ITEM, moduleOf } from "../constructs.ts";
import type { Form, Surroundings } from "../form.ts";
import { LANGUAGES } from "../languages.ts";
import { anywhereIn } from "../paths.ts";
import { samplePath } from "../samples.ts";
import { filesFor, languageOf } from "../source_files.ts";
import { idFrom, oneOrList, type WrittenRule } from "../statement.ts";
import {
  ALWAYS,
  anyOrder,
  EMOJI,
  IS_FORBIDDEN,
  listOf,
  masked,
  NEVER,
  PURPOSE,
  RATHER,
  REMEDY,
  SPAN,
  SPANS,
  spansIn,
  whole,
} from "../words.ts";
import { messageRule } from "./message_rules.ts";

const { javascript } = LANGUAGES;

/** A rule against some constructs, in the files that the sentence is about. */
export function forbid(
  constructs: (Construct | undefined)[],
  around: Surroundings,
  remedies: string[] = [],
): WrittenRule[] | string | undefined {
  if (!constructs.every((one) => one !== undefined)) return undefined;
  const languages = new Set(constructs.flatMap(({ language }) => language ?? []));
  const language = languages.has(javascript) ? javascript : [...languages][0];
  // The same words name other constructs in other languages.
  const isInWords = language &&
    !constructs.some(({ name }) => around.clause.text.includes(`\`${name}\``) || name.includes("`"));
  const used = isInWords && languageOf(around);
  if (used && !used.extensions.includes(language.extensions[0])) return undefined;
  const files = filesFor(language, around);
  if (typeof files === "string") return files;
  const writing = (text: string) => ({ write: files.sample, text });
  // A rule on logging leaves a program its output.
  const mayBeOutput = constructs.some(({ sample }) => /print/i.test(sample)) &&
    /\blogging\b/i.test(masked(around.sentence.text) + around.topics[0]);
  const spared = constructs.flatMap(({ except }) => except ?? []);
  if (!constructs.some(({ inComments }) => inComments)) spared.unshift(COMMENT_LINE);
  return [{
    id: idFrom("no", constructs[0].name),
    // "Not directly" leaves it to a wrapper, and the sentence does not say where that is.
    ...(around.clause.byHand || mayBeOutput) && { mode: "warn" },
    writes: oneOrList(files.writes),
    adds: oneOrList(constructs.map(({ pattern }) => pattern)),
    ...spared.length && { except: { text: oneOrList(spared) } },
    catches: constructs.map(({ sample }) => writing(sample)),
    spares: (remedies.length ? remedies : ["total = 1"]).map(writing),
  }];
}

/** The forms of a rule on code. */
export const CODE_FORMS: Form[] = [
  {
    words: whole(
      `${NEVER} (?:disable|suppress|silence) (?:a |any )?(?:es)?lint(?:er)? (?:rules?|warnings?|` +
        "errors?)(?: (?:via|with) (?:an? )?(?:inline )?comments?| inline)?",
    ),
    draft(_, around) {
      const pattern = "eslint-disable|biome-ignore lint|oxlint-disable|# noqa\\b|//nolint\\b";
      return forbid([{ name: "lint suppressions", pattern, sample: "// eslint-disable", inComments: true }], around);
    },
  },
  {
    words: whole(`${NEVER} (?:import|use) (${SPANS}) from \`?([\\w@][\\w@/.-]*)\`?`),
    draft([list, module], around) {
      const names = spansIn(list);
      if (!names.every((name) => /^\w+$/.test(name))) return undefined;
      const some = `\\b(?:${names.join("|")})\\b`, source = escapeRegex(module.toLowerCase());
      const pattern =
        `^from ${source} import .{0,200}${some}|^import \\{(?=[^}]{0,200}\\} from ["']${source}["'])[^}]{0,200}${some}`;
      return forbid([{
        name: `import ${names[0]}`,
        pattern,
        sample: `from ${module.toLowerCase()} import ${names[0]}`,
      }], around);
    },
  },
  {
    words: anyOrder(
      ["pin(?:ned)?", "actions?|`uses:`", "shas?|hash(?:es)?"],
      "github|steps|by|full|length|specific|exact|commit|version|comment|(?:instead of|not) (?:version )?tags",
    ),
    draft() {
      const using = (ref: string) => [{ write: ".github/workflows/example.yml", text: `- uses: a/b@${ref}` }];
      const adds = "\\buses: [\\w./-]+@(?![0-9a-f]{40})";
      return [{
        id: "pin-actions",
        writes: ".github/**/*.{yml,yaml}",
        adds,
        catches: using("v1"),
        spares: using("0".repeat(40)),
      }];
    },
  },
  {
    words: whole(
      `(?:${NEVER}(?: (?:use|using|use of|add|adding|call|calling|write|writing|leave|introduce|introducing|` +
        "commit|put|create|access|read|throw|hard-?code|cast to|" +
        `(?:suppress|silence|hide) (?:\\w+ )?(?:warnings|errors) with))?|no) (${listOf(ITEM)})|` +
        `(${listOf(ITEM)}) ${IS_FORBIDDEN}`,
    ),
    draft: ([list, subject], around) => forbid(constructsIn(list ?? subject), around),
  },
  {
    words: whole(
      `(?:${ALWAYS}(?:use|prefer|write|call) |` +
        `(?=${SPAN}|\\w+-\\w+ over ))(${REMEDY})(?: from ${SPAN})?(?: (?:directly|syntax|${PURPOSE}))?` +
        `${RATHER}(?:using |calling )?(${listOf(ITEM)})`,
    ),
    draft: ([used, list], around) => forbid(constructsIn(list), around, spansIn(used).slice(0, 1)),
  },
  {
    words: whole(
      `(?:(?:code|source|files|packages|modules) (?:in|under) )?(${SPANS})(?: code|` +
        ` packages?)? (?:(?:must|should|may) (?:not|never)|cannot) (?:import|depend on)(?: from)? (${SPANS})`,
    ),
    draft([places, list], around) {
      const names = spansIn(list).map((name) => name.replace(/\/(?:\*+|\.\.\.)?$/, ""));
      if (!names.every((name) => /^[\w@][\w@/.:-]*$/.test(name))) return undefined;
      // A part of the project is imported by a longer path.
      const imports = names.map((name) => {
        const part = `["'](?:[^"'\\n]*/)?${escapeRegex(name)}["'/]`;
        return {
          ...moduleOf(name, false),
          pattern: `(?:\\bfrom |\\bimport[ (]|^\\t(?:\\w+ )?)${part}|^(?:import|from) ${escapeRegex(name)}\\b`,
        };
      });
      return forbid(imports, { ...around, clause: { ...around.clause, within: spansIn(places) } });
    },
  },
  {
    words: whole(
      `(?:${NEVER} (?:try to )?import(?:ing)?(?: from)? |` +
        `(?:${ALWAYS}import (?:\\w+ |${SPAN} )?|\\w+ comes? )from ${SPAN}${RATHER}(?:from )?)(${SPANS})|` +
        `(?:no|${NEVER} use) (${SPANS}) imports`,
    ),
    draft([plain, kinds], around) {
      const list = plain ?? kinds;
      const names = spansIn(list).map((name) => name.replace(/\/(\.\.\.|\*+)$/, "")),
        said = around.sentence.block.map(({ text }) => text).join();
      if (!names.every((name) => /^[\w@][\w@/.:-]*(?::\*)?$/.test(name) && !/\.[jt]sx?$/.test(name))) return undefined;
      // "Import from `a/b`, not `a`" leaves what is beneath it.
      return forbid(
        names.map((name) =>
          moduleOf(name, said.includes(`${name}/`) && !list.includes(`${name}/`) || !!around.clause.byHand)
        ),
        around,
      );
    },
  },
  {
    words: whole(
      `(?:${NEVER}(?: (?:use|using|add|write))?|no) (em[- ]?dash(?:es)?|emojis?)(?: or en[- ]?dash(?:es)?)?` +
        `(?: in (${
          listOf(
            "(?:source )?code|source|(?:code )?comments|docs|documentation|markdown|prose|text|output|logs|" +
              "commit messages|commits",
          )
        }))?`,
    ),
    draft([sign, named], around) {
      const { section } = around.sentence,
        isOnDocs = around.topics.slice(0, 2).some((topic) => /^doc(?:s|umentation)\b/i.test(topic));
      const places = named ?? (isOnDocs ? "docs" : "code docs");
      // The text before it may say what it is about.
      const before = section.slice(0, section.indexOf(around.sentence)).map(({ text }) => masked(text));
      if (!named && before.some((text) => /commit messages|\bPRs?\b|pull req/i.test(text))) return undefined;
      const isOnFiles = !around.topics.some((topic) =>
        /commit|\bPRs?\b|pull req|github|respon|communic|tone|chat/i.test(topic)
      );
      const [pattern, sample] = /emoji/i.test(sign) ? [EMOJI, "🎉"] : ["—", "a — b"];
      const hasSite = isOnDocs && around.files.some((file) => file.startsWith("docs/"));
      const code = filesFor(undefined, around), folder = around.scope.folder || (hasSite ? "docs" : "");
      if (!isOnFiles || typeof code === "string") return undefined;
      const rule = (id: string, writes: string[], adds: unknown) => {
        const writing = (text: string) => [{ write: samplePath(writes[0]), text: `// ${text}` }];
        return [{ id: idFrom("no", sign, "in", id), writes, adds, catches: writing(sample), spares: writing("a") }];
      };
      const adds = /code(?! comments)|source/i.test(places)
        ? pattern
        : { pattern, within: "(?://|#|/\\*|^[ \\t]*\\*).*" };
      return [
        .../code|source|comments/i.test(places) ? rule("code", code.writes, adds) : [],
        .../doc|markdown|prose|text/i.test(places) && !around.scope.globs
          ? rule("docs", [anywhereIn(folder, "*.{md,mdx}")], pattern)
          : [],
        .../commit/i.test(places) && !folder
          ? messageRule(idFrom("no", sign, "in commits"), "commits", { says: pattern }, `Fix ${sample}`, "Fix")
          : [],
      ];
    },
  },
];
