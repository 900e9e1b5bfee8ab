// Copies from a bucket or a container onto this machine.
import { type Options, parseOptions } from "../options.ts";
import type { Arg, Invocation } from "../program.ts";
import { streamOf } from "../stream.ts";
import { inFolder, kindOf, lastName } from "./transfer.ts";

interface Copier {
  /** Its subcommands that copy, with the words that lead to them. */
  copies: RegExp;
  /** Its options that take a value, and those that are `dry-run`, `recursive` or `delete`. */
  options: string;
  /** An operand that lies elsewhere. */
  remote: RegExp;
}

const URL = /^[a-z\d]+:\/\//;
const FILTERS = "exclude= include=";
const MINIO: Copier = {
  copies: /^(cp|mv|get|mirror)$/,
  options: "r|recursive remove|delete fake|dry-run",
  remote: /^\w/,
};
const S3: Copier = {
  copies: /^(get|cp|mv|sync)$/,
  options: `${FILTERS} r|recursive delete-removed|delete n|dry-run c|config= endpoint-url=`,
  remote: URL,
};
const CONTAINER: Copier = {
  copies: /^((compose|container) )?cp$/,
  options: "n|namespace= c|container= context= retries= f|file=",
  remote: /^[^.:]{2}[^:]*:/,
};
const COPIERS: Record<string, Copier> = {
  aws: {
    copies: /^s3 (cp|mv|sync)$/,
    options:
      `${FILTERS} profile= region= endpoint-url= output= acl= sse= source-region= recursive delete dryrun|dry-run`,
    remote: URL,
  },
  gsutil: { copies: /^(cp|mv|rsync)$/, options: "o= h= u= x= r|R|recursive d|delete n|dry-run", remote: URL },
  gcloud: {
    copies: /^storage (cp|mv|rsync)$/,
    options: "x|exclude= project= r|R|recursive delete-unmatched-destination-objects|delete n|no-clobber|dry-run",
    remote: URL,
  },
  azcopy: { copies: /^(cp|copy|sync)$/, options: "recursive=? delete-destination|delete= dry-run", remote: URL },
  rclone: {
    copies: /^(copy|copyto|copyurl|move|moveto|sync)$/,
    options: `${FILTERS} filter= config= transfers= checkers= bwlimit= backup-dir= n|dry-run`,
    remote: /^[\w .-]{2,}:|^:/,
  },
  b2: { copies: /^sync$/, options: "threads= delete dryRun|dry-run", remote: URL },
  s3cmd: S3,
  s5cmd: S3,
  mc: MINIO,
  mcli: MINIO,
  kubectl: CONTAINER,
  docker: CONTAINER,
  podman: CONTAINER,
};

/** Records what a command of one of the programs above puts here. */
export function copyHere(call: Invocation): void {
  const file = downloadedFile(call);
  if (file && file.text !== "-") call.write(file, { content: streamOf(undefined) });
  if (file || !COPIERS[call.name]) return;
  const { copies, options: table, remote } = COPIERS[call.name], options = parseOptions(call.args, table);
  // These programs have hundreds of options. A word after one that is not listed may be its value.
  const mayBeValue = (word: Arg) => /^--[^=]+$/.test(call.args[call.args.indexOf(word) - 1]?.text ?? "");
  const lengthIn = (words: Arg[]) =>
    [1, 2].find((count) => copies.test(words.slice(0, count).map(({ text }) => text).join(" ")));
  const words = [...options.operands];
  while (words.length && !lengthIn(words) && mayBeValue(words[0])) words.shift();
  const length = lengthIn(words);
  if (!length || options.has("dry-run", "help")) return;
  const verb = words[length - 1].text, sources = words.slice(length);
  for (const word of sources.filter((word) => mayBeValue(word) && !word.text.includes(":")).reverse()) {
    if (sources.length > 2) sources.splice(sources.indexOf(word), 1);
  }
  const target = sources.pop();
  if (!target) return;
  // An alias of MinIO's looks like a folder.
  const isElsewhere = ({ text }: Arg) =>
    remote.test(text) && !(/^mc/.test(call.name) && kindOf(call, { text: text.split("/")[0], known: true }));
  if (isElsewhere(target) || target.text === "-" || !target.known) return;
  for (const source of sources) {
    if (isElsewhere(source) || !source.known || verb === "sync") {
      receive(call, verb, options, source, target);
    }
  }
}

/** The file to which one object is saved by a command that is no copy. */
function downloadedFile({ name, args }: Invocation): Arg | undefined {
  const options = parseOptions(
    args,
    "f|file|dest= bucket= key= version-id= range= profile= region= endpoint-url= output=",
  );
  const words = options.operands.map(({ text }) => text).join(" ");
  if (name === "aws") return /^s3api get-object \S/.test(words) ? options.operands.at(-1) : undefined;
  return /^(storage (blob|file) download|(r2|os) object get)( |$)/.test(words) ? options.value("dest") : undefined;
}

function receive(call: Invocation, verb: string, options: Options, source: Arg, target: Arg): void {
  const name = lastName(source.text.replace(/^[^/]*:|\?.*/g, "")), isRclone = call.name === "rclone";
  const deletes = options.has("delete") ? options.value("delete")?.text !== "false" : isRclone && verb === "sync";
  if (deletes && !options.has("backup-dir")) {
    const reason = `${call.name} would delete from "${target.text}" what "${source.text.split("?")[0]}" lacks.`;
    return call.unknown("delete", reason, call.path(target));
  }
  const intoFolder = isRclone
    ? /^(copy|move)$/.test(verb)
    : target.text.endsWith("/") || kindOf(call, target) === "folder";
  const isMany = /sync|mirror/.test(verb) || options.has("recursive") || /[*$]/.test(name) ||
    (intoFolder && isRclone && !name.includes("."));
  if (!isMany) return call.write(intoFolder ? inFolder(target, name, true) : target, { content: streamOf(undefined) });
  call.unknown(
    "write",
    `${call.name} would copy files into "${target.text}", and they are not known.`,
    call.path(target),
  );
}
