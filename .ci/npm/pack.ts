// Makes the npm package: what `deno pack` gives, with a `gatekit` command and the Deno that runs it.
// Usage: deno task pack:npm [FOLDER]. It prints the tarball's path.
import { resolve } from "node:path";

const root = resolve(import.meta.dirname!, "../..");

function run(program: string, args: string[], cwd: string): string {
  const { success, stdout, stderr } = new Deno.Command(program, { args, cwd }).outputSync();
  if (!success) throw new Error(`${program} ${args[0]} failed: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout).trim();
}

const destination = resolve(Deno.args[0] ?? "."), work = Deno.makeTempDirSync(), folder = `${work}/package`;
try {
  run(Deno.execPath(), ["pack", "--allow-dirty", "--no-source-maps", "--output", `${work}/plain.tgz`], root);
  run("tar", ["-xzf", "plain.tgz"], work);
  const manifest = JSON.parse(Deno.readTextFileSync(`${folder}/package.json`));
  // Only the versions that the tests ran with, where `deno pack` allows later ones.
  const exact = Object.entries<string>(manifest.dependencies).map(([name, range]) => [name, range.replace(/^\^/, "")]);
  Object.assign(manifest, {
    description: "Turns a project's rules for coding agents into gates that hold.",
    bin: { gatekit: "bin.cjs" },
    dependencies: { ...Object.fromEntries(exact), deno: Deno.version.deno },
  });
  Deno.writeTextFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
  Deno.copyFileSync(`${import.meta.dirname}/bin.cjs`, `${folder}/bin.cjs`);
  Deno.mkdirSync(destination, { recursive: true });
  console.log(resolve(destination, run("npm", ["pack", "--silent", "--pack-destination", destination], folder)));
} finally {
  Deno.removeSync(work, { recursive: true });
}
