import type { EventName, HookEvent } from "./event.ts";
import type { TranscriptFormat } from "./transcript_format.ts";

/** Every fact about an agent program: how its events come in, how an answer goes out, and where it keeps things. */
export interface Host {
  id: string;
  name: string;
  /** The id under which people know it, when one product holds two agents. */
  partOf?: string;
  /** The commands that start it. Each is `id`, or `id-` and more, if the host has `offSwitches.words`. */
  programs: string[];
  /** Variables that it sets for the commands that its agent runs. `approve` refuses where one is set. */
  environmentMarks?: string[];
  payloadMarks?: PayloadMarks;
  /** The host's name for each event that it fires. */
  events: Record<string, EventName>;
  /** Which of `events` a payload is, for a host that does not always send `hook_event_name`. */
  eventOf?(payload: Record<string, unknown>): unknown;
  /**
   * Reads a payload of one of `events`. Gives undefined for an event that the host fires in excess, and throws a
   * GatekitError for one that cannot be read.
   */
  decode(payload: Record<string, unknown>, source: EventSource): Promise<HookEvent | undefined>;
  /** `event` is missing where the payload was not read. */
  encode(answer: Answer, source: EventSource, event?: HookEvent): Reply;
  /**
   * The reason, if the host takes this JSON reply before a tool call as a refusal. It says how the host reads, apart
   * from `encode`, so that `doctor` can prove the one by the other. By default it reads as Claude Code does.
   */
  refusalIn?(reply: Record<string, unknown>, event: string): unknown;
  can: Abilities;
  /** The abilities that differ for this payload, such as in a session that has no screen. */
  canFor?(payload: Record<string, unknown>): Partial<Abilities> | undefined;
  wiring: Wiring;
  offSwitches?: OffSwitches;
  instructions?: Instructions;
  /** Paths from the home folder that the host gives its agent to write in. */
  scratch?: RegExp;
  /** Loads the reader of its stored sessions, for `replay`. */
  transcriptFormat?(): Promise<TranscriptFormat>;
  /** Loads the comparison of its settings with the policy's. */
  settings?(): Promise<SettingsComparison>;
}

/** Where a project keeps rules and skills for a host. Paths lead from its root. */
export interface Instructions {
  /** Rule files, and folders of them. */
  rules?: string[];
  /** Those that it also reads in a subfolder, for that folder. */
  nested?: string[];
  /** Rule files that are one person's, and are not committed. */
  personal?: string[];
  /** The key of a rule file's front matter whose globs limit it to some files. */
  globsKey?: string;
  /** Whether a file with this front matter, and no globs, is read only on request. */
  isOptional?(frontMatter: Record<string, unknown>): boolean;
  /** Settings files whose `permissions.deny` and `permissions.ask` list entries such as `Bash(git push:*)`. */
  permissions?: string[];
  /** A glob of the hookify plugin's rule files. */
  hookify?: string;
  /** Folders of skills. */
  skills?: string[];
}

/** How a host's payload is told from others', when it reaches a hook that was wired for another host. */
export interface PayloadMarks {
  /** Fields that no other host sends. */
  fields?: string[];
  /** The hidden folders, from home, that hold the transcripts which its payloads name. */
  transcripts?: string[];
  /** Tells its payload from the default host's, whose settings it reads too, where nothing else does. */
  resembles?(payload: Record<string, unknown>): boolean;
  /** The id of a host that runs this one's hook files too. `resembles` tells the two apart. */
  twin?: string;
}

/** The ways to run a host without the hook. Hosts copy each other's, so each is guarded on all of them. */
export interface OffSwitches {
  /** A word of its command line, or two with a space between. */
  words?: RegExp;
  /** Arguments that leave it no tools, so that it needs no hooks. */
  hasNoTools?(args: string[]): boolean;
  /** Variables that it is started with. */
  environment?: RegExp;
  /** Settings files that hold no hooks, but may hold `settings`: from a project's root, and from the home folder. */
  files?: { project: string[]; home: string[] };
  /** Names under `env` in its settings. */
  variables?: RegExp;
  /** Dotted keys of its settings, each with a test for the values that switch hooks off. */
  settings?: Record<string, (value: unknown) => boolean>;
}

/** Compares the settings that a policy wants with the files, and with what a running session reports of itself. */
export type SettingsComparison = (
  project: { root: string; home?: string },
  wanted: { model?: string; permissionMode?: string; allow?: string[]; ask?: string[]; deny?: string[] },
  running?: Pick<HookEvent, "model" | "permissionMode">,
) => SettingDifference[];

/** One setting that is not as the policy wants. */
export interface SettingDifference {
  /** Where it is in a settings file. */
  path: string[];
  /** The wanted value, or the entries that a list lacks. */
  wanted: string | string[];
  /** The same as a clause. */
  text: string;
}

/** What is known of an event before its payload is read. */
export interface EventSource {
  name: EventName;
  /** The key of `Host.events`. */
  hostName: string;
  /** The hook's own directory, for payloads that give none. */
  cwd: string;
}

/** What a host lets a hook do. The engine never puts into an answer what the host would drop. */
export interface Abilities {
  /** "Ask" opens a dialog, or refuses the call where nobody can answer. */
  ask: boolean;
  /** The permission modes in which only a person can say yes to that, so that a yes can grant a `request`. */
  approveIn?: readonly string[];
  /** The events that a hook can refuse or send back. */
  blockOn: readonly EventName[];
  /** The events on which added text reaches the model. */
  contextOn: readonly EventName[];
  /** The events on which a notice reaches the person. */
  noticeOn: readonly EventName[];
  /** A hook can replace a tool's output before the model sees it. */
  replaceOutput?: boolean;
  /** The host says whether a command succeeded. */
  reportsSuccess: boolean;
}

/** The one answer to an event. There is no "allow": the host's own permission prompts stay in force. */
export interface Answer {
  block?: { kind: "deny" | "ask"; reason: string };
  /** Text for the model. */
  context?: string;
  /** Text for the person. */
  notice?: string;
  /** A replacement for the tool's output, in the same shape. */
  output?: unknown;
}

/** What the hook process prints and how it exits. */
export interface Reply {
  stdout?: string;
  stderr?: string;
  code?: number;
}

/** Where and how a host is told to run the hook. Files are relative to the project root, or to home for `user`. */
export interface Wiring {
  /** The settings file for each kind of install. The host reads `legacy` only while `local` does not exist. */
  files: { local: string; shared: string; user: string; legacy?: string };
  /** Except on Windows, a linked worktree gets the `local` file of the main one. */
  localFromMainTree?: boolean;
  /** The key of its settings for a command whose output it shows beneath the prompt. */
  statusLine?: string;
  /** Keys that the file must have. */
  preamble?: Record<string, unknown>;
  /** `hooks` is one list whose items name their `trigger`, not a list for each event. */
  oneList?: boolean;
  /** The host's names of the events to wire. */
  events: readonly string[];
  /** Those of them that an earlier release did not wire. Its wiring still works without. */
  addedLater?: readonly string[];
  /** An environment variable that names a directory in the session's project, wherever the agent has gone since. */
  projectVariable?: string;
  /** On Windows the host runs hooks and commands in Git Bash, not PowerShell. */
  usesGitBash?: boolean;
  /** Without Git Bash it takes an entry for PowerShell. */
  canNamePowerShell?: boolean;
  /** A variable that moves one of the folders on the way to `files.user`. */
  movedBy?: { variable: string; folder: string };
  silencers?: Silencers;
  /** It calls its shell tool `Bash` even where that runs PowerShell. */
  callsAnyShellBash?: boolean;
  /** The host ignores a whole settings file that has a comment or a trailing comma. */
  strictJson?: boolean;
  /** The variable that names the plugin's folder, if gatekit is also a plugin of this host. */
  pluginVariable?: string;
  /** The host may run a hook in the user's own shell, which need not be a POSIX one. */
  anyShell?: boolean;
  /** It runs a hook in bash, not sh. */
  usesBash?: boolean;
  /** It replaces `$NAME` and `${NAME}` in its settings, before a shell sees them. */
  expandsVariables?: boolean;
  /** The PowerShell line in which it runs a hook's command, if it hands the payload over in a file. */
  wrapPowerShell?(command: string, payloadFile: string): string;
  /** The `files` are modules that the host loads, which start the hook. See `plugin.ts`. */
  plugin?: Plugin;
  /** One item of a list under `hooks`. */
  entry(command: HookCommand, options: { event: string; strict: boolean }): Record<string, unknown>;
  /** The event and payload that the host sends before it runs a shell command. */
  sample(command: string, call: { cwd: string; session: string }): { event: string; payload: Record<string, unknown> };
  /** Names in a project's root or in the home folder that show that the host is in use. */
  signs: string[];
  /** What the person has to do before the host runs a project's hooks. */
  trust?: string;
  /** Why some sessions go unguarded with project wiring alone. */
  gap?: string;
}

/** What gatekit runs in a host's own process. */
export interface Plugin {
  /** The JavaScript of the function that the host calls with `host`. It can use `send(event, fields)`. */
  body: string;
  /** Starts that function as the host does, and gives the reason if it then refuses a shell command. */
  refusalOf(
    start: (host: object) => Promise<unknown>,
    command: string,
    call: { cwd: string; session: string },
  ): Promise<string | undefined>;
}

/** Settings that keep a host from running hooks, and that an administrator may have set. */
export interface Silencers {
  /** The folder of the machine's settings, by `Deno.build.os`. */
  system: Record<string, string>;
  /** Files in that folder, the user's or the project's, the weakest first. A name that ends in `.d` is a folder. */
  layers: [place: "system" | "user" | "project", name: string][];
  /** By dotted key. Under one that `sparesManaged`, the hooks in those files themselves still run. */
  keys: Record<string, { silences(value: unknown): boolean; sparesManaged?: boolean }>;
}

/** The hook's command line. */
export interface HookCommand {
  posix: string;
  powershell: string;
  /** Which of the two the host needs on this system. */
  shell: "posix" | "powershell";
}
