// The commands that an action hands to another machine or a container.
import { shellWords } from "../base/quote.ts";
import type { Action } from "./action.ts";
import { parseOptions } from "./options.ts";
import type { Arg } from "./program.ts";

/** Where a command runs, when that is not here. */
export interface Machine {
  /** As the call names it. */
  name: string;
  isContainer?: boolean;
  /** It is a container on this machine. */
  isLocal?: boolean;
  /** For a container that is made for the command: the folders in it that outlive it. */
  mounts?: string[];
}

/** Shell text for another machine. A part that cannot be resolved keeps its source text. */
export interface RemoteCommand {
  machine: Machine;
  script: string;
  /** The folder that it starts in, if one is given. */
  folder?: string;
}

const SSH = "B= b= c= D= E= e= F= I= i= J= L= l= m= O= o= P= p= Q= R= S= W= w=";
const CONTAINER = "e|env= env-file= u|user= w|workdir= index= detach-keys= H|host= context= f|file= p|project-name= " +
  "profile= project-directory= v|volume= mount= name= network= net= entrypoint= platform= publish= l|label= m|memory= " +
  "cpus= gpus= h|hostname= add-host= cap-add= device= pull= restart= volumes-from= rm init privileged";
const KUBE = "n|namespace= c|container= context= kubeconfig= cluster= f|filename= pod-running-timeout= as=";
/** Other ways into a machine: the command line's start, and the option that holds the command, if it is no operand. */
const GATEWAYS: [start: RegExp, option?: RegExp][] = [
  [/^gcloud .*compute ssh /, /^--command$/],
  [/^fly(?:ctl)? ssh console/, /^(?:-C|--command)$/],
  [/^(?:railway|gh (?:codespace|cs)) ssh /],
  [/^az vm run-command invoke/, /^--scripts$/],
  [/^doctl compute ssh/, /^--ssh-command$/],
  [/^vagrant ssh/, /^(?:-c|--command)$/],
  [/^aws .*ecs execute-command/, /^--command$/],
  [/^az container(?:app)? exec/, /^--(?:exec-)?command$/],
  [/^(?:lxc|incus|multipass) exec /],
];

/** What an action runs elsewhere. `mayRunElsewhere` is the cheap test for it. */
export function remoteCommand({ program, argv, unresolved, stdin }: Action): RemoteCommand | undefined {
  const args = argv.map((text, at): Arg => ({ text, known: !unresolved.includes(at) })).slice(1);
  if (/^(?:parallel-ssh|pssh|pdsh|clush|ansible)$/.test(program)) return onManyHosts(program, args);
  const isProxied = /^(?:tsh|tailscale)$/.test(program) && argv[1] === "ssh";
  if (isProxied || /^(?:(?:auto)?ssh|mosh)$/.test(program)) {
    const [host, ...rest] = parseOptions(args.slice(+isProxied), `${SSH} M=?`, true).operands;
    // ssh joins its words with spaces, and the far shell splits them anew.
    const script = parseOptions(rest, SSH, true).operands.map(({ text }) => text).join(" ");
    return host && withInput({ machine: { name: host.text }, script }, stdin);
  }
  if (/^(?:docker|podman|nerdctl)/.test(program)) return withInput(inContainer(args), stdin);
  if (/^(?:kubectl|oc|k)$/.test(program)) {
    const [verb, ...rest] = parseOptions(args, KUBE, true).operands;
    const [pod, ...words] = parseOptions(rest, KUBE, verb?.text === "rsh").operands;
    if (!pod || !/^(?:exec|rsh)$/.test(verb.text)) return undefined;
    return withInput({ machine: { name: pod.text, isContainer: true }, script: scriptOf(words) }, stdin);
  }
  const gateway = GATEWAYS.find(([start]) => start.test(`${program} ${argv.slice(1, 12).join(" ")}`));
  if (!gateway) return undefined;
  const words = argv.flatMap((word) => /^--[\w-]+=/.test(word) ? word.split(/=(.*)/s, 2) : word);
  const given = words.find((_, at) => gateway[1]?.test(words[at - 1] ?? ""));
  const rest = argv.includes("--") ? args.slice(argv.indexOf("--")) : [];
  const script = given ?? (gateway[1] ? rest.map(({ text }) => text).join(" ") : scriptOf(rest));
  return { machine: { name: `the machine that ${program} reaches` }, script };
}

function onManyHosts(program: string, args: Arg[]): RemoteCommand | undefined {
  const machine = { name: `the machines that ${program} reaches` };
  if (program !== "ansible") {
    const { operands } = parseOptions(args, "h|hosts= H|host= l|user= p|par= t|timeout= o= e= x= O= w= g=", true);
    return { machine, script: operands.map(({ text }) => text).join(" ") };
  }
  const options = parseOptions(args, "m|module-name= a|args= i= u= l= e= C|check");
  const isCommand = /(?:^|\.)(?:shell|command|raw)$/.test(options.value("module-name")?.text ?? "command");
  return isCommand && !options.has("check") ? { machine, script: options.value("args")?.text ?? "" } : undefined;
}

function inContainer(args: Arg[]): RemoteCommand | undefined {
  let options = parseOptions(args, CONTAINER, true);
  const isLocal = !options.has("host", "context");
  const next = () => options = parseOptions(options.operands.slice(1), CONTAINER, true);
  if (/^(?:compose|container)$/.test(options.operands[0]?.text)) next();
  const verb = options.operands[0]?.text;
  if (verb !== "exec" && verb !== "run") return undefined;
  const [name, ...words] = next().operands;
  if (!name || !words.length) return undefined;
  const mounts = verb === "exec" ? undefined : [
    ...options.values("volume").flatMap(({ text }) => /:(\/[^:]*)(?::[\w,]+)?$/.exec(text)?.[1] ?? []),
    ...options.values("mount").flatMap(({ text }) => /\b(?:target|dst|destination)=([^,]+)/.exec(text)?.[1] ?? []),
  ];
  return {
    machine: { name: name.text, isContainer: true, isLocal, mounts },
    script: scriptOf([...options.values("entrypoint"), ...words]),
    folder: options.value("workdir")?.text,
  };
}

/** A shell that is given no command runs its standard input. */
function withInput(command: RemoteCommand | undefined, stdin: string | undefined): RemoteCommand | undefined {
  const readsInput = /^(?:(?:sudo (?:-\w+ )*)?(?:\S*\/)?(?:ba|z|a)?sh(?: -[a-bd-z-]+)*)?$/.test(command?.script ?? "-");
  return command && readsInput ? { ...command, script: stdin ?? "" } : command;
}

function scriptOf(words: Arg[]): string {
  return words.map(({ text, known }) => known || /\s/.test(text) ? shellWords([text]) : `"${text}"`).join(" ");
}
