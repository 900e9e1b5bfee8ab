// A program that gatekit does not know may still run its arguments.
import type { Arg, Invocation } from "../program.ts";

/** Programs with an `rm` of their own, that run a command elsewhere, or that take one as text. */
const NO_WRAPPER = new RegExp(
  "^(docker.*|podman.*|nerdctl|container|kubectl|oc|k|helm|lxc|incus|multipass|vagrant|limactl|orb|adb|autossh|mosh|" +
    "tsh|tailscale|pssh|parallel-ssh|pdsh|clush|ansible|" +
    "heroku|fly|flyctl|az|gh|glab|hg|svn|jj|sl|dvc|yadm|hdfs|hadoop|b2|bq|ipfs|modal|databricks|dbfs|pass|gopass|" +
    "mpremote|ddev|lando|kamal|dokku|brew|go|cargo|tldr|info|cheat|say|logger|claude|codex|gemini|gatekit|dcg)$",
);
const DESTRUCTIVE = new RegExp(
  "^(sudo )?(rm (-\\S+ )*(-[a-zA-Z]*[rRf]|--recursive|--force)|find .* -delete|rsync .*--del|shred \\S|(ba|z)?sh -\\w*c |" +
    "git (-C \\S+ )?(reset|clean|restore|checkout|push|stash (drop|clear)|branch -D|commit .*--no-verify))",
);

/** Follows the arguments of an unknown program as a command, where they are plainly a destructive one. */
export async function followArguments(call: Invocation): Promise<void> {
  if (NO_WRAPPER.test(call.name)) return;
  const { args } = call, options = { masked: true };
  for (const [at, { text }] of args.slice(0, 12).entries()) {
    const before = args[at - 1]?.text ?? "";
    if (/\s/.test(text)) {
      const isCommand = /^(--|-c|--(command|cmd|run|exec))$/.test(before) && DESTRUCTIVE.test(text);
      if (isCommand) return void await call.shell(args[at], options);
    } else if (DESTRUCTIVE.test(lineOf(args.slice(at))) || (before === "--" && text === "rm")) {
      return void await call.run(args.slice(at), options);
    }
  }
}

function lineOf(words: Arg[]): string {
  return words.slice(0, 30).map(({ text }) => text.slice(0, 200).replace(/\s/g, "_")).join(" ");
}
