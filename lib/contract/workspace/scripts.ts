// Which of a package's scripts are worth proposing as checks.
import { isRecord } from "../../base/json.ts";

/** Scripts that only judge. `fmt` and `format` rewrite files, so they are not among them. */
export const JUDGING: RegExp =
  /^(test|lint|typecheck|type-check|check|check-types|(fmt|format):check|(test[:-])?(e2e|integration))$/;

/** What stands in for a `test` that cannot be used. */
const OTHER_TESTS = ["test:ci", "test:run", "test:once", "test:unit"];

/** A script that rewrites files, or never ends. */
const UNFIT = new RegExp(
  [
    /no test specified/,
    /--(watch(-?all|-path|Files)?|fix|write|ui|update-?snapshots?)(?![\w-]|[= ]false)/,
    /\b(nodemon|watchexec|chokidar|ptw|pytest-watch)\b|\b(vitest (watch|dev)|cypress open|cargo watch)\b/,
    /\b(tsc|vue-tsc|mocha|vitest|ava|tap)\b[^&;|]* -w\b|\b(jest|vitest)\b[^&;|]* -u\b/,
    /(?<!CI=\w+ )\b(react-scripts|craco|ng) test\b(?!.*--(watch(All)?[= ]false|no-watch))/,
    /\bkarma start\b(?!.*--single-run)/,
  ].map(({ source }) => source).join("|"),
  "i",
);

const CALL = /^(?:(?:npm|pnpm|yarn|bun) run|deno task|npm|pnpm|yarn)(?: -\S+)* ([\w:.-]+)$/;

/** The scripts to propose, each with all that it runs: none that watches or rewrites, and none twice. */
export function judgingScripts(table: unknown): Map<string, string> {
  const scripts = new Map(Object.entries(isRecord(table) ? table : {}));
  const stepsOf = (name: string, above: string[] = []): string[] => {
    const script = scripts.get(name), { command = script, dependencies } = isRecord(script) ? script : {};
    const before = Array.isArray(dependencies) ? dependencies.map((other) => `deno task ${other}`) : [];
    return [...before, ...typeof command === "string" ? command.split("&&") : []].flatMap((written) => {
      const step = written.trim(), called = CALL.exec(step)?.[1] ?? "";
      return scripts.has(called) && !above.includes(called) ? stepsOf(called, [...above, name]) : step;
    });
  };
  const isBroken = (step: string) =>
    /^\w+ run [\w:-]+$/.test(step) && CALL.test(step) && !scripts.has(CALL.exec(step)![1]);
  const isFit = (name: string) =>
    stepsOf(name).length > 0 && !stepsOf(name).some((step) => UNFIT.test(step) || isBroken(step));
  const names = [...scripts.keys()].filter((name) => JUDGING.test(name) && isFit(name));
  if (!names.includes("test")) names.unshift(...OTHER_TESTS.filter(isFit).slice(0, 1));

  // Longer scripts go first, so that `lint && typecheck` gives way to its parts, which run side by side.
  const kept = new Set(names);
  for (const name of names.toReversed().sort((a, b) => stepsOf(b).length - stepsOf(a).length)) {
    const others = [...kept].filter((other) => other !== name).flatMap((other) => stepsOf(other));
    if (stepsOf(name).every((step) => others.includes(step))) kept.delete(name);
  }
  return new Map([...kept].map((name) => [name, stepsOf(name).join(" && ")]));
}
