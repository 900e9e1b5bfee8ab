import { namesIn } from "../../../lib/base/files.ts";
import { basename, dirname } from "../../../lib/base/path.ts";
import { frontMatter, plainLines, proseLines } from "./markdown.ts";
import { readTail } from "../../../lib/base/tail.ts";
import { clip } from "./wording.ts";

/** What a `SKILL.md` says of itself. */
export interface Skill {
  name: string;
  description: string;
}

const MAX_SKILL_BYTES = 2 ** 18;

/** The skills in the folders directly beneath `dir`, by name. */
export function skillsIn(dir: string): Skill[] {
  return namesIn(dir).sort().flatMap((name) => readSkill(`${dir}/${name}/SKILL.md`) ?? []);
}

/** One skill a line in `room` characters. Descriptions shrink first, then go, and last of all names are counted. */
export function describeSkills(skills: Skill[], room: number): string {
  for (const most of [160, 120, 90, 60, 40, 25]) {
    const lines = skills.map(({ name, description }) => description ? `${name}: ${clip(description, most)}` : name);
    if (lines.join("\n").length <= room) return lines.join("\n");
  }
  for (let shown = Math.min(skills.length, room);; shown--) {
    const more = shown < skills.length ? [`and ${skills.length - shown} more`] : [];
    const names = [...skills.slice(0, shown).map(({ name }) => name), ...more].join(", ");
    if (names.length <= room || shown <= 0) return names;
  }
}

function readSkill(path: string): Skill | undefined {
  const tail = readTail(path, MAX_SKILL_BYTES);
  if (!tail) return undefined;
  const text = tail.isWhole ? tail.text : "";
  const fields = frontMatter(plainLines(text));
  return {
    name: clip(field(fields, "name") || basename(dirname(path)), 64),
    description: field(fields, "description") || (proseLines(text).find((line) => !line.startsWith("#")) ?? ""),
  };
}

/** A text field of YAML, whether plain, quoted or a block over several lines. */
function field(lines: string[], key: string): string {
  const start = lines.findIndex((line) => line.split(":", 1)[0].trimEnd() === key);
  if (start < 0) return "";
  const end = lines.findIndex((line, at) => at > start && /^\S/.test(line));
  const value = lines.slice(start, end).join(" ").replace(/^[^:]*: *([>|][+-]?\d?(?= ))?/, "").trim();
  return /^(["']).*\1$/.test(value) ? value.slice(1, -1).replace(/\\(")|'(')/g, "$1$2") : value;
}
