// Which module knows a program. A module is loaded only when one of its programs runs.
import type { Call } from "./bash/call.ts";
import { git } from "./git/program.ts";
import type { Program, Status } from "./program.ts";
import { programs as pagers } from "./programs/pagers.ts";
import { lazyStream } from "./stream.ts";

/** A handler that may change the shell that it runs in. It prints nothing unless it says so. */
export type Builtin = (call: Call) => Status | void | Promise<Status | void>;
export type Builtins = Record<string, Builtin>;

/** Names apart by spaces, and the module that holds their handlers. */
type Route<Module> = [names: string, load: () => Promise<Module>];

const BUILTINS: Route<{ builtins: Builtins }>[] = [
  [": true", () => Promise.resolve({ builtins: { ":": () => 0, true: () => 0 } })],
  ["false", () => Promise.resolve({ builtins: { false: () => 1 } })],
  ["cd pushd popd pwd", () => import("./builtins/directories.ts")],
  ["echo printf", () => import("./builtins/output.ts")],
  ["test [", () => import("./builtins/test_command.ts")],
  ["export declare typeset local readonly unset let", () => import("./builtins/declare.ts")],
  ["set shopt setopt unsetopt shift alias unalias trap", () => import("./builtins/settings.ts")],
  ["read mapfile readarray getopts", () => import("./builtins/input.ts")],
  ["exit return break continue eval source . exec command builtin", () => import("./builtins/flow.ts")],
];

const COPIERS = "aws gsutil gcloud azcopy rclone s3cmd s5cmd mc mcli b2 az oci wrangler kubectl docker podman";

const PROGRAMS: Route<{ programs: Builtins }>[] = [
  ["git", () => Promise.resolve({ programs: { git } })],
  ["npm pnpm yarn bun", () => import("./tasks/package_managers.ts")],
  ["deno", () => import("./tasks/deno.ts")],
  ["npx pnpx bunx", () => import("./tasks/package_runner.ts")],
  ["npm-run-all npm-run-all2 run-s run-p concurrently turbo lerna", () => import("./tasks/script_helpers.ts")],
  ["make gmake", () => import("./tasks/make.ts")],
  ["just", () => import("./tasks/just.ts")],
  ["python node nodejs tsx ts-node perl ruby php", () => import("./inline/programs.ts")],
  ["pwsh powershell cmd", () => import("./powershell/programs.ts")],
  ["ls", () => Promise.resolve({ programs: { ls } })],
  ["cat head tail wc", () => Promise.resolve({ programs: pagers })],
  ["grep egrep fgrep zgrep rg ag ack", () => import("./programs/grep.ts")],
  ["sort uniq cut paste tr tac rev base64", () => import("./programs/filters.ts")],
  ["sed gsed", () => import("./programs/sed.ts")],
  ["awk gawk mawk nawk", () => import("./programs/awk.ts")],
  ["find", () => import("./programs/find.ts")],
  ["fd fdfind", () => import("./programs/fd.ts")],
  ["xargs parallel", () => import("./programs/xargs.ts")],
  ["rm rmdir unlink shred rimraf del-cli trash trash-put srm", () => import("./programs/remove.ts")],
  ["cp mv ditto install ln link rename", () => import("./programs/copy.ts")],
  [COPIERS, () => Promise.resolve({ programs: Object.fromEntries(COPIERS.split(" ").map((name) => [name, copier])) })],
  ["rtk mise", () => import("./programs/launchers.ts")],
  ["rsync", () => import("./programs/rsync.ts")],
  [
    "touch mkdir mkfifo mktemp tee sponge dd truncate fallocate chmod chown chgrp split",
    () => import("./programs/writers.ts"),
  ],
  [
    "vi vim nvim ex ed nano emacs dos2unix unix2dos sd patch apply_patch applypatch",
    () => import("./programs/editors.ts"),
  ],
  ["tar bsdtar gtar zip unzip", () => import("./programs/archives.ts")],
  [
    "gzip gunzip zcat pigz bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdcat",
    () => import("./programs/compressors.ts"),
  ],
  ["curl wget scp ssh nc ncat", () => import("./programs/network.ts")],
  ["basename dirname realpath readlink seq date which whoami yes", () => import("./programs/names.ts")],
  ["env printenv envsubst", () => import("./programs/environment.ts")],
  ["ssh-keygen openssl", () => import("./programs/keys.ts")],
  ["jq yq", () => import("./programs/jq.ts")],
  ["bash sh zsh dash ksh ash su", () => import("./programs/shells.ts")],
  ["script expect tmux screen", () => import("./programs/terminals.ts")],
  [
    "sudo doas timeout gtimeout nice ionice nohup time stdbuf setsid flock watch busybox unbuffer chronic caffeinate " +
    "taskset strace xvfb-run winpty noglob cross-env dotenv uv poetry pipenv pdm hatch rye conda bundle direnv shx " +
    "dotenvx env-cmd c8 nyc mamba micromamba asdf fnm volta op doppler infisical aws-vault chamber railway nix " +
    "nix-shell devbox pixi rbenv pyenv nodenv uvx pipx corepack arch chrt gosu runuser pkexec run0 systemd-run firejail " +
    "proxychains proxychains4 torsocks fakeroot faketime valgrind ltrace entr watchexec hyperfine nocorrect repeat " +
    "sshpass",
    () => import("./programs/wrappers.ts"),
  ],
  [
    "less more bat batcat nl od xxd hexdump strings base32 fold fmt expand unexpand column join comm pr shuf " +
    "iconv diff sdiff colordiff cmp md5sum sha1sum sha256sum sha512sum shasum md5 b2sum cksum file tree pbcopy xclip",
    () => import("./programs/readers.ts"),
  ],
];

/** Programs that change no files and print none of their content. */
const QUIET = " stat du df free ps pgrep top uptime uname hostname id groups who w nproc tty sleep wait kill " +
  "pkill killall jobs disown fg bg type hash whereis man help history dirs umask ulimit times clear reset tput stty " +
  "locale getconf expr bc cal lsof netstat ss ping dig nslookup host sync uuidgen lscpu lsblk sw_vers ";

/** Whether a program is known to change no files and to print none of their content. */
export function isQuiet(name: string): boolean {
  return lists(QUIET, name);
}

export function isKnown(name: string): boolean {
  return isQuiet(name) || [...PROGRAMS, ...BUILTINS].some(([names]) => lists(names, family(name)));
}

export async function findBuiltin(name: string): Promise<Builtin | undefined> {
  return (await BUILTINS.find(([names]) => lists(names, name))?.[1]())?.builtins[name];
}

/** The handler for a program. `/bin/echo` and its like have the builtin's. */
export async function findProgram(name: string): Promise<Builtin | undefined> {
  if (isQuiet(name)) return () => {};
  const key = family(name), route = PROGRAMS.find(([names]) => lists(names, key));
  return route ? (await route[1]()).programs[key] : findBuiltin(name);
}

/** `python3.12` is `python`. */
function family(name: string): string {
  return name.replace(/^(python|php|ruby|perl)[\d.]+$/, "$1");
}

function lists(names: string, name: string): boolean {
  return name !== "" && !name.includes(" ") && ` ${names} `.includes(` ${name} `);
}

/** `ls` is too common to load a module for, unless its output or status matters. */
function ls(call: Parameters<Program>[0]): Status {
  const { tree } = call, list = async () => (await import("./programs/listing.ts")).list(call, tree);
  call.print(lazyStream(async () => (await list())?.text));
  return async () => tree.certain ? (await list())?.status : undefined;
}

/** Most calls of a cloud's or a container's program copy nothing, and load nothing. */
async function copier(call: Call): Promise<void> {
  call.action.opaque = true;
  const copies =
    call.args.some(({ text }) => /^(cp|mv|r?sync|mirror|(copy|move)\w*|get-object|object|download)$/.test(text)) ||
    /^(s3cmd|mc)/.test(call.name);
  if (copies) (await import("./programs/cloud_copies.ts")).copyHere(call);
}
