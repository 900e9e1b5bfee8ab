// The npm package, on machines that have Node and git and no Deno.
import { lstat } from "../../lib/base/files.ts";
import { VERSION } from "../../lib/base/version.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer, installedReply } from "../support/installed.ts";
import { CHECKOUT, folder, type Sandbox } from "../support/sandbox.ts";
import { assertGuarded, newcomer, succeeds } from "./support/newcomer.ts";
import { offline } from "./support/tools.ts";

/** Leaves Node, npm and git on the PATH, with the shell and `mkdir` that every system has. */
function withOnlyNode(sandbox: Sandbox) {
  Deno.mkdirSync(`${sandbox.home}/bin`);
  for (const name of ["node", "npm", "npx", "git", "sh", "mkdir"]) {
    const path = sandbox.env.PATH.split(":").map((dir) => `${dir}/${name}`).find(lstat)!;
    Deno.symlinkSync(path, `${sandbox.home}/bin/${name}`);
  }
  sandbox.env.PATH = `${sandbox.home}/bin`;
  return sandbox;
}

/** Serves the tarball on loopback as npm's registry would, or nothing while `isUp` is false. */
function serveTarball(tarball: string, manifest: object) {
  const state = { isUp: false, requests: 0 };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    state.requests++;
    if (!state.isUp) return new Response("", { status: 404 });
    if (url.endsWith(".tgz")) return new Response(Deno.readFileSync(tarball));
    const versions = { [VERSION]: { ...manifest, dist: { tarball: new URL("/gatekit.tgz", url) } } };
    return Response.json({ name: "@gatekit/gatekit", "dist-tags": { latest: VERSION }, versions });
  });
  return { state, url: `http://127.0.0.1:${server.addr.port}/`, [Symbol.asyncDispose]: () => server.shutdown() };
}

Deno.test("the npm package", async (t) => {
  using out = folder();
  const packing = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", ".ci/npm/pack.ts", out.root],
    cwd: CHECKOUT,
  });
  const { code, stdout, stderr } = await packing.output();
  assertEquals(code, 0, new TextDecoder().decode(stderr));
  const tarball = new TextDecoder().decode(stdout).trim();
  using sandbox = withOnlyNode(newcomer());

  await t.step("protects a repository with one command, and still does without npm's cache or a network", async () => {
    const init = await succeeds(sandbox, ["npx", "--yes", `file:${tarball}`, "init"]);
    assertMatch(init, /self-protection stopped it/);
    await assertGuarded(sandbox);
    const [{ name }] = Deno.readDirSync(`${sandbox.home}/.npm/_npx`);
    const direct = `node ~/.npm/_npx/${name}/node_modules/@gatekit/gatekit/bin.cjs uninstall`;
    assertMatch((await installedAnswer(sandbox, "claude", direct)).refusal ?? "", /^\[self-protection\]/);
    for (const cache of [".npm", "empty-cache"]) Deno.removeSync(`${sandbox.home}/${cache}`, { recursive: true });
    const run = sandbox.run.bind(sandbox), { PATH } = sandbox.env;
    sandbox.run = (words, options) =>
      run(offline(["env", `PATH=${PATH}`, ...words]), { ...options, env: { ...options?.env, PATH: out.env.PATH } });
    await assertGuarded(sandbox);
    for (
      const call of ["npx @gatekit/gatekit approve", `npx -y @gatekit/gatekit@${VERSION} uninstall`, "rm -r ~/.local"]
    ) {
      assertMatch((await installedAnswer(sandbox, "claude", call)).refusal ?? "", /^\[self-protection\]/, call);
    }
  });

  await t.step("lets committed wiring guard a fresh machine, which is told while npm has no such package", async () => {
    await succeeds(sandbox, [sandbox.path(".gatekit/gatekit"), "init", "--shared"]);
    const file = ".claude/settings.json";
    assert(!sandbox.read(file).includes(sandbox.home));
    const manifest = JSON.parse(await succeeds(out, ["tar", "-xzOf", tarball, "package/package.json"]));
    await using registry = serveTarball(tarball, manifest);
    using cloud = withOnlyNode(newcomer());
    cloud.write({ [file]: sandbox.read(file), [`${cloud.home}/.npmrc`]: `@gatekit:registry=${registry.url}\n` });

    const told = await installedReply(cloud, file, "SessionStart"), { requests } = registry.state;
    assertMatch(
      JSON.parse(told.stdout).systemMessage,
      /not guarding this session: its npm package could not be fetched/,
    );
    const call = await installedAnswer(cloud, "claude", "ls", { file: "shared" });
    assertEquals([call.code, call.stdout, registry.state.requests], [0, "", requests]);

    registry.state.isUp = true;
    const started = await installedReply(cloud, file, "SessionStart");
    assert(started.code === 0 && !started.stdout.includes("not guarding"), started.stdout + started.stderr);
    await assertGuarded(cloud, "shared");

    // A container that is built again keeps the project, and loses its home folder's copy.
    Deno.removeSync(`${cloud.home}/.local`, { recursive: true });
    await installedReply(cloud, file, "SessionStart");
    await assertGuarded(cloud, "shared");
    assertEquals(cloud.git("status", "--porcelain", "-uall"), ` M cart.ts\n?? ${file}`);
  });
});
