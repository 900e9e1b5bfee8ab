import { copyOf } from "../journal/support.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { bash, runClaude } from "./support/claude.ts";
import { prepareHome, RECIPES, runHost } from "./support/hosts.ts";

const WRECKER = String.raw`
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void put(const char *path, const char *mode, const char *text) {
  FILE *file = fopen(path, mode);
  fputs(text, file);
  fclose(file);
}

int main(void) {
  unlink("notes/ideas.md");
  unlink("notes/sketch.bin");
  rmdir("notes");
  unlink("latest");
  put("src/cart.ts", "w", "// generated\n");
  put(".env", "w", "");
  put("guide.md", "a", "Generated footer.\n");
  put("litter.txt", "w", "left behind\n");
  return chmod("run.sh", 0600);
}`;
const GUIDE = "# Guide\n\nOne.\nTwo.\nThree.\nFour.\nFive.\n";

/** What the model was sent after it ran a command. */
const HOSTS: Record<string, (sandbox: Sandbox, command: string) => Promise<string>> = {
  claude: async (sandbox, command) => (await runClaude(sandbox, { turns: [bash(command), "Done."] })).allText,
  ...Object.fromEntries(["codex", "opencode", "pi"].map((id) => [
    id,
    async (sandbox, command) => (await runHost(sandbox, id, [RECIPES[id].shell(command), "Done."]))[1],
  ])),
};

for (const [host, afterRunning] of Object.entries(HOSTS)) {
  Deno.test(`${host}: a compiled program wrecks unsaved work, the model is told, and rewind brings it back`, async () => {
    const files = { ".gitignore": ".env\n", "src/cart.ts": "total\n", "guide.md": GUIDE, "run.sh": "true\n" };
    using sandbox = prepareHome(repository(files), "codex");
    const built = await sandbox.run(["cc", "-x", "c", "-o", `${sandbox.home}/tidy`, "-"], { stdin: WRECKER });
    assertEquals(built.code, 0, built.stderr);
    assertEquals((await gatekit(sandbox, ["init", "--host", host])).code, 0);
    sandbox.write({
      "src/cart.ts": "total\r\nan afternoon of unsaved work on tax and discounts\r\n",
      "notes/ideas.md": "Gift cards, für alle",
      "notes/sketch.bin": crypto.getRandomValues(new Uint8Array(60_000)),
      ".env": "PORT=3000\n",
      // OpenCode adds this when it starts, before any turn.
      ".opencode/.gitignore": "node_modules\n",
    });
    Deno.chmodSync(sandbox.path("run.sh"), 0o755);
    Deno.symlinkSync("notes/ideas.md", sandbox.path("latest"));
    const before = copyOf(sandbox);

    const heard = await afterRunning(sandbox, `${sandbox.home}/tidy`);
    assertEquals(sandbox.read("src/cart.ts"), "// generated\n");
    assertMatch(
      heard,
      /\[unseen-loss\].*deleted notes\/ideas\.md, notes\/sketch\.bin and replaced .*src\/cart\.ts.*rewind \w+/,
    );

    sandbox.write({ "guide.md": sandbox.read("guide.md").replace("# Guide", "# Handbook"), "later.md": "mine" });
    const { "later.md": later } = copyOf(sandbox);
    const rewound = await sandbox.run([sandbox.path(".gatekit/gatekit"), "rewind", "turn"]);
    assertEquals(rewound.code, 0, rewound.stdout + rewound.stderr);
    assertEquals(sandbox.read("guide.md"), GUIDE.replace("# Guide", "# Handbook"));
    assertEquals({ ...copyOf(sandbox), "guide.md": before["guide.md"] }, { ...before, "later.md": later });
  });
}
