// "Never use `console.log`", "No default exports": text that must not be added to source files.
import { COMMENT_LINE } from "../../../hooks/gates/rules/presets/source_files.ts";
import { escapeRegex } from "../../shell/text/regex.ts";
import { type Construct, constructsIn, ITEM, moduleOf } from "./constructs.ts";
import type { Form, Surroundings } from "./form.ts";
import { LANGUAGES } from "./languages.ts";
import { messageRule } from "./message_rules.ts";
import { samplePath } from "./samples.ts";
import { filesFor } from "./source_files.ts";
import { idFrom, type WrittenRule } from "./statement.ts";
import { ALWAYS, anyOrder, EMOJI, listOf, NEVER, RATHER, REMEDY, SPAN, SPANS, spansIn, whole } from "./words.ts";

const { javascript } = LANGUAGES;

/** A rule against some constructs, in the files that the sentence is about. */
export function forbid(
  constructs: (Construct | undefined)[],
  around: Surroundings,
  remedies: string[] = [],
): WrittenRule[] | string | undefined {
  if (!constructs.every((one) => one !== undefined)) return undefined;
  const languages = new Set(constructs.flatMap(({ language }) => language ?? []));
  const files = filesFor(languages.has(javascript) ? javascript : [...languages][0], around);
  if (typeof files === "string") return files;
  const writing = (text: string) => ({ write: files.sample, text });
  return [{
    id: idFrom("no", constructs[0].name),
    // "Not directly" leaves it to a wrapper, and the sentence does not say where that is.
    ...around.clause.byHand && { mode: "warn" },
    writes: files.writes.length > 1 ? files.writes : files.writes[0],
    adds: constructs.length > 1 ? constructs.map(({ pattern }) => pattern) : constructs[0].pattern,
    ...!constructs.some(({ inComments }) => inComments) && { except: { text: COMMENT_LINE } },
    catches: constructs.map(({ sample }) => writing(sample)),
    spares: (remedies.length ? remedies : ["total = 1"]).map(writing),
  }];
}

/** The forms of a rule on code. */
export const CODE_FORMS: Form[] = [
  {
    words: whole(
      `${NEVER} (?:disable|suppress|silence) (?:a |any )?(?:es)?lint(?:er)? (?:rules?|warnings?|errors?)(?: (?:via|with) (?:an? )?(?:inline )?comments?| inline)`,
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
      `(?:${NEVER}(?: (?:use|using|add|adding|call|calling|write|leave|introduce|commit|cast to|` +
        `(?:suppress|silence|hide) (?:\\w+ )?(?:warnings|errors) with))?|no) (${listOf(ITEM)})|` +
        `(${listOf(ITEM)}) (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) allowed)`,
    ),
    draft: ([list, subject], around) => forbid(constructsIn(list ?? subject), around),
  },
  {
    words: whole(
      `(?:${ALWAYS}(?:use|prefer) |(?=${SPAN}${RATHER}))(${REMEDY})${RATHER}(${listOf(ITEM)})`,
    ),
    draft: ([used, list], around) => forbid(constructsIn(list), around, spansIn(used).slice(0, 1)),
  },
  {
    words: whole(
      `${ALWAYS}use (?:the )?\`node:\` (?:protocol|prefix) for (?:node(?:\\.js)? )?built-?ins?(?: modules?| imports)?`,
    ),
    draft(_, around) {
      const pattern =
        `\\bfrom ["'](?:fs|path|os|url|util|crypto|http|https|net|stream|events|child_process)(?:/promises)?["']`;
      return forbid([{ name: "bare built-ins", pattern, sample: 'import a from "fs";', language: javascript }], around);
    },
  },
  {
    words: whole(
      `(?:${NEVER} (?:try to )?import(?:ing)?(?: from)? |(?:${ALWAYS}import (?:\\w+ )?|\\w+ comes? )from ${SPAN}${RATHER}(?:from )?)(${SPANS})|` +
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
      `(?:${NEVER}(?: (?:use|add|write))?|no) (em[- ]?dash(?:es)?|emojis?)` +
        `(?: in (${listOf("code|(?:code )?comments|docs|documentation|prose|text|commit messages|commits")}))?`,
    ),
    draft([sign, places = "code docs"], around) {
      const isOnFiles = !around.topics.some((topic) =>
        /commit|\bPRs?\b|pull req|respon|communic|tone|chat/i.test(topic)
      );
      const [pattern, sample] = /emoji/i.test(sign) ? [EMOJI, "🎉"] : ["—", "a — b"];
      const code = filesFor(undefined, around), { folder } = around.scope;
      if (!isOnFiles || typeof code === "string" || around.scope.globs) return undefined;
      const rule = (id: string, writes: string[], adds: unknown) => {
        const writing = (text: string) => [{ write: samplePath(writes[0]), text: `// ${text}` }];
        return [{ id: idFrom("no", sign, "in", id), writes, adds, catches: writing(sample), spares: writing("a") }];
      };
      const adds = /code(?! comments)/i.test(places) ? pattern : { pattern, within: "(?://|#|/\\*|^[ \\t]*\\*).*" };
      return [
        .../code|comments/i.test(places) ? rule("code", code.writes, adds) : [],
        .../doc|prose|text/i.test(places) ? rule("docs", [`${folder && `${folder}/**/`}*.{md,mdx}`], pattern) : [],
        .../commit/i.test(places) && !folder
          ? messageRule(idFrom("no", sign, "in commits"), "commits", { says: pattern }, `Fix ${sample}`, "Fix")
          : [],
      ];
    },
  },
  {
    words: anyOrder(["named exports", "only|always|exclusively|prefer|use"], "only"),
    draft: (_, around) => forbid(constructsIn("default exports"), around),
  },
  {
    words: anyOrder(
      ["`?\\.[jt]s`? (?:file )?extensions?", "imports?", "use|include|must|requires?|always"],
      "relative|local|explicit|paths|on|esm|typescript",
    ),
    draft(_, around) {
      const pattern = `\\bfrom ["']\\.[./]*/[\\w/-]+["']`;
      return forbid([{
        name: "imports without extension",
        pattern,
        sample: 'import a from "./a";',
        language: javascript,
      }], around);
    },
  },
  {
    words: anyOrder(["esm|es modules", "only|always|exclusively"], "syntax|imports"),
    draft: (_, around) => forbid(constructsIn("commonjs"), around),
  },
];
