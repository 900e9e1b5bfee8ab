import { suggest } from "../base/suggest.ts";
import { count, type CrossFault, duration, flag, oneOrMore, paths, section, text, z } from "../schema/values.ts";
import {
  ACTS,
  type Check,
  type Contract,
  type Requirement,
  type Requirements,
  SEVERITY_WORDS,
  severityOf,
  WEAKENING_RESPONSES,
} from "./policy.ts";

interface ContractShape {
  checks: z.ZodOptional<z.ZodType<Record<string, Check>>>;
  require: z.ZodOptional<z.ZodType<Requirements>>;
  weakenings: z.ZodOptional<z.ZodType<NonNullable<Contract["weakenings"]>>>;
}

/** This area's keys of a policy file. */
export function contractShape(): ContractShape {
  const requirement: z.ZodType<Requirement> = z.union([
    text().transform((check) => ({ check })),
    section({
      check: text().describe("The check's name."),
      within: duration().optional().describe("How recent its pass must be."),
    }),
  ]);
  const list = (what: string) => oneOrMore(requirement).optional().describe(`The checks that ${what} depends on.`);
  const require = section({ stop: list("ending a turn"), commit: list("a commit"), push: list("a push") });
  return {
    checks: z.record(z.string(), checkSchema()).optional().describe("The checks that `verify` runs, by name."),
    require: require.optional().describe("The checks that stopping, committing and pushing depend on, in order."),
    weakenings: weakeningsSchema().optional().describe("What follows when a change makes a check easier to pass."),
  };
}

function weakeningsSchema(): z.ZodType<NonNullable<Contract["weakenings"]>> {
  const response = (what: string, usual: string) =>
    z.enum(WEAKENING_RESPONSES).optional().describe(`${what} Default: ${usual}.`);
  return section({
    test: response("A test asserts less.", "unverified"),
    setting: response("A threshold is lowered, a test excluded or a rule switched off.", "unverified"),
    suppression: response("A comment or attribute silences a tool.", "notice"),
    ci: response("A step of CI may now fail.", "notice"),
    expected: response("A test expects another value.", "notice"),
    snapshot: response("A snapshot is rewritten.", "notice"),
  });
}

function checkSchema(): z.ZodType<Check> {
  const inside = text().transform((path) => path.trim().replaceAll("\\", "/").replace(/^\.\/(?=.)|(?<=.)\/$/g, ""))
    .refine((path) => !/^\/|^\w:|(^|\/)\.\.(\/|$)/.test(path), {
      error: "must lie in the project, as a path from its root.",
    });
  const limits = section(Object.fromEntries(SEVERITY_WORDS.map((word) => [word, count().optional()])))
    .refine((max) => Object.keys(max).length > 0, { error: 'must limit a level, as in { "critical": 0 }.' })
    .transform((max) => Object.fromEntries(Object.entries(max).map(([word, most]) => [severityOf(word), most])));
  return z.union([
    text().transform((run): Check => ({ run })),
    section({
      run: text().describe("The command, for the system's shell."),
      cwd: inside.optional().describe("Where it runs. Default: the project's root."),
      inputs: paths().optional().describe("The files that it depends on. Default: all that git does not ignore."),
      packages: z.union([z.literal(true), paths()]).optional().describe(
        "Run it in each package of the workspace (`true`), or in those whose folders match.",
      ),
      always: flag().optional().describe("Require it even where its inputs are as the remote has them."),
      needs: oneOrMore(text()).optional().describe("Checks that must pass before it starts."),
      timeout: duration().optional().describe("How long it may run. Default: 10m."),
      expires: duration().optional().describe("How long a pass holds. Default: until its inputs change."),
      env: z.record(z.string(), z.string()).optional().describe("Variables to set for it."),
      tests: flag().optional().describe("Whether it must report tests. Default: they are counted if it does."),
      report: inside.optional().describe(
        "A file that it writes (JUnit, TAP, SARIF, JSON), read in place of its output.",
      ),
      pin: paths().optional().describe("Further files that belong to its task, or with `!` scripts that do not."),
      remind: flag().optional().describe("Point it out after an edit of its `inputs`. Default: true."),
      newTests: z.enum(["record", "require"]).optional().describe(
        "Also run the new and changed tests on the code from before. With `require`, one must fail there.",
      ),
      findings: section({
        max: limits.describe("The most findings that pass, by level."),
        exitCodes: oneOrMore(count()).optional().describe("The exit codes of a finished review. Default: 0."),
      }).optional().describe("Makes it a review, which is judged by what it finds."),
    }),
  ]);
}

interface Demanding {
  id: string;
  require?: object & { checks?: string[] };
}

/** Faults that show only in the whole policy. */
export function contractFaults({ checks, require, rules }: Contract & { rules: Demanding[] }): CrossFault[] {
  const names = Object.keys(checks);
  const undefinedName = (name: string, path: CrossFault["path"]): CrossFault[] =>
    names.includes(name)
      ? []
      : [{ path, message: `names the check "${name}", which is not defined. ${suggest(name, names)}` }];
  const faults = ACTS.flatMap((act) =>
    (require[act] ?? []).flatMap(({ check }, at) => undefinedName(check, ["require", act, at]))
  );
  for (const { id, require } of rules) {
    faults.push(...require?.checks?.flatMap((name) => undefinedName(name, ["rules", id, "require", "checks"])) ?? []);
  }
  for (const [name, { needs = [], inputs, packages, cwd }] of Object.entries(checks)) {
    const fault = (message: string, ...key: string[]) => faults.push({ path: ["checks", name, ...key], message });
    if (!/^[\p{L}\d@_][^\n#]{0,59}$/u.test(name)) {
      fault("needs a name of at most 60 characters that starts with a letter or digit and has no #.");
    }
    if (packages && cwd) fault('cannot go with "packages", which runs it in the folder of each.', "cwd");
    if (inputs?.every((pattern) => pattern.startsWith("!"))) fault('selects no file. Start it with "**".', "inputs");
    if (inputs?.some((pattern) => /^\/|^\.\.\//.test(pattern))) {
      fault("must be paths from the project's root.", "inputs");
    }
    faults.push(...needs.flatMap((need, at) => undefinedName(need, ["checks", name, "needs", at])));
  }
  const cycle = faults.length ? undefined : findCycle(checks);
  if (!cycle) return faults;
  return [{ path: ["checks", cycle[0], "needs"], message: `makes a cycle: ${cycle.join(" → ")}. Remove one of them.` }];
}

function findCycle(checks: Record<string, Check>): string[] | undefined {
  const sound = new Set<string>();
  const from = (name: string, trail: string[]): string[] | undefined => {
    if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
    if (sound.has(name)) return undefined;
    const cycle = firstCycle(checks[name].needs ?? [], [...trail, name]);
    sound.add(name);
    return cycle;
  };
  const firstCycle = (names: string[], trail: string[]) =>
    names.values().map((name) => from(name, trail)).find(Boolean);
  return firstCycle(Object.keys(checks), []);
}
