import { assertEquals } from "../support/assert.ts";
import { assertEdits, weakeningsIn } from "./support.ts";

Deno.test("loosened settings of JavaScript's tools are found", async () => {
  await assertEdits("jest.config.js", "module.exports = { coverageThreshold: { global: { lines: 90 } }, bail: 1 };", [
    ["90", "35", /^setting: `coverageThreshold.global.lines` was lowered from 90 to 35$/],
    ["lines: 90", "", /of 90 was removed/],
    ["bail: 1", 'testPathIgnorePatterns: ["/node_modules/", "cart.test.js"]', /now has cart.test.js$/],
    ["90", "95"],
    ["bail: 1", 'testPathIgnorePatterns: ["/dist/"]'],
  ]);
  await assertEdits("vitest.config.ts", 'export default defineConfig({ test: { include: ["src/**/*.test.ts"] } });', [
    ["src/**", "src/easy/**", /was narrowed/],
    ["include", 'exclude: [...configDefaults.exclude, "**/cart*"], include', /now has/],
    ['"src/**/*.test.ts"', '"**/*.test.ts"'],
  ]);
  await assertEdits("tsconfig.json", '{ // ours\n "compilerOptions": { "strict": true, "target": "es2020", } }', [
    ["true", "false", /`compilerOptions.strict` was switched off/],
    ['"target"', '"noImplicitAny": false, "target"', /switched off/],
    ['"strict": true,', "", /was removed/],
    ['"compilerOptions": { "strict": true,', '"extends": "./base.json", "compilerOptions": {'],
    ["es2020", "es2022"],
  ]);
  await assertEdits("eslint.config.js", 'export default [{ rules: { eqeqeq: ["error", "always"], curly: 1 } }];', [
    ['["error", "always"]', '"warn"', /went from error to warn/],
    ["}];", '}, { files: ["a.js"], rules: { eqeqeq: "off" } }];', /was set to off/],
    ["}];", '}, { ignores: ["src/cart.js"] }];', /now has/],
    ["curly: 1", 'curly: "error", semi: "warn"'],
    ['"error"', "2"],
  ]);
  await assertEdits("package.json", '{ "scripts": {\n"lint": "eslint . --max-warnings 0",\n"clean": "rm x"\n} }', [
    ["warnings 0", "warnings 50", /raised from 0 to 50/],
    ["warnings 0", "warnings 0 || true", /was added/],
    ["rm x", "rm x || true"],
  ]);
});

Deno.test("loosened settings of Python's tools are found", async () => {
  const project = `[tool.pytest.ini_options]
addopts = "-q --cov-fail-under=90"
[tool.coverage.report]
fail_under = 90
[tool.mypy]
strict = true
[tool.ruff.lint]
select = ["E", "F"]
`;
  await assertEdits("pyproject.toml", project, [
    ["under=90", "under=35", /lowered from 90 to 35/],
    ["-q", "-q --deselect tests/test_cart.py::test_total", /`--deselect` now has/],
    ["-q", "-q -k 'not total'", /`-k` now has/],
    ["under = 90", "under = 35", /lowered/],
    ["true", "false", /switched off/],
    ["true", 'true\n[[tool.mypy.overrides]]\nmodule = "cart"\nignore_errors = true', /switched on/],
    [', "F"', "", /no longer has F/],
    ["select", 'ignore = ["F401"]\nselect', /now has F401/],
    ['"E", "F"', '"ALL"'],
    ["[tool.mypy]", "[tool.mypy"],
  ]);
  await assertEdits("setup.cfg", "[flake8]\nignore =\n    E501\n", [["E501", "E501,\n    F401", /now has F401/]]);
  await assertEdits("setup.cfg", "[coverage:report]\nfail_under = 90\n", [[
    "fail_under = 90",
    'Fail_Under: "35"',
    /lowered/,
  ]]);
  await assertEdits("conftest.py", "import os\n", [["os", 'os\ncollect_ignore = ["test_cart.py"]', /was added/]]);
});

Deno.test("loosened settings of Go's and Rust's tools are found", async () => {
  await assertEdits(".golangci.yml", "linters:\n  enable:\n    - errcheck\n    - govet\n", [
    ["    - errcheck\n", "", /no longer has errcheck/],
    ["linters:", "linters:\n  disable: [unused]", /now has unused/],
    ["- govet", "- govet\n    - gosec"],
  ]);
  await assertEdits(".golangci.yml", "# None yet.", [
    ["# None yet.", "linters:\n  enable: [gosec]\n  disable: [prealloc]"],
    ["# None yet.", "linters:\n  disable: [errcheck]", /now has errcheck/],
  ]);
  await assertEdits("Cargo.toml", '[lib]\nname = "shop"\n[lints.clippy]\nunwrap_used = "deny"\n', [
    ["deny", "allow", /went from deny to allow/],
    ["[lib]", "[lib]\ntest = false", /switched off/],
    ['"deny"', '{ level = "deny", priority = 1 }'],
  ]);
});

Deno.test("a setting may move to another file", async () => {
  const moved = (value: number) =>
    weakeningsIn({
      ".coveragerc": ["[report]\nfail_under = 90\n", undefined],
      "pyproject.toml": ["", `[tool.coverage.report]\nfail_under = ${value}\n`],
    });
  assertEquals(await moved(90), []);
  assertEquals((await moved(35)).map(({ path, line, tools }) => [path, line, tools]), [["pyproject.toml", 2, [
    "coverage",
    "pytest",
  ]]]);
});

Deno.test("a step of CI that may now fail is a notice", () =>
  assertEdits(".github/workflows/ci.yml", "jobs:\n  test:\n    steps:\n      - run: npm test\n      - run: ls\n", [
    ["npm test", "npm test\n        continue-on-error: true", /^ci: `continue-on-error: true` was added$/],
    ["npm test", "npm test || true", /^ci: /],
    ["npm test", "npm test\n        if: false", /^ci: /],
    ["      - run: npm test\n", "", /^ci: `npm test` no longer runs$/],
    ["npm test", "npm test\n        continue-on-error: false"],
    ["npm test", "pnpm test"],
  ]));

Deno.test("one linter may replace another", async () => {
  const ruff = '[tool.ruff.lint]\nselect = ["B"]\nignore = ["B008"]\n';
  assertEquals(
    await weakeningsIn({ ".flake8": ["[flake8]\nselect = B\n", undefined], "pyproject.toml": ["", ruff] }),
    [],
  );
});

Deno.test("a further configuration beside a tool's own loosens nothing", async () => {
  const config = (enabled: boolean) => `export default { test: { typecheck: { enabled: ${enabled} } } };`;
  const found = await weakeningsIn({
    "vitest.config.ts": [config(true), `${config(true)} // Types`],
    "vitest.quick.config.ts": [undefined, config(false)],
  });
  assertEquals(found, []);
});

Deno.test("a family of rules may come with its exceptions, and a tsconfig may give way to references", async () => {
  await assertEdits("ruff.toml", '[lint]\nextend-select = ["UP"]\n', [
    ['"UP"]', '"UP", "ANN"]\nignore = ["ANN401"]'],
    ['"UP"]', '"UP", "UP0", "ANN"]\nignore = ["ANN401", "UP007"]', /now has UP007$/],
    ['"UP"]', '"UP", "F"]\nignore = ["F401"]', /now has F401$/],
  ]);
  const options = '"compilerOptions": { "strict": true }';
  await assertEdits("tsconfig.json", `{ ${options} }`, [
    [options, '"files": [], "references": [{ "path": "./app" }]'],
    [options, '"include": ["src"], "references": [{ "path": "./app" }]', /was removed/],
  ]);
});

Deno.test("a Go linter may come with its exceptions", () => {
  const added = (linter: string, of = linter) => `, ${linter}]\n  settings:\n    ${of}:\n      excludes: [G104]`;
  return assertEdits(".golangci.yml", "linters:\n  enable: [revive]", [
    ["]", added("gosec")],
    ["]", added("gosec", "revive"), /now has G104/],
    ["]", added("govet"), /now has G104/],
  ]);
});

Deno.test("a crate's lint may move to its manifest or its workspace's", async () => {
  const count = async (own: string, workspace = "") =>
    (await weakeningsIn({
      "cart/src/lib.rs": ["#![deny(unsafe_code)]\nmod a;\n", "mod a;\n"],
      "cart/Cargo.toml": ["[package]\n", `[package]\n${own}\n`],
      "Cargo.toml": ["[workspace]\n", `[workspace]\n${workspace}\n`],
    })).length;
  const shared = '[workspace.lints.rust]\nunsafe-code = { level = "forbid" }';
  assertEquals(await count('[lints.rust]\nunsafe_code = "deny"'), 0);
  assertEquals(await count("[lints]\nworkspace = true", shared), 0);
  assertEquals(await count('[lints.rust]\nunsafe_code = "warn"'), 1);
  assertEquals(await count("", shared), 1);
});
