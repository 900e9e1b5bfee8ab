// Runs windows/on_windows_test.ts with the Windows builds of Deno and PowerShell, which .ci/wine installs.
import { lstat } from "../../lib/base/files.ts";
import { shellWords } from "../../lib/base/quote.ts";
import { assert, assertMatch } from "../support/assert.ts";
import { CHECKOUT, folder, TEST_CACHE } from "../support/sandbox.ts";
import { makeFixture } from "./windows/fixture.ts";

const WINE = `${TEST_CACHE}/tools/wine`;

Deno.test("gatekit works with Deno for Windows, under Wine", { ignore: Deno.build.arch !== "x86_64" }, async () => {
  assert(lstat(`${WINE}/root/usr/bin/wine`), "Wine is missing. .ci/run installs it.");
  using sandbox = folder();
  makeFixture(`${sandbox.root}/Zoë`);
  Deno.mkdirSync(`${WINE}/prefix/drive_c`, { recursive: true });
  const drive = "/mnt/drive_c";
  const mounts = [
    ["--ro-bind", `${WINE}/root`, "/"],
    ["--bind", `${WINE}/prefix`, "/mnt"],
    ["--bind", sandbox.root, `${drive}/test`],
    ["--ro-bind", CHECKOUT, `${drive}/gatekit`],
    ["--ro-bind", `${sandbox.env.DENO_DIR}/npm`, `${drive}/test/cache/npm`],
    ["--ro-bind", `${WINE}/node_modules/@deno/win32-x64`, `${drive}/deno`],
    ["--ro-bind", `${WINE}/pwsh/powershell`, `${drive}/pwsh`],
    ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--chdir", `${drive}/gatekit`],
  ];
  const env = {
    PATH: "/usr/bin",
    HOME: "/tmp",
    XDG_RUNTIME_DIR: "/tmp",
    WINEPREFIX: "/mnt",
    WINEDEBUG: "-all",
    WINEPATH: "C:\\deno;C:\\pwsh",
    DENO_DIR: "C:\\test\\cache",
    FIXTURE_HOME: "C:\\test\\Zoë",
    NO_COLOR: "1",
  };
  const test = ["wine", "C:\\deno\\deno.exe", "test", "-A", "--no-check", "tests/e2e/windows/on_windows_test.ts"];
  await sandbox.run([
    ...["bwrap", ...mounts.flat(), "--unshare-net", "--unshare-pid", "--die-with-parent"],
    ...["env", "-u", "GATEKIT_DATA_HOME", ...Object.entries(env).map((pair) => pair.join("="))],
    // PowerShell does nothing under Wine without a console, and so without a terminal.
    ...["timeout", "900", "script", "-qec", `${shellWords(test)} 2>&1 | cat >${drive}/test/log`, "/dev/null"],
  ]);
  const log = sandbox.read("log");
  assertMatch(log, /^ok \| 1 passed \(6 steps\)/m, log);
});
