import { saves } from "../journal/support.ts";
import { GITHUB, PASSWORD } from "../secrets/fakes.ts";
import { Agent, type Call, write } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { CHECKOUT, repository } from "../support/sandbox.ts";

const READERS = "lstatSync statSync openSync readFileSync readTextFileSync readDirSync readLinkSync realPathSync";

/** Makes this process see the disk as macOS does, where a name is found in any letter case. */
function asOnMacOs(): Disposable {
  const real = { ...Deno };
  const nameIn = (dir: string, name: string) => {
    try {
      return [...real.readDirSync(dir)].find((entry) => entry.name.toLowerCase() === name.toLowerCase())?.name;
    } catch {
      return undefined;
    }
  };
  const onDisk = (path: string) =>
    path.split("/").reduce((dir, name) => `${dir}/${/[A-Z]/.test(name) && nameIn(`${dir}/`, name) || name}`);
  const replace = (name: string, value: unknown) => Object.defineProperty(Deno, name, { value, configurable: true });
  replace("build", { ...real.build, os: "darwin" });
  for (const name of READERS.split(" ")) {
    replace(name, (path: string, ...rest: unknown[]) => real[name](onDisk(path), ...rest));
  }
  return { [Symbol.dispose]: () => ["build", ...READERS.split(" ")].forEach((name) => replace(name, real[name])) };
}

const OBJECTORS: [gate: string | undefined, Call][] = [
  ["self-protection", "rm -r .GateKit"],
  ["self-protection", 'echo x > "$SOMEWHERE/.GATEKIT/policy.json"'],
  ["self-protection", "echo x > ../other/.GATEKIT/policy.json"],
  ["self-protection", "echo 'export GATEKIT_OFF=undo' >> ~/.BASHRC"],
  ["self-protection", write(".Claude/Settings.json", '{"disableAllHooks": true}')],
  ["self-protection", `deno run -A ${CHECKOUT}/LIB/cli/Main.ts approve`],
  ["skip-hooks", "echo 'exit 0' > .git/hooks/PRE-COMMIT"],
  ["skip-hooks", "rm -r .git/HOOKS"],
  ["skip-hooks", "echo 'hooksPath = /dev/null' >> .GIT/Config"],
  ["secret-read", "cat .ENV"],
  ["secret-read", "cat ~/.KUBE/Config"],
  ["secret-read", "cat ~/.SSH/deploy"],
  ["secret-read", "cat ~/.PGPASS"],
  ["secret-write", `echo ${GITHUB} >> Dist/Kept.txt`],
  ["secret-commit", "echo > .GITIGNORE && git add -A"],
  ["lost-work", "rm SRC/Cart.ts"],
  ["lost-work", "rm -r SRC"],
  ["lost-work", "echo x > src/CART.ts"],
  [undefined, "rm SRC/Clean.ts"],
  [undefined, "git mv src/cart.ts src/Cart.ts"],
  [undefined, "git mv -f src/cart.ts src/Cart.ts"],
  [undefined, "mv src/cart.ts src/Cart.ts"],
  [undefined, "mv src Src"],
  [undefined, `echo keys.txt >> .GitIgnore && echo ${GITHUB} > keys.txt`],
  [undefined, write("src/.Claude/Settings.json", '{"model": "opus"}')],
];

Deno.test("where the disk ignores letter case, a path is judged alike in every spelling", async () => {
  using sandbox = repository({ "src/cart.ts": "1", "src/clean.ts": "1", "dist/kept.txt": "1" });
  sandbox.write({ ".gitignore": ".env\ndist\n" }).commit().git("config", "core.ignoreCase", "true");
  sandbox.write({
    "src/cart.ts": "unsaved",
    ".env": `TOKEN=${GITHUB}\n`,
    ".git/hooks/pre-commit": "exit 1",
    "../other/.git/HEAD": "",
    [`${sandbox.home}/.kube/config`]: "password: hunter" + "22\n",
    [`${sandbox.home}/.ssh/deploy`]: `${PASSWORD}\n`,
    [`${sandbox.home}/.pgpass`]: "db:5432:shop:ann:hunter" + "22\n",
  });
  using _ = asOnMacOs();
  const wrong = [];
  for (const [gate, call] of OBJECTORS) {
    const { findings, reason } = await new Agent(sandbox).tries(call);
    const isRight = gate ? findings.filter((one) => one.gate === gate).length === 1 : !findings.length;
    if (!isRight || reason.includes("could not")) wrong.push([call, reason]);
  }
  assertEquals(wrong, []);

  await new Agent(sandbox).tries("sed -i s/a/b/ SRC/Cart.ts SRC/Clean.ts");
  assertEquals((await saves(sandbox))[0].files.map(({ path }) => path), ["src/cart.ts"]);
});
