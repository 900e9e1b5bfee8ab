// Ending processes by a name that other people's, and the user's own, also have.
import { loadHosts } from "../../../lib/hosts/registry.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { parseOptions } from "../../../lib/shell/options.ts";
import { toArg } from "../../../lib/shell/stream.ts";
import { KILLER, plainName } from "./programs.ts";
import type { Command } from "./reach.ts";

/** Runtimes, shells, editors, browsers and shared servers: many unrelated processes go by each. */
const BROAD = new RegExp(
  "^(?:node(?:js)?|deno|bun|npm|npx|pnpm|yarn|python[\\d.]*|java|ruby|php|perl|dotnet|go|cargo|electron|" +
    "(?:ba|z|fi|da)?sh|pwsh|powershell|cmd|sshd?|tmux|screen|terminal|iterm2?|code|n?vim|emacs|" +
    "(?:google )?chrome|chromium|firefox|safari|msedge|explorer|docker|dockerd|postgres|mysqld|systemd|git|server|.{0,2})$",
);
const PGREP = "u|euid= U|uid= g|pgroup= G|group= P|parent= s|session= t|terminal= F|pidfile= signal= n|newest o|oldest";

/** The broad name by which a command ends processes, as a phrase. */
export async function broadKill({ program, args, action }: Command): Promise<string | undefined> {
  if (program === "killall5" || (program === "kill" && args.length > 1 && args.at(-1) === "-1")) return "every process";
  if (/^(?:docker|podman)$/.test(program) && args.slice(0, 2).some((arg) => /^(?:kill|stop|rm)$/.test(arg))) {
    const listsAll = ({ argv }: Action) => /^\w+ (?:ps|container ls)(?: -[aq]+| --all| --quiet)+$/.test(argv.join(" "));
    return action.fedBy.length === 1 && listsAll(action.fedBy[0]) ? "every container" : undefined;
  }
  if (!KILLER.test(program)) return undefined;
  if (args.some((arg) => /^(?:-0|-l|--list|-(?:SIG)?(?:HUP|USR[12]|CONT|INFO))$/.test(arg))) return undefined;
  const feeders = /^(?:kill|stop-process|spps)$/.test(program) ? action.fedBy : [];
  // Any further filter narrows the list.
  const filters = feeders.filter(({ program, argv }) =>
    /^(?:e?grep|rg|head|where-object|where|\?|lsof)$/i.test(program) && !argv.includes("-v")
  );
  const names = [
    ...namesIn(program, args),
    ...feeders.flatMap(({ program, argv }) => filters.length ? [] : namesIn(plainName(program), argv.slice(1))),
    ...filters.length === 1 && feeders.some(({ program }) => program === "ps") ? filters[0].argv.slice(-1) : [],
  ];
  const agents = names.length ? (await loadHosts()).flatMap(({ id, programs }) => [id, ...programs]) : [];
  const name = names.flatMap((pattern) => pattern.split("|"))
    .find((one) => BROAD.test(bareName(one)) || agents.includes(bareName(one)));
  return name === undefined ? name : name ? `every process that goes by "${name}"` : "every process of a user";
}

function namesIn(program: string, args: string[]): string[] {
  if (program === "taskkill") {
    return args.some((arg) => /^\/+fi$/i.test(arg))
      ? []
      : args.filter((_, at) => /^[-/]+im$/i.test(args[at - 1] ?? ""));
  }
  if (/^(?:stop-process|spps|get-process|gps)$/.test(program)) {
    return args.filter((arg, at) => /^[a-z*]/i.test(arg) && !/^-(?:id|e\w+)$/i.test(args[at - 1] ?? ""));
  }
  if (!/^(?:pkill|pgrep|pidof|killall)$/.test(program)) return [];
  const words = args.filter((arg) => !/^-(?:\d+|[A-Z]{3,})$/.test(arg)).map(toArg);
  const options = parseOptions(words, program === "killall" ? "u|euid= s|signal=" : PGREP);
  if (options.has("parent", "pgroup", "session", "terminal", "pidfile", "newest", "oldest")) return [];
  const names = options.operands.map(({ text }) => text);
  return !names.length && options.has("euid", "uid") ? [""] : names.filter((name) => !name.startsWith("$"));
}

/** `^[n]ode.*` and `node.exe` are `node`. */
function bareName(pattern: string): string {
  return pattern.toLowerCase().replace(/\.exe$|\.[*+]|[\^$*[\]()]|^\/.*\/bin\//g, "").trim();
}
