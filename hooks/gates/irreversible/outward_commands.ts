import type { Row } from "./rows.ts";

/** A command whose effect reaches other people, or the user's other work. */
export interface OutwardCommand extends Row {
  /** What it would do, and to whom. */
  would: string;
  /** What to do first, or instead. */
  next: string;
  /** In a container it reaches nobody. */
  machineWide?: boolean;
}

const publish = {
  would: "publish a package, which others can install at once",
  next: "Check that the user wants this release now. A dry run, where there is one, shows what it holds.",
  unless:
    /(?:registry|repository(?:-url)?|publish-url|source|host|REGISTRY)[= ](?:\w+:\/\/)?(?:localhost|127\.0\.0\.1)|test\.?pypi/,
};
const withdraw = {
  would: "withdraw a published package from those who depend on it",
  next: "Check that the user wants it. Publishing a corrected version breaks nobody.",
  unless: new RegExp(`--undo|${publish.unless.source}`),
};
const access = { would: "change who can install or publish a package", next: "Leave that to the user." };
const unsafe = {
  would: "switch a safeguard off for all of the user's projects",
  next: "Fix what fails, or ask the user. A setting for one command leaves the rest as it is.",
};
const power = {
  would: "stop the machine, with all that runs on it",
  next: "Restart only the service that needs it, or ask the user.",
  machineWide: true,
};
const server = { ...power, machineWide: false };
const forge = { programs: "gh|glab", next: "Leave that to the user, and tell them what is in the way." };
const GLOBAL = "(?=.*(?:--global|--system|/\\.gitconfig|/\\.config/git/config)(?: |$))";
const OFF = "[ =](?:false|no|off|0)(?: |$)";

/** The commands that `affects-others` asks about. */
export const OUTWARD_COMMANDS: readonly OutwardCommand[] = [
  { ...publish, programs: "npm|pnpm|yarn|bun|deno|jsr|lerna|changeset|vsce|ovsx|cargo|wasm-pack", words: "publish" },
  { ...publish, programs: "uv|poetry|pdm|hatch|flit|rye|maturin|sbt|gleam|crystal|swift", words: "publish" },
  { ...publish, programs: "yarn", words: "npm publish" },
  { ...publish, programs: "dart|flutter", words: "pub publish" },
  { ...publish, programs: "twine|anaconda|cabal|stack|luarocks|maturin|conan", words: "upload" },
  { ...publish, programs: "gem|nuget|choco", words: "push" },
  { ...publish, programs: "dotnet|pod", words: "nuget|trunk push" },
  { ...publish, programs: "mix", words: "hex\\.publish" },
  { ...publish, programs: "mvn|mvnw", words: "* deploy|release:perform" },
  { ...publish, programs: "gradle|gradlew", words: "* publish|publishPlugins|publishToSonatype|publishToMavenCentral" },
  {
    ...publish,
    programs: "semantic-release|release-it|np",
    words: "",
    unless: /(?:^| )(?:-d|--preview|--print\S*|--no-\S*publish|version|changelog)(?: |$)/,
  },
  { ...publish, programs: "goreleaser", words: "release", unless: /--snapshot|--skip[-= ]\S*publish/ },
  { ...withdraw, programs: "npm|pnpm", words: "dist-tag rm" },
  { ...withdraw, programs: "npm|pnpm|yarn|vsce", words: "unpublish|deprecate" },
  { ...withdraw, programs: "cargo|gem", words: "yank" },
  { ...withdraw, programs: "mix", words: "hex\\.retire" },
  { ...access, programs: "npm|pnpm", words: "owner|access rm|remove|set|revoke|public|restricted" },
  { ...access, programs: "cargo|gem", words: "owner", given: /(?:^| )(?:-r|--remove)(?: |$)/ },

  { ...forge, words: "pr merge", given: /(?:^| )--admin(?: |$)/, would: "merge past the reviews and checks it needs" },
  { ...forge, words: "repo edit", given: /--visibility[ =]public/, would: "show a repository to everyone" },
  { ...forge, words: "repo archive|transfer", would: "take a repository away from those who work in it" },

  {
    ...unsafe,
    programs: "git",
    words: "config",
    given: new RegExp(`^${GLOBAL}.*(?:(?:commit|tag)\\.gpgsign|http\\.sslverify|http\\.\\S+\\.sslverify)${OFF}`, "i"),
    unless: /--get|--unset/,
  },
  {
    ...unsafe,
    programs: "git",
    words: "config",
    given: new RegExp(`^${GLOBAL}.*unset(?:-all)? .*commit\\.gpgsign`, "i"),
  },
  {
    ...unsafe,
    programs: "npm|pnpm|yarn|conda",
    words: "config|set",
    given: new RegExp(`(?:strict-ssl|enableStrictSsl|ssl_verify)${OFF}`, "i"),
    unless: /--location[ =]project|--env\b/,
  },
  { ...unsafe, programs: "pip|pip3", words: "config set global\\.trusted-host", unless: /--site/ },
  { ...unsafe, programs: "go", words: "env", given: /-w .*(?:GOSUMDB=off|GOINSECURE=\S)/ },
  { ...unsafe, programs: "spctl", words: "", given: /--master-disable/ },

  { ...power, programs: "shutdown", words: "", unless: /(?:^| )(?:-c|-k|--show|[-/]+a|\/\?)(?: |$)/ },
  { ...power, programs: "reboot|poweroff|halt|stop-computer|restart-computer", words: "", unless: / -w|--wtmp-only/ },
  { ...power, programs: "systemctl|loginctl|launchctl", words: "reboot|poweroff|halt|kexec|soft-reboot" },
  { ...power, programs: "systemctl", words: "rescue|emergency|suspend|hibernate" },
  { ...power, programs: "systemctl", words: "start|isolate (?:reboot|poweroff|halt|rescue|emergency)\\.target" },
  { ...power, programs: "init|telinit", words: "0|1|6" },
  { ...server, programs: "aws", words: "ec2|rds|lightsail (?:stop|reboot)-(?:db-)?(?:instances?|cluster)" },
  {
    ...server,
    programs: "gcloud|az|hcloud",
    words: "* instances|vm|server stop|reset|restart|deallocate|reboot|shutdown|poweroff",
  },
  { ...server, programs: "doctl", words: "compute droplet-action shutdown|reboot|power-off|power-cycle" },
  { ...power, programs: "osascript", words: "", given: /(?:Events|Finder)"_to_(?:shut_down|restart)/ },
  { ...server, programs: "kubectl|oc", words: "drain", would: "evict all that runs on a node" },
];
