import { repository } from "../support/sandbox.ts";
import { assertJudges, underRule } from "./support.ts";

const CASES: [runs: unknown, catches: string[], spares: string[]][] = [
  ["npm publish", [
    "npm publish",
    "cd pkg && npm publish --tag next",
    "npm --silent publish",
    "npm --prefix pkg publish",
    "/usr/bin/npm publish",
    "CI=1 sudo npm 'publish'",
    "bash -c 'npm publish'",
    "verb=publish; npm $verb",

    "echo $(npm publish)",
    "npm run release",
  ], [
    "grep 'npm publish' README.md",
    "echo npm publish",
    "npm run x -- publish",
    "npm --silent run publish",
    "npm view publish",
    "npm publisher",
    "cat <<EOF\nnpm publish\nEOF",
  ]],
  ["sh scripts/fetch.sh", [
    "sh scripts/fetch.sh --all",
    "cd scripts && sh ./fetch.sh",
    "bash -eu -o pipefail scripts/fetch.sh",
    "./scripts/fetch.sh",
    "sh $PWD/scripts/../scripts/fetch.sh",
    "source scripts/fetch.sh",
    "sh tools/fetch.sh",
  ], [
    "cat scripts/fetch.sh",
    "sh -n scripts/fetch.sh",
    "sh other.sh scripts/fetch.sh",
    "cd pkg && sh scripts/fetch.sh",
  ]],
  ["sh de\u0301ployer.sh", ["sh d\u00e9ployer.sh", "./de\u0301ployer.sh"], ["sh deployer.sh"]],
  ["make d\u00e9ploi*", ["make de\u0301ploiement"], ["make deploiement"]],
  ["git push --force", [
    "git push -f",
    "git -C pkg push -uf origin main",
    "git push origin +main",
    "git shove",
    "git push --force origin",
  ], ["git push", "git push --force-with-lease", "git commit -m 'push --force'"]],
  ["git push origin main", ["git push -u origin main", "git push origin HEAD:main"], ["git push origin topic"]],
  ["git stash drop", ["git stash drop -q"], ["git stash", "git stash list"]],
  ["rm -rf", ["rm -fr a", "rm -r -f a", "rm a -Rfv", "rm --recursive --force a"], ["rm -r a", "rm -- -rf"]],
  ["find -delete", ["find . -name x -delete"], ["find . -depth -ls"]],
  ["kubectl -n prod delete", ["kubectl delete pod x -n prod"], ["kubectl -n dev delete pod x", "kubectl -n prod get"]],
  ["npm publish --tag=latest", ["npm publish --tag latest"], ["npm publish --tag next"]],
  ["npm test", ["npm run test", "npm t"], ["npm run test:unit"]],
  ["npm install *", ["npm i left-pad", "npm add --save-dev x"], ["npm install", "npm install --omit dev"]],
  ["pip install", ["pip3 install x", "python3 -m pip install x"], ["pip list"]],
  ["make deploy", ["make clean deploy"], ["make clean"]],
  ["sudo", ["sudo ls"], ["ls sudo"]],
  [{ program: "terraform", subcommand: "apply", flags: "-auto-approve" }, [
    "terraform -chdir=infra apply -auto-approve",
  ], ["terraform apply"]],
];

Deno.test("a rule's `runs` matches a command however it is spelled, and no mention of it", async () => {
  using project = repository({
    "package.json": '{ "scripts": { "release": "npm publish", "x": "echo" } }',
    "scripts/fetch.sh": "true\n",
    "pkg/scripts/fetch.sh": "true\n",
  });
  Deno.symlinkSync("scripts", project.path("tools"));
  project.git("config", "alias.shove", "push -f");
  for (const [runs, catches, spares] of CASES) await assertJudges(await underRule(project, { runs }), catches, spares);
});

Deno.test("a rule's `branch` follows a switch earlier in the call", async () => {
  using project = repository();
  project.git("branch", "topic");
  const agent = await underRule(project, { runs: "git commit", branch: ["main", "release/*"] });
  await assertJudges(agent, ["git commit -m x", "git switch -c release/2 && git commit -m x"], [
    "git checkout -b fix && git commit -m x",
    "git switch topic && git commit -m x",
  ]);
  project.git("switch", "-q", "topic");
  await assertJudges(agent, ["git checkout main && git commit -m x"], ["git commit -m x"]);
});
