import type { Action } from "../../../lib/shell/action.ts";
import { TELLING_LENGTH } from "./traces.ts";

const filtersByCall = new WeakMap<Action[], Map<Action, Action[]>>();

/** The actions that the output of `action` goes through. */
export function filtersAfter(action: Action, actions: Action[]): Action[] {
  return filtersByCall.getOrInsertComputed(actions, () => {
    const filters = new Map<Action, Action[]>();
    for (const one of actions) for (const source of new Set(one.fedBy)) filters.getOrInsert(source, []).push(one);
    return filters;
  }).get(action) ?? [];
}

/** Whether a filter keeps too few characters of a line to give a secret away. */
export function showsOnlyStart({ program, argv }: Action): boolean {
  const kept = /^(?:head -c ?|cut -[cb] ?1?-)(\d+)$/.exec([program, ...argv.slice(1)].join(" "))?.[1];
  return Number(kept) < TELLING_LENGTH;
}

/** Whether a filter, such as `jq keys`, lists an object's keys. */
export function showsOnlyKeys({ argv }: Action): boolean {
  return /\bkeys\b/.test(argv.join(" "));
}

/** Whether a filter lets only the names of `NAME=value` lines through, or only counts them. */
export function dropsValues({ program, argv }: Action): boolean {
  const line = argv.slice(1, 20).join(" ").slice(0, 500).replace(/length\(\$\d\)/g, "");
  if (program === "cut") return /(?:-d|--delimiter=) ?=/.test(line) && /(?:-f|--fields=) ?1(?: |$)/.test(line);
  if (program === "awk") return /-F ?=/.test(line) && /\{ ?print \$1[^$]*$/.test(line) && !/print.*print/.test(line);
  if (program === "sed") {
    return /(?:^| )s(.)(?:=\.[*+]\$?\1[^&\\]*\1|\^?\\?\((?:\[\^=\]|\\w)[*+]=?\\?\)=?\.\*\$?\1\\1[^&\\]*\1)g?(?: [^-\s]\S*)*$/
      .test(
        line,
      );
  }
  if (/^(?:e?grep|rg)$/.test(program)) {
    return /(?:^| )-\w*o/.test(line) && / \^(?:\[\^=\]|\[[\w-]+\]|\\w|[\w*+])+=?(?: [^-\s]\S*)*$/.test(line);
  }
  return /^(?:wc|sha\d*sum|md5sum)$/.test(program);
}

/** Whether the lines that come out of a stage of a pipe read as they did going in. */
export function leavesLines({ program, argv, reads }: Action): boolean {
  if (/^(?:sort|head|tail|env|printenv|source|\.|)$/.test(program)) return true;
  if (program === "tr") return /^(?:-d \\r|\\0+ \\n)$/.test(argv.slice(1).join(" "));
  // Numbers, counts and the names of files go before each line.
  return /^(?:cat|uniq|[ef]?grep)$/.test(program) && reads.length < 2 &&
    !argv.some((word) => /^-\w*[nbcrRH]/.test(word));
}
