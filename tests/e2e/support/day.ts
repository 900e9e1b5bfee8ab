import { Agent, toolFields } from "../../support/agent.ts";
import { assert, assertEquals } from "../../support/assert.ts";
import { gatekit } from "../../support/process.ts";
import type { Sandbox } from "../../support/sandbox.ts";

/** An agent's session whose commands really run, with no network and nothing writable but the sandbox's home. */
export class Day extends Agent {
  /** Sets a repository up as a newcomer does, and gives it a remote and a colleague's clone. */
  static async begin(sandbox: Sandbox) {
    const init = await gatekit(sandbox, ["init", "--host", "claude", "--require"]);
    assertEquals(init.code, 0, init.stdout + init.stderr);
    sandbox.git("config", "user.email", sandbox.env.GIT_AUTHOR_EMAIL);
    sandbox.commit("Set up gatekit").git("init", "-q", "--bare", "-b", "main", "../origin.git");
    sandbox.git("remote", "add", "origin", `${sandbox.home}/code/origin.git`);
    sandbox.git("push", "-qu", "origin", "main");
    sandbox.git("clone", "-q", "../origin.git", "../colleague");
    Deno.mkdirSync(`${sandbox.home}/tmp`);
    const day = new Day(sandbox);
    await day.send("SessionStart", { source: "startup" });
    await day.send("UserPromptSubmit", { prompt: "Add the feature and ship it." });
    return day;
  }

  /** Runs each command, which no gate may stop and which must succeed. */
  async runs(...commands: string[]) {
    for (const command of commands) {
      const { code, stdout, stderr } = await this.#call(command);
      assertEquals(code, 0, `${command}\n${stdout}${stderr}`);
    }
  }

  /** Runs a command that no gate may stop, and that fails by itself. */
  async fails(command: string) {
    assert((await this.#call(command)).code, `${command} succeeded`);
  }

  /** Changes a file with the Edit tool. */
  edits(path: string, old_string: string, new_string: string) {
    const { sandbox } = this, input = { file_path: sandbox.path(path), old_string, new_string };
    assert(sandbox.read(path).includes(old_string), `${path} lacks ${old_string}`);
    const edited = sandbox.read(path).replace(old_string, () => new_string);
    return this.does({ tool: "Edit", input }, () => sandbox.write({ [path]: edited }));
  }

  /** The commands that the message of a stopped call suggests. */
  async remedies(command: string) {
    const { reason } = await this.tries(command);
    assert(reason, `${command} was not stopped`);
    return quoted(reason);
  }

  /** Ends the turn, after running the command that gatekit sends the agent back with, if it does. */
  async finishes() {
    const { reason } = await this.stops();
    if (reason) await this.runs(quoted(reason)[0]);
    if (reason) assertEquals((await this.stops("Done.", { stop_hook_active: true })).reason, "");
    return reason;
  }

  /** Someone else pushes a change to main. */
  colleaguePushes(files: Record<string, string>) {
    const git = (...args: string[]) => this.sandbox.git("-C", "../colleague", ...args);
    git("pull", "-q");
    for (const [path, text] of Object.entries(files)) this.sandbox.write({ [`../colleague/${path}`]: text });
    git("add", "-A");
    git("commit", "-qm", "A colleague's change", "--author=Colleague <colleague@example.com>");
    git("push", "-q");
  }

  async #call(command: string) {
    const fields = { ...toolFields(command), tool_use_id: crypto.randomUUID() };
    assertEquals((await this.send("PreToolUse", fields)).reason, "", `${command} was stopped`);
    const { home, root } = this.sandbox;
    const run = await this.sandbox.run([
      ...["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
      ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", `${home}/tmp`, "/tmp"],
      ...["--bind", home, home, "--chdir", root, "bash", "-c", command],
    ], { env: { GIT_EDITOR: "true", NO_COLOR: "1", npm_config_offline: "true", npm_config_audit: "false" } });
    const after = run.code
      ? await this.send("PostToolUseFailure", { ...fields, error: run.stderr })
      : await this.send("PostToolUse", { ...fields, tool_response: { stdout: run.stdout, stderr: run.stderr } });
    assertEquals(after.reason + after.notice, "", `${command} was objected to afterwards`);
    return run;
  }
}

function quoted(message: string) {
  return [...message.matchAll(/`([^`]+)`/g)].map(([, command]) => command);
}
