import { basename, dirname } from "../../base/path.ts";
import type { TextChange, Weakening } from "../finding.ts";
import { SETTINGS_FILE } from "../screen.ts";
import { changedLines, linesOf, quoted } from "../text.ts";
import { type Direction, exclusions, selection } from "./directions.ts";
import { type Entry, readSettings } from "./read_settings.ts";
import { type Tool, TOOLS } from "./tools.ts";

const IMPLIED_BY_STRICT =
  /^(strict[A-Z_]|alwaysStrict|noImplicit(Any|This)|useUnknown|disallow_|check_untyped|no_implicit|warn_return)/;
/** As `vitest.browser.config.ts`: no tool reads it unasked, so a new one is for a further run. */
const FURTHER_CONFIG = /(^|\/)\w+\.[\w-]+\.config\.\w+$/;

/** What golangci-lint runs unasked. */
const STANDARD_LINTER = /^(errcheck|gosimple|govet|ineffassign|staticcheck|unused)$/;

/** One setting of one tool in one folder, whichever file holds it. So moving it to another file changes nothing. */
interface Setting {
  tool: Tool;
  direction: Direction;
  /** The file that holds it now, or else the one that did. */
  change: TextChange;
  keys: string[];
  before: string[];
  after: string[];
}

/** The settings that a change loosens in the configuration of test runners, linters and type checkers. */
export async function loosenedSettings(changes: TextChange[]): Promise<Weakening[]> {
  const found: Weakening[] = [];
  const files = changes.filter(({ path }) => SETTINGS_FILE.test(path));
  for (const [folder, inFolder] of Map.groupBy(files, ({ path }) => dirname(`/${path}`))) {
    // A package that comes or goes as a whole loosens nothing that was checked and still exists.
    const below = changes.filter(({ path }) => folder !== "/" && `/${path}`.startsWith(`${folder}/`));
    const isWhole = (side: "before" | "after") =>
      below.length > inFolder.length && below.every((one) => one[side] === undefined);
    if (isWhole("before") || isWhole("after")) continue;
    const byTool = Map.groupBy(await settingsIn(inFolder), ({ tool }) => tool);
    const adopted = [...byTool].filter(([, settings]) => isAdopted(settings)).map(([tool]) => tool);
    for (const [tool, settings] of byTool) {
      const isReplaced = settings.every(({ after }) => !after.length) &&
        adopted.some(({ purpose }) => purpose === tool.purpose);
      if (adopted.includes(tool) || isReplaced) continue;
      const isStrict = settings.some(({ keys, after }) =>
        keys.at(-1) === "strict" && after.some((value) => /^true$/i.test(value))
      );
      const isNew = isNewlySelected(settings);
      for (const { direction, change, keys, before, after } of settings) {
        const loosening = direction(before, direction === exclusions ? after.filter((item) => !isNew(item)) : after);
        const isImplied = isStrict && !after.length && IMPLIED_BY_STRICT.test(keys.at(-1)!);
        if (!loosening || isImplied || isOfNewLinter(keys, settings)) continue;
        found.push({
          kind: tool.commands[0] === "codecov" ? "ci" : "setting",
          path: change.path,
          line: lineOf(change, keys, loosening.value),
          message: `${quoted(keys.join("."))} ${loosening.how}`,
          purpose: tool.purpose,
          tools: tool.commands,
        });
      }
    }
  }
  return found;
}

/** A tool that had no settings, and is now told what to check. What it leaves out was never checked. */
function isAdopted(settings: Setting[]): boolean {
  const asksForMore = ({ tool, direction, keys, after }: Setting) =>
    direction === selection || keys.join(".") === "linters.enable" ||
    tool.purpose !== "test" && after.some((value) => /^(true|error)$/.test(value)) && !direction([], after);
  return settings.every(({ before }) => !before.length) && settings.some(asksForMore);
}

/** Tells the codes of rules that the change only now selects, as `ANN` does `ANN401`. Their exceptions are no loss. */
function isNewlySelected(settings: Setting[]): (code: string) => boolean {
  const lists = settings.filter(({ direction }) => direction === selection);
  const selects = (side: "before" | "after", code: string) =>
    lists.flatMap((list) => list[side]).some((start) => start === "ALL" || code.startsWith(start));
  // The families of one letter may have been on by default.
  return (code) => /^[A-Z]{2,}\d+$/.test(code) && selects("after", code) && !selects("before", code);
}

/** Whether a key is among golangci-lint's settings for one linter, which the change only now enables. */
function isOfNewLinter(keys: string[], settings: Setting[]): boolean {
  const linter = /^linters[-.]settings\.(\w+)\./.exec(keys.join("."))?.[1];
  if (!linter || STANDARD_LINTER.test(linter)) return false;
  const has = (side: "before" | "after", key: string, value: string) =>
    settings.some((one) => one.keys.join(".") === `linters.${key}` && one[side].includes(value));
  const wasOn = has("before", "enable", linter) || has("before", "enable-all", "true") ||
    has("before", "default", "all") || has("before", "default", "fast");
  return !wasOn && has("after", "enable", linter);
}

async function settingsIn(changes: TextChange[]): Promise<Setting[]> {
  const settings = new Map<string, Setting>();
  for (const change of changes) {
    const before = await readSettings(change.oldPath, change.before ?? "");
    const after = await readSettings(change.path, change.after ?? "");
    if (!before || !after) continue;
    // What a tsconfig takes from another is not known here, and a new one is a new project.
    const baseOf = (entries: Entry[]) => entries.find(({ keys }) => keys[0] === "extends")?.value;
    const isTsconfig = /^[tj]sconfig/.test(basename(change.path));
    if (isTsconfig && (change.before === undefined || change.after === undefined)) continue;
    if (change.before === undefined && FURTHER_CONFIG.test(change.path)) continue;
    const onlyRefers = after.length > 0 && after.every(({ keys }) => keys[0] === "references");
    const inherits = isTsconfig && (onlyRefers || baseOf(after) !== undefined && baseOf(after) !== baseOf(before));
    if (inherits) after.push(...before.filter((old) => !after.some(({ keys }) => keys.join() === old.keys.join())));
    // A new version of a file's format renames its settings.
    const versionOf = (entries: Entry[]) => entries.find(({ keys }) => keys.join() === "version")?.value;
    if (change.path.includes(".golangci") && before.length && versionOf(before) !== versionOf(after)) continue;
    for (const [side, entries] of [["before", before], ["after", after]] as const) {
      for (const { keys, value } of entries) {
        const place = `${basename(change.path)}:${keys.join(".")}`;
        for (const tool of TOOLS.filter((tool) => tool.place.test(place))) {
          const key = place.replace(tool.place, "").replaceAll("-", "_");
          const direction = tool.settings.find(([pattern]) => pattern.test(key))?.[1];
          if (!direction) continue;
          // Two tsconfig files in one folder are two projects.
          const owner = isTsconfig ? change.path : tool.commands[0];
          const id = `${owner} ${key.replace(/^extend_|^overrides\.|\.level$/, "")}`;
          const setting = settings.get(id) ?? { tool, direction, change, keys, before: [], after: [] };
          settings.set(id, side === "after" ? { ...setting, change, keys } : setting);
          setting[side].push(value);
        }
      }
    }
  }
  return [...settings.values()];
}

/** The new line that has a setting's key or value, or else the nearest key that is left. */
function lineOf({ before, after }: TextChange, keys: string[], value?: string): number {
  const { added } = changedLines({ before, after });
  const has = (...parts: string[]) => ({ text }: { text: string }) => parts.every((part) => text.includes(part));
  const line = added.find(has(keys.at(-1)!, value ?? "")) ?? (value ? added.find(has(value)) : undefined) ??
    keys.toReversed().map((key) => linesOf(after).find(has(key))).find(Boolean);
  return line?.number ?? 1;
}
