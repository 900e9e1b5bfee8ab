// Programs that run the command in their arguments.
import { type Options, parseOptions } from "../options.ts";
import type { Invocation, Programs, Status } from "../program.ts";
import { joinArgs, toArg } from "../stream.ts";
import { runWithSettings } from "./environment.ts";

interface Wrapper {
  /**
   * Its options that take a value, and any named below. `chdir` sets the directory, `output` names a file that it
   * writes, and `command` is shell text to run.
   */
  options?: string;
  /** It wraps only under this subcommand, and is opaque otherwise. */
  subcommand?: RegExp;
  /** How many operands come before the command. */
  skip?: number;
  /** With one of these options it runs nothing. */
  idle?: string[];
  /** With one of these options it does not wait. */
  detach?: string[];
  /** Its command stands after this word, wherever that is. */
  after?: RegExp;
  /** It also writes files of its own. */
  opaque?: boolean;
}

const TIMEOUT: Wrapper = { options: "k|kill-after= s|signal=", skip: 1 };
const PYTHON_TOOL: Wrapper = { subcommand: /^run$/, options: "C|directory|chdir= p|project=" };
const CONDA: Wrapper = { subcommand: /^run$/, options: "n|name= p|prefix= cwd|chdir=" };
const WITH_SECRETS: Wrapper = {
  subcommand: /^run$/,
  options: "p|project= c|config= e|env|environment= s|service= env-file= path= projectId= account= t|token= command=",
};
const VERSION_MANAGER: Wrapper = { subcommand: /^exec$/ };
const COVERAGE: Wrapper = {
  options:
    "r|reporter= o|reports-dir|report-dir= n|include= x|exclude= c|config= lines= branches= functions= statements=",
  opaque: true,
};

const WRAPPERS: Record<string, Wrapper> = {
  sudo: {
    options: "u|user= g|group= h|host= p|prompt= C= D|chdir= R= T= U= r= t= l|list v|validate b|background e|edit " +
      "E|preserve-env=? s|shell i|login",
    idle: ["list", "validate"],
    detach: ["background"],
  },
  sshpass: { options: "p= f= d= P=" },
  doas: { options: "u= C=" },
  timeout: TIMEOUT,
  gtimeout: TIMEOUT,
  nice: { options: "n|adjustment=" },
  ionice: { options: "c|class= n|classdata= p|pid=", idle: ["pid"] },
  nohup: {},
  time: { options: "f|format= o|output= a|append" },
  stdbuf: { options: "i|input= o= e|error=" },
  setsid: { options: "f|fork", detach: ["fork"] },
  flock: { options: "w|wait|timeout= E|conflict-exit-code=", skip: 1 },
  watch: { options: "n|interval= d|differences=? x|exec" },
  busybox: {},
  shx: {},
  unbuffer: {},
  chronic: {},
  noglob: {},
  winpty: {},
  caffeinate: { options: "t= w=" },
  taskset: { options: "p|pid", skip: 1, idle: ["pid"] },
  strace: { options: "e= o|output= p= s= P= u= E=" },
  "xvfb-run": { options: "n|server-num= s|server-args= e= f= w=" },
  "cross-env": {},
  dotenv: { options: "e= f|file= v= c=? p=" },
  dotenvx: { subcommand: /^run$/, options: "e|env= f|env-file=" },
  "env-cmd": { options: "e|environments= f|file= r|rc-file=" },
  c8: COVERAGE,
  nyc: COVERAGE,
  uv: {
    subcommand: /^run$/,
    options:
      "directory|chdir= project= p|python= w|with= with-requirements= extra= group= package= env-file= m|module s|script",
    idle: ["module"],
  },
  poetry: PYTHON_TOOL,
  pipenv: PYTHON_TOOL,
  pdm: PYTHON_TOOL,
  hatch: PYTHON_TOOL,
  rye: PYTHON_TOOL,
  conda: CONDA,
  mamba: CONDA,
  micromamba: CONDA,
  asdf: VERSION_MANAGER,
  rbenv: VERSION_MANAGER,
  pyenv: VERSION_MANAGER,
  nodenv: VERSION_MANAGER,
  fnm: { subcommand: /^exec$/, options: "using=" },
  volta: { subcommand: /^run$/, options: "node= npm= pnpm= yarn= env=" },
  bundle: { subcommand: /^exec$/ },
  direnv: { subcommand: /^exec$/, skip: 1 },
  op: WITH_SECRETS,
  doppler: WITH_SECRETS,
  infisical: WITH_SECRETS,
  railway: WITH_SECRETS,
  "aws-vault": { subcommand: /^exec$/, options: "d|duration= region=", skip: 1 },
  chamber: { subcommand: /^exec$/, after: /^--$/ },
  nix: { subcommand: /^(develop|shell)$/, after: /^(-c|--command)$/ },
  "nix-shell": { options: "run|command=", after: /^$/ },
  devbox: { subcommand: /^run$/, options: "c|config= e|env=", opaque: true },
  pixi: { subcommand: /^run$/, options: "e|environment= manifest-path=", opaque: true },
  uvx: { options: "from= w|with= p|python= index=" },
  pipx: { subcommand: /^run$/, options: "spec= python=" },
  corepack: {},
  arch: {},
  chrt: { options: "p|pid", skip: 1, idle: ["pid"] },
  gosu: { skip: 1 },
  runuser: { options: "u|user= g|group= c|command= s|shell=" },
  pkexec: { options: "user=" },
  run0: { options: "u|user= g|group= D|chdir=" },
  "systemd-run": { options: "u|unit= p|property= E|setenv= uid= working-directory|chdir=" },
  firejail: {},
  proxychains: { options: "f=" },
  proxychains4: { options: "f=" },
  torsocks: {},
  fakeroot: {},
  faketime: { skip: 1 },
  valgrind: { opaque: true },
  ltrace: { options: "e= o|output= p=" },
  entr: { options: "s|command=" },
  watchexec: { options: "e|exts= w|watch= i|ignore= f|filter= d|debounce= s|signal= shell= workdir|chdir=" },
  hyperfine: { options: "w|warmup= r|runs= p|prepare|setup|cleanup|command= n|command-name=", opaque: true },
  nocorrect: {},
  repeat: { skip: 1 },
};

export const programs: Programs = Object.fromEntries(Object.keys(WRAPPERS).map((name) => [name, wrap]));

async function wrap(call: Invocation): Promise<Status> {
  const wrapper = WRAPPERS[call.name];
  const { options: table = "", subcommand, idle = [], detach = [], opaque = false } = wrapper;
  call.action.opaque ||= opaque;
  // `-E` of sudo takes a value only in its long form.
  const args = call.args.map((arg) =>
    call.name === "sudo" && /^-E\w/.test(arg.text) ? { ...arg, text: `-${arg.text.slice(2)}` } : arg
  );
  const outer = subcommand && parseOptions(args, table, true);
  const options = parseOptions(outer?.operands.slice(1) ?? args, table, !wrapper.after);
  if ((outer && !subcommand.test(outer.operands[0]?.text ?? "")) || options.has(...idle)) {
    return void (call.action.opaque = !!subcommand);
  }
  for (const file of options.values("output")) call.write(file, { kind: options.has("append") ? "append" : "replace" });
  const words = commandOf(call, options, wrapper), background = options.has(...detach);
  if (call.name === "uv" && (options.has("script") || /\.pyw?$/.test(words[0]?.text ?? ""))) {
    words.unshift(toArg("python"));
  }
  const run = { cwd: options.value("chdir") ?? outer?.value("chdir"), background };
  const scripts = [...options.values("command"), ...call.name === "hyperfine" ? words.splice(0) : []];
  for (const script of scripts) await call.shell(script, run);
  if (scripts.length) return undefined;
  if (call.name === "sudo" && options.has("edit")) {
    return void words.forEach((file) => call.write(file, { kind: "edit" }));
  }
  if (call.name === "sudo" && options.has("shell", "login") && !words.length) {
    return (await call.run(["sh"], run)).status;
  }
  if (/^watch(exec)?$/.test(call.name) && !options.has("exec")) {
    return (await call.shell(joinArgs(words), { masked: true })).status;
  }
  if (call.name === "flock" && words[1] && /^(-c|--command)$/.test(words[0].text)) {
    return (await call.shell(words[1])).status;
  }
  // Python's dotenv has a subcommand, and Node's has none.
  if (call.name === "dotenv" && words[0]?.text === "run") words.splice(0, words[1]?.text === "--" ? 2 : 1);
  if (/^(uv|pdm)$/.test(call.name) && words[0]?.text.endsWith(".py")) words.unshift({ text: "python", known: true });
  return runWithSettings(call, words, run);
}

function commandOf(call: Invocation, { operands }: Options, { skip = 0, after }: Wrapper) {
  if (after) {
    const at = call.args.findIndex(({ text }) => after.test(text));
    return at < 0 ? [] : call.args.slice(at + 1);
  }
  const [lock] = operands;
  if (call.name === "flock" && operands.length > 1 && lock.known && !call.tree.kind(call.path(lock) ?? "")) {
    call.write(lock, { kind: "touch" });
  }
  const dashes = operands.findIndex(({ text }) => text === "--");
  return operands.slice(dashes === skip ? dashes + 1 : skip);
}
