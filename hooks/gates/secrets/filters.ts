import { isSecretName } from "../../../lib/ledger/redact.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** Variables that people look up all the time, and that share their names with no secret. */
const HARMLESS =
  /^(?:\w*path|home|shell|user|lang|lc_\w*|term|pwd|editor|display|tz|tmp\w*|ci|port|debug|xdg\w*|\w+_(?:env|home|dir|root|version|options)|(?:https?_|no_)?proxy|node|nvm|python|conda|virtual|java|cuda|locale)_?$/i;

/** Whether a filter lets only the names of `NAME=value` lines through, or only counts them. */
export function dropsValues({ program, argv }: Action): boolean {
  const line = argv.slice(1, 20).join(" ").slice(0, 500).replace(/length\(\$\d\)/g, "");
  if (program === "cut") return /(?:-d|--delimiter=) ?=/.test(line) && /(?:-f|--fields=) ?1(?: |$)/.test(line);
  if (program === "awk") return /-F ?=/.test(line) && /\{ ?print \$1[^$]*$/.test(line) && !/print.*print/.test(line);
  if (program === "sed") {
    return /(?:^| )s(.)(?:=\.[*+]\$?\1[^&\\]*\1|\^?\\?\((?:\[\^=\]|\\w)[*+]=?\\?\)=?\.\*\$?\1\\1[^&\\]*\1)g?$/.test(
      line,
    );
  }
  if (/^(?:e?grep|rg)$/.test(program)) {
    return /(?:^| )-\w*o/.test(line) && / \^(?:\[\^=\]|\[[\w-]+\]|\\w|[\w*+])+=?$/.test(line);
  }
  return /^(?:wc|sha\d*sum|md5sum)$/.test(program);
}

/** Whether a filter picks only variables that hold no secret out of a listing of the environment. */
export function picksHarmless({ program, argv }: Action): boolean {
  if (!/^(?:[ef]?grep|rg)$/.test(program) || argv.some((word) => /^-\w*[vABC\d]|^--(?!color|ignore-case)/.test(word))) {
    return false;
  }
  const names = argv.slice(1).filter((word) => !word.startsWith("-")).flatMap((word) => word.split(/\\?\|/));
  return names.length > 0 && names.every((written) => {
    const name = written.replace(/[\^()\\=]/g, "");
    return HARMLESS.test(name) || (/^\^\w+=$/.test(written) && !isSecretName(name));
  });
}
