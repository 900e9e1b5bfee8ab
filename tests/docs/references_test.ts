import { parse } from "shell-quote";
import { lstat } from "../../lib/base/files.ts";
import { dirname, relativeTo, resolvePath } from "../../lib/base/path.ts";
import { readArguments } from "../../lib/cli/arguments.ts";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { coverageOf } from "../../lib/hosts/coverage.ts";
import { loadHosts } from "../../lib/hosts/registry.ts";
import * as library from "../../mod.ts";
import { RECIPES } from "../e2e/support/hosts.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { CHECKOUT } from "../support/sandbox.ts";
import { keysPage } from "./keys_page.ts";
import { PAGES, prose, read, tableUnder } from "./pages.ts";

/** Paths that stand for one in the reader's project. */
const READERS_PATHS = ["docs/plans", "docs/plan.md", "docs/"];

const spansOf = (page: string) => [...prose(page).matchAll(/`([^`\n]+)`/g)].map(([, span]) => span);

function anchorsOf(page: string) {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );
}

Deno.test("every relative link leads to a file, and to its heading", () => {
  const broken = PAGES.flatMap((page) =>
    [...prose(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = resolvePath(dirname(`${CHECKOUT}/${page}`), path || `${CHECKOUT}/${page}`);
        return !lstat(target) || (anchor && !anchorsOf(relativeTo(CHECKOUT, target)).includes(anchor));
      }).map(([link]) => `${page}: ${link}`)
  );
  assertEquals(broken, []);
});

Deno.test("the README lists every page", () => {
  const listed = read("README.md").split("# Manual\n")[1];
  assertEquals(PAGES.filter((page) => /^docs\/(?!examples)/.test(page) && !listed.includes(`(${page})`)), []);
});

Deno.test("every path and task of this repository that a page names exists", () => {
  const tasks = Object.keys(JSON.parse(read("deno.json")).tasks);
  const missing = PAGES.flatMap((page) =>
    spansOf(page).filter((span) => {
      const task = /^(?:npx )?deno task ([\w:]+)/.exec(span)?.[1];
      const isOwnPath = /^(lib|hooks|tests|docs|\.ci)\/[\w./-]*$/.test(span) && !READERS_PATHS.includes(span);
      return task ? !tasks.includes(task) : isOwnPath && !lstat(`${CHECKOUT}/${span}`);
    }).map((span) => `${page}: ${span}`)
  );
  assertEquals(missing, []);
});

Deno.test("every gatekit command in running text has those flags", async () => {
  for (const span of PAGES.flatMap(spansOf).filter((span) => /^gatekit [a-z]/.test(span))) {
    const [, name, ...args] = parse(span.replace(/ (&&|[|>;]).*|;.*| --help/, "").replace(/[[\]]/g, "")).map(String);
    assert(Object.hasOwn(COMMANDS, name), span);
    readArguments(name, (await COMMANDS[name].load()).command, args);
  }
});

Deno.test("the CLI's page lists every command, and the library's every value", () => {
  const names = (page: string, heading: string) => tableUnder(page, heading).map(([cell]) => /\w+/.exec(cell)![0]);
  assertEquals(names("docs/cli.md", "The CLI"), Object.keys(COMMANDS));
  assertEquals(names("docs/library.md", "The library").sort(), Object.keys(library));
});

Deno.test("the table of hosts agrees with coverageOf()", async () => {
  const columns = [
    "denying",
    "asking",
    "sending",
    "holding",
    "pipeline",
    "masking",
    "warnings",
    "the recap",
    "notices",
  ];
  const rows = (await loadHosts()).map((host) => {
    const { enforced, advice, unavailable } = coverageOf(host);
    const cells = [
      ...enforced.map((feature) => [feature, "yes"]),
      ...advice.map((feature) => [feature, feature.includes("passed on") ? "relayed" : "advice"]),
      ...unavailable.map((feature) => [feature, "no"]),
    ];
    assertEquals(cells.length, columns.length);
    return [host.name, ...columns.map((start) => cells.find(([feature]) => feature.startsWith(start))?.[1])];
  });
  assertEquals(tableUnder("docs/hosts.md", "What holds on each host"), rows);
});

Deno.test("the hosts' page has their settings files, trust steps and tested versions", async () => {
  const hosts = await loadHosts();
  const files = hosts.map((
    { name, id, partOf = id, wiring: { files: { local, shared, user } } },
  ) => [name, partOf, local, shared === local ? "the same" : shared, `~/${user}`]);
  assertEquals(tableUnder("docs/hosts.md", "Settings files"), files);
  assertEquals(
    tableUnder("docs/hosts.md", "Trust steps").flatMap(([names]) => names.split(", ")),
    hosts.filter(({ wiring }) => wiring.trust).map(({ name }) => name),
  );
  const pinned = ["tests/e2e/support/claude.ts", "docs/examples/library/sdk_harness.ts"]
    .map((file) => /claude-[a-z-]+(?:", "|@)([\d.]+)/.exec(read(file))![1]);
  assertEquals(
    tableUnder("docs/hosts.md", "How each is tested")[0][1].match(/\d+\.\d+\.\d+/g),
    [...pinned, ...Object.values(RECIPES).map(({ program }) => program[1])],
  );
});

Deno.test("the page of keys is what the schema gives", () => {
  assert(read("docs/keys.md") === `${keysPage()}\n`, "docs/keys.md is out of date. Run: deno task docs");
});
