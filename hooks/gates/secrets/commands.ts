// The commands that let a secret out. One row here is all that a new one takes.
import type { Action } from "../../../lib/shell/action.ts";
import { hasSubcommand, isRehearsal, mayRunElsewhere } from "../../../lib/shell/subcommand.ts";

/** Programs, their subcommand as `hasSubcommand` reads it, and what the arguments must also match. */
export type CommandTable = [programs: string, words: string, given?: RegExp][];

/** The programs that keep credentials for Docker or git. */
function helpers(owner: string, stores: string): string {
  return stores.split(" ").map((store) => `${owner}-credential-${store}`).join("|");
}

/** Commands that print a credential. */
export const PRINTERS: CommandTable = [
  ["gh|glab|fly|flyctl", "auth token"],
  ["gh|glab", "auth status", /--show-token| -t\b/],
  ["gh", "config get oauth_token"],
  ["git", "credential(?:-\\w+)? fill|get"],
  [helpers("docker", "desktop osxkeychain wincred pass secretservice gcloud gcr ecr-login acr-env"), "get"],
  [helpers("git", "manager osxkeychain wincred libsecret store cache"), "get"],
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
  ["security", "dump-keychain", / -d\b/],
  ["secret-tool", "lookup"],
  ["sops", "", /^(?!.* (?:-i|--in-place|--output)\b).*(?:^| )(?:-d|--decrypt|decrypt) /],
  ["dotenv", "list"],
  ["rails", "credentials:show"],
];

/** Commands that upload the files among their arguments. */
export const UPLOADERS: CommandTable = [
  ["gh|glab", "gist|snippet|release create|upload"],
  ["gh|glab", "issue|pr|mr create|comment|edit|review", /--body-file| -F /],
  ["aws", "s3 cp|mv", /s3:\/\/\S*(?: -.*)?$/],
  ["gsutil|gcloud", "* cp|mv", /gs:\/\/\S*$/],
  ["rclone", "copy|copyto|move", /:\S*$/],
];

/** Commands that print the files among their arguments. */
export const VIEWERS: CommandTable = [
  ["pygmentize|highlight|glow|mdcat|gron|fx|dasel|xmllint|uuencode|basenc", ""],
  ["openssl", "base64|enc|rsa|ec|pkey|pkcs8", /^(?!.* -(?:out|pubout|modulus|check|aes\S*)\b)(?!.*-noout(?!.*-text))/],
];

const WHOLE_CONFIG =
  /^(?!.* (?:-q|-o|--(?:quiet|output|services|volumes|networks|profiles|images|hash|no-interpolate))\b)/;

/** Commands that print a compose file with its settings filled in. */
export const COMPOSERS: CommandTable = [
  ["docker|podman", "compose config|convert", WHOLE_CONFIG],
  ["docker-compose|podman-compose", "config|convert", WHOLE_CONFIG],
];

/** Whether the action's standard output is a credential. */
export function printsCredential(action: Action): boolean {
  return isListed(PRINTERS, action);
}

/** The variables of unknown value among an action's words. */
export function variablesIn({ argv, unresolved }: Action): string[] {
  return unresolved.flatMap((at) => Array.from(argv[at].matchAll(/\$\{?(\w+)\b(?!:?\+)/g), ([, name]) => name));
}

/** Whether an action is a command of any table here, or may run one elsewhere. */
export function mayBeListed(action: Action): boolean {
  return mayRunElsewhere(action) || [PRINTERS, UPLOADERS, VIEWERS, COMPOSERS].some((table) => isListed(table, action));
}

/** Whether an action is one of a table's commands. */
export function isListed(table: CommandTable, { program, argv }: Action): boolean {
  const args = argv.slice(1, 200);
  return table.some(([programs, words, given]) =>
    programs.split("|").includes(program) && hasSubcommand(args, words) && (given?.test(args.join(" ")) ?? true)
  ) && !isRehearsal(args);
}

/** Whether the action's words become a message that others will read. */
export function publishes(action: Action): boolean {
  return /^(?:commit|tag|notes)$/.test(action.git?.name ?? "") ||
    isListed([["gh|glab", "issue|pr|mr|release|gist create|comment|edit|review"]], action);
}
