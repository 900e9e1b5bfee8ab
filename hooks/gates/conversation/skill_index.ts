import { located } from "./notes.ts";
import { describeSkills, skillsIn } from "./skills.ts";
import { listedClipped } from "./wording.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { loadHosts } from "../../../lib/hosts/registry.ts";

const HOST_SKILLS = (await loadHosts()).flatMap(({ instructions }) => instructions?.skills ?? []);
/** With the gate's name in front, the index stays under 1,600 characters. */
const ROOM = 1580;

export const gate: GateBody = gateBody({
  description: "A session starts with an index of the skills, in under 1,600 characters.",
  why: "An agent does not use a skill that it has not heard of.",
  notes: ["It lists each `NAME/SKILL.md` in the `folders`."],
  turnOff: "If the host lists skills itself.",
  modeWhenOn: "warn",
  options: {
    folders: {
      type: "strings",
      default: [...HOST_SKILLS, ".agents/skills", "skills"],
      description: "Folders that hold NAME/SKILL.md, from the project's root or from ~/.",
    },
  },
  *check(context) {
    const found = context.options.folders.map((folder) => ({ folder, skills: skillsIn(located(context, folder)) }))
      .filter(({ skills }) => skills.length);
    if (!found.length) return;
    const byName = Map.groupBy(found.flatMap(({ skills }) => skills), ({ name }) => name);
    const where = listedClipped(found.map(({ folder }) => folder), 4);
    const head = `Skills in ${where}. Read one's SKILL.md when a task fits it:\n`;
    yield { context: head + describeSkills([...byName.values()].map(([first]) => first), ROOM - head.length) };
  },
});
