import { lstat } from "../../lib/base/files.ts";
import { gitHooksState, installGitHooks, removeGitHooks } from "../../lib/cli/wiring/git_hooks.ts";
import { writeLauncher } from "../../lib/cli/wiring/launcher_script.ts";
import { project, verify } from "../contract/support.ts";
import { projectOf } from "../support/agent.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

function executable(shop: Sandbox, path: string, text: string) {
  Deno.chmodSync(shop.write({ [path]: text }).path(path), 0o755);
}

Deno.test("git's own hooks judge the real index and the real pushed commits", async () => {
  using shop = await project();
  shop.git("init", "-q", "--bare", `${shop.home}/origin.git`);
  writeLauncher(projectOf(shop));
  installGitHooks(projectOf(shop));
  const git = (...args: string[]) => shop.run(["git", ...args]);
  shop.write({ "src/cart.txt": "good and new\n" });
  assertMatch((await git("commit", "-am", "x")).stderr, /\[commit-evidence\].*verify --for commit/);
  await verify(shop);
  assertMatch((await git("push", "origin", "main")).stderr, /\[push-evidence\].*--rev HEAD/);
  assertEquals([(await git("commit", "-am", "x")).code, (await git("push", "origin", "main")).code], [0, 0]);
});

Deno.test("installGitHooks() sits beside other hooks, passes stdin on, and is taken out without a trace", async () => {
  const setups = [
    { file: ".git/hooks/pre-push", text: "#!/bin/sh\nset -eu\ncat > ../seen; exit 0\n" },
    { file: ".git/hooks/pre-push", text: '#!/usr/bin/env -S awk -f\nBEGIN { ARGC = 1 }\n{ print > "../seen" }\n' },
    { file: ".githooks/pre-push", text: "#!/usr/bin/env bash\nexec cat > ../seen # é\n", hooksPath: ".githooks" },
    { file: ".husky/pre-push", text: "cat > ../seen\n", hooksPath: ".husky/_" },
  ];
  for (const { file, text, hooksPath } of setups) {
    using shop = repository({ "gatekit.jsonc": "{}" });
    shop.git("init", "-q", "--bare", "../origin.git");
    executable(shop, file, text);
    if (hooksPath) shop.git("config", "core.hooksPath", hooksPath);
    for (const hook of hooksPath === ".husky/_" ? ["pre-push", "pre-commit"] : []) {
      executable(shop, `.husky/_/${hook}`, `#!/bin/sh\nsh -e .husky/${hook} "$@"\n`);
    }
    const push = () => shop.run(["git", "push", "../origin.git", "main"]);
    installGitHooks(projectOf(shop));
    assertMatch(installGitHooks(projectOf(shop)).join(), /already.*already/);
    assert(gitHooksState(projectOf(shop)).ok && !shop.read(file).includes(shop.home), file);

    executable(shop, ".gatekit/gatekit", "#!/bin/sh\nexit 1\n");
    assertEquals((await push()).code, 1, file);
    Deno.removeSync(shop.path(".gatekit"), { recursive: true });
    const asTeammate = await push();
    assertMatch(asTeammate.stderr, /was not checked/);
    assertEquals(asTeammate.code, 0, asTeammate.stderr);
    assertMatch(shop.read("../seen"), /^refs\/heads\/main \w{40} refs\/heads\/main 0{40}\n$/);

    Deno.removeSync(shop.path(file.replace("push", "commit")));
    assertEquals(gitHooksState(projectOf(shop)).ok, false);
    installGitHooks(projectOf(shop));
    removeGitHooks(projectOf(shop));
    assertEquals([shop.read(file), lstat(shop.path(file.replace("push", "commit")))], [text, undefined]);
  }
});
