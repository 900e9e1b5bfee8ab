import { resolvePath } from "../../base/path.ts";
import { type Options, parseOptions } from "../options.ts";
import { UNRESOLVED } from "../partial_script.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { Build } from "./make_build.ts";
import { makeWords } from "./make_functions.ts";
import { Makefile, readAssignment } from "./makefile.ts";

const OPTIONS =
  "C|directory= f|makefile|file= I|include-dir= o|old-file= W|what-if= E|eval= j|jobs=? l|load-average=? " +
  "O|output-sync=? n|just-print|recon|dry-run q|question t|touch B|always-make i|ignore-errors k|keep-going " +
  "v|version h|help";

/** Follows a Makefile to the recipes that would run. */
export const programs: Programs = { make, gmake: make };

async function make(call: Invocation): Promise<void> {
  // The count after `-j` is optional, so only its look tells it from a goal.
  const args = call.args.filter(({ text, known }, index) =>
    !(/^(-[a-zA-Z]*[jl]|--jobs)$/.test(call.args[index - 1]?.text) && (!known || /^[\d.]+$/.test(text)))
  );
  const options = parseOptions(args, OPTIONS);
  if (options.has("version", "help")) return;
  const dir = call.path(options.values("directory").reduce(descend, { text: ".", known: true }));
  if (!dir) return call.unknown("run", "make runs in a folder that is not known, so its rules cannot be found.");
  const makefile = new Makefile(call, dir);
  const { variables } = makefile;
  const goals: string[] = [], overrides: string[] = [];
  const inherited = call.variable("MAKEOVERRIDES")?.text.split("\n").map((text) => ({ text, known: true })) ?? [];
  for (const { text, known } of [...inherited, ...options.operands]) {
    const assignment = readAssignment(text);
    if (assignment) {
      const { name, operator } = assignment, value = known ? assignment.value : UNRESOLVED;
      await variables.assign(name, operator, value, "command line");
      makefile.exported.add(name);
      overrides.push(name + operator + value);
    } else if (!known) call.unknown("run", `make is given the goal "${text}", which is not known.`);
    else if (text) goals.push(text);
  }
  await variables.assign("MAKECMDGOALS", ":=", goals.join(" "), "default");
  await readMakefiles(call, makefile, options);
  if (options.has("dry-run", "question", "touch")) return;
  const build = new Build(call, makefile, {
    always: options.has("always-make"),
    masked: options.has("ignore-errors"),
    // A make inside a recipe is given the same overrides.
    env: overrides.length ? { MAKEOVERRIDES: [...new Set(overrides)].join("\n") } : {},
  });
  for (const goal of goals.length ? goals : makeWords(await variables.value(".DEFAULT_GOAL"))) await build.goal(goal);
  if (call.trace && makefile.path) makefile.definitions.report(call.trace, makefile.path);
}

function descend(from: Arg, to: Arg): Arg {
  return /^(\/|[A-Za-z]:)/.test(to.text) ? to : { text: `${from.text}/${to.text}`, known: from.known && to.known };
}

async function readMakefiles(call: Invocation, makefile: Makefile, options: Options): Promise<void> {
  for (const { text } of options.values("eval")) await makefile.read(text);
  for (const { text, known } of options.values("file")) {
    const input = text === "-" ? await call.stdin.text() : undefined;
    if (input !== undefined) await makefile.read(input);
    else if (known && text !== "-") await makefile.include(text);
    else call.unknown("run", `make takes its rules from "${text}", which is not known.`);
  }
  if (options.has("file")) return;
  const name = ["GNUmakefile", "makefile", "Makefile"].find((name) => call.tree.kind(resolvePath(makefile.dir, name)));
  if (name) await makefile.include(name);
  else if (call.trace) call.unknown("run", "make finds no Makefile among the files that git does not ignore.");
  else call.action.opaque = true;
}
