import { hasSubcommand, isRehearsal } from "../../../lib/shell/subcommand.ts";
import { isSecretName } from "../../../lib/ledger/redact.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** Programs, their subcommand as `hasSubcommand` reads it, and what the arguments must also match. */
export type CommandTable = [programs: string, words: string, given?: RegExp][];

const PRINTERS: CommandTable = [
  ["gh|glab|fly|flyctl", "auth token"],
  ["gh|glab", "auth status", /--show-token| -t\b/],
  ["gh", "config get oauth_token"],
  ["git", "credential(?:-\\w+)? fill|get"],
  ["gcloud", "* auth * print-(?:access|identity|refresh)-token"],
  ["gcloud", "* secrets versions access", /^(?!.*--out-file)/],
  ["aws", "configure export-credentials"],
  ["aws", "configure get \\S*(?:secret_access_key|session_token)"],
  ["aws", "secretsmanager (?:batch-)?get-secret-value"],
  ["aws", "ssm get-parameters?(?:-by-path)?", /--with-decryption/],
  ["aws", "ecr|ecr-public|codeartifact|eks get-(?:login-password|authorization-token|token)"],
  ["aws", "sts|iam get-session-token|assume-role|create-access-key"],
  ["az", "account get-access-token"],
  ["az", "keyvault secret show"],
  ["az", "storage account keys list"],
  ["kubectl|oc", "get secrets?(?:/.*)?", /(?:-o|--output)[= ]?(?:yaml|json\b|(?:jsonpath|go-template).*\.data)/],
  ["kubectl|oc", "config view", /--raw|--flatten/],
  ["kubectl|oc", "create token"],
  ["heroku", "auth:token"],
  ["heroku", "config"],
  ["npm|pnpm|yarn", "config get \\S*(?:_auth|AuthToken|_password)\\S*"],
  ["vault|bao", "kv get"],
  ["vault|bao", "print token"],
  ["op", "read", /^(?!.*(?:--out-file| -o ))/],
  ["op", "item get", /--reveal/],
  ["pass|gopass", "show", /^(?!.* (?:-c|--clip))/],
  ["bw", "get password|item"],
  ["doppler", "secrets get|download"],
  ["security", "find-(?:generic|internet)-password", / -[wg]\b/],
  ["secret-tool", "lookup"],
  ["sops", "", /^(?!.* (?:-i|--in-place|--output)\b).*(?:^| )(?:-d|--decrypt|decrypt) /],
  ["dotenv", "list"],
  ["rails", "credentials:show"],
];

/** Variables that people look up all the time, and that share their names with no secret. */
const HARMLESS =
  /^(?:\w*path|home|shell|user|lang|lc_\w*|term|pwd|editor|display|tz|tmp\w*|ci|port|debug|xdg\w*|\w+_(?:env|home|dir|root|version|options)|(?:https?_|no_)?proxy|node|nvm|python|conda|virtual|java|cuda|locale)_?$/i;

/** Whether the action's standard output is a credential. */
export function printsCredential(action: Action): boolean {
  return isListed(PRINTERS, action);
}

/** Whether an action is one of a table's commands. */
export function isListed(table: CommandTable, { program, argv }: Action): boolean {
  const args = argv.slice(1, 200);
  return !isRehearsal(args) &&
    table.some(([programs, words, given]) =>
      programs.split("|").includes(program) && hasSubcommand(args, words) && (given?.test(args.join(" ")) ?? true)
    );
}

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
