const POLICY = {
  checks: {
    quick: { run: "echo fine" },
    slow: { run: 'deno eval "setTimeout(() => {}, 600000)"', timeout: "5s" },
  },
};

/** Makes a home folder with a repository in it, whose `notes.md` is unsaved. Gives the repository's path. */
export function makeFixture(home: string) {
  const root = `${home}/My Shop`;
  Deno.mkdirSync(`${root}/src`, { recursive: true });
  Deno.writeTextFileSync(`${root}/src/cart.ts`, "export const total = 1;\r\n");
  Deno.writeTextFileSync(`${root}/gatekit.jsonc`, JSON.stringify(POLICY));
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const steps = [["init", "-q"], ["config", "core.fileMode", "false"], ["config", "core.ignoreCase", "true"]];
  for (const args of [...steps, ["add", "-A"], [...identity, "commit", "-qm", "Start"]]) {
    const { success, stderr } = new Deno.Command("git", { args, cwd: root }).outputSync();
    if (!success) throw new Error(new TextDecoder().decode(stderr));
  }
  Deno.writeTextFileSync(`${root}/notes.md`, "Keep this.\r\n");
  return root;
}
