import { type Case, EXTRA_FILES, listed } from "../shell/script_cases.ts";
import { assertEquals } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";

/** Each file's identity and content, by its path from `root`. */
function snapshot(root: string, folder = "", files = new Map<string, string>()) {
  for (const { name, isDirectory } of Deno.readDirSync(`${root}/${folder}`)) {
    const path = `${root}/${folder}${name}`;
    if (!isDirectory) {
      files.set(folder + name, `${Deno.statSync(path).mtime?.getTime()} ${Deno.readTextFileSync(path)}`);
    } else if (name !== ".git") snapshot(root, `${folder}${name}/`, files);
  }
  return files;
}

/** Runs each case with `shell` in bwrap, on a copy of the project, and checks that it changes just what it lists. */
export async function checkForReal(test: Deno.TestContext, cases: Case[], shell: string[]) {
  using project = (await shop()).write(EXTRA_FILES);
  const copy = `${project.home}/copy`;
  for (const [command, changes] of cases) {
    await test.step(command, async () => {
      await project.run(["cp", "-a", project.root, copy]);
      const before = snapshot(copy);
      const { stderr } = await project.run([
        ...["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--ro-bind", "/", "/", "--dev", "/dev"],
        ...["--proc", "/proc", "--tmpfs", "/tmp", "--bind", copy, copy, "--chdir", copy, ...shell, command],
      ], { env: { HOME: "/tmp", DENO_DIR: "/tmp/deno", npm_config_update_notifier: "false" } });
      const after = snapshot(copy);
      Deno.removeSync(copy, { recursive: true });
      const real = [
        ...[...after.keys()].filter((file) => before.get(file) !== after.get(file)).map((file) => `+${file}`),
        ...[...before.keys()].filter((file) => !after.has(file)).map((file) => `-${file}`),
      ];
      const covers = (change: string, found: string) => `${found}/`.startsWith(`${change}/`);
      const missed = real.filter((found) => !listed(changes).some((change) => covers(change, found)));
      const extra = listed(changes).filter((change) => !real.some((found) => covers(change, found)));
      assertEquals({ missed, extra }, { missed: [], extra: [] }, `${JSON.stringify({ missed, extra })}\n${stderr}`);
    });
  }
}
