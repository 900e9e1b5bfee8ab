/**
 * Whether `args` start with a subcommand, given as one regular expression a word, with `*` for any words. Options may
 * come in between, and a word right after an option may be its value.
 */
export function hasSubcommand(args: readonly string[], words: string): boolean {
  const patterns = words.split(" ").filter(Boolean).map((word) =>
    word === "*" ? word : new RegExp(`^(?:${word})$`, "i")
  );
  let reached = new Set([0]);
  for (const [at, arg] of args.slice(0, 200).entries()) {
    if (reached.has(patterns.length)) break;
    if (arg.startsWith("-")) continue;
    const mayBeValue = /^-[^=]+$/.test(args[at - 1] ?? "");
    const next = new Set(mayBeValue ? reached : []);
    for (let count of reached) {
      if (patterns[count] === "*") next.add(count++);
      if ((patterns[count] as RegExp).test(arg)) next.add(count + 1);
    }
    reached = next;
  }
  return reached.has(patterns.length);
}

/** Whether a command only explains itself or shows what it would do. */
export function isRehearsal(args: readonly string[]): boolean {
  const rehearses = /^(?:--?help|--?dry[-_]?run(?:=(?:true|client|server))?|--preview-only|--pretend|--?what-?if)$/i;
  // Before a value, `--version` and `-h` name a version and a host.
  return args.some((arg) => rehearses.test(arg)) || args[0] === "help" ||
    /^(?:-h|help|--version)$/.test(args.at(-1) ?? "");
}

/** Whether an action may hand a command to another machine or a container. `remoteCommand` reads it. */
export function mayRunElsewhere({ program, argv }: { program: string; argv: readonly string[] }): boolean {
  if (/^(?:(?:auto|p|parallel-)?ssh|mosh|pdsh|clush|ansible)$/.test(program)) return true;
  if (/^(?:docker|podman|nerdctl)/.test(program)) {
    // A new container holds nothing but what is mounted in it.
    return argv.includes("exec") ||
      (argv.includes("run") && argv.some((word) => /^(?:-v|--volume|--mount)/.test(word)));
  }
  return /^(?:kubectl|oc|k|gcloud|fly|flyctl|vagrant|aws|az|lxc|incus|multipass|tsh|tailscale|railway|gh|doctl)$/.test(
    program,
  ) &&
    argv.some((word) => /^(?:exec|execute-command|run-command|rsh|ssh)$/.test(word));
}
