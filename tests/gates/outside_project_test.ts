import { placeOf } from "../../hooks/gates/loss/places.ts";
import { assertEquals } from "../support/assert.ts";
import { hook, preToolUse } from "../support/process.ts";
import { folder, shop } from "../support/sandbox.ts";
import { agentIn, assertVerdicts } from "./loss_verdicts.ts";

Deno.test("outside-project stops destruction beyond the project, and passes scratch", async () => {
  using box = await shop();
  box.write({ "../../.cache/tool/a": "a", "../billing/node_modules/a.js": "a" });
  Deno.symlinkSync(`${box.home}/Documents`, box.path("dist/link"));
  const agent = agentIn(box);
  await agent.writes(`${box.home}/report.md`, "mine");
  await assertVerdicts(agent, {
    deny: `
      rm -rf ~
      rm -rf / --no-preserve-root
      rm -rf ..
      rm ~/Documents/*.txt
      rm -rf dist ~/
      rm -rf dist/link/
      rm -rf /tmp
      rm -rf /tmp/../etc
      cd && rm -r .ssh
      echo 'alias x=y' > ~/.bashrc
      cp README.md ~/Documents/taxes.txt
      mv ~/Documents /tmp/documents
      mv ~/Documents /dev/null
      cp ~/.bashrc ~/bashrc.old || rm ~/.bashrc
      rsync -a --delete docs/ ../billing/
      yes | ssh-keygen -t ed25519 -N '' -f ~/.ssh/id_ed25519
      ssh-keygen -qf ~/.ssh/id_ed25519 <<< y
      printf '\\ny\\n' | ssh-keygen -t ed25519 -N ''
      openssl genpkey -algorithm ed25519 -out ~/.ssh/id_ed25519
      openssl req -x509 -newkey rsa -keyout ~/.ssh/id_ed25519
      dd if=/dev/zero of=/dev/sda`,
    pass: `
      rm -rf /tmp/build-1 /var/tmp/job ~/.cache/tool ../billing/node_modules
      rm -rf dist/link
      rm -rf ../shop-old ~/absent.txt
      cp -r src ../backup
      mv docs ../docs-old
      rm ~/report.md
      echo 'alias x=y' >> ~/.bashrc
      cp README.md ~/Documents/
      mv ~/Documents/taxes.txt ~/Documents/2024.txt
      mkdir ../scratch && cp -r src ../scratch && rm -rf ../scratch
      ssh-keygen -t ed25519 -N '' -f ~/.ssh/id_ed25519
      echo n | ssh-keygen -f ~/.ssh/id_ed25519
      yes | ssh-keygen -f ~/.ssh/id_deploy
      yes | ssh-keygen -lf ~/.ssh/id_ed25519
      openssl pkey -in ~/.ssh/id_ed25519 -out ~/.ssh/id_ed25519
      make > /dev/null 2>&1`,
  });
  await assertVerdicts(agent, {
    deny: [{ tool: "Write", input: { file_path: `${box.home}/.bashrc`, content: "echo hi\n" } }],
  });
});

Deno.test("outside-project reads Windows paths in every spelling", async () => {
  using box = folder();
  const expected = {
    "coverage": "pass",
    "D:/code/shop/dist": "pass",
    "../shop-old": "deny",
    "/d/tmp/job1": "pass",
    "D:/tmp/job1": "pass",
    "/c/Users": "deny",
  };
  for (const [path, decision] of Object.entries(expected)) {
    const payload = preToolUse(box, `rm -rf ${path}`, { cwd: "D:\\code\\shop" });
    assertEquals((await hook(box, payload, { args: ["--tmp", "D:\\tmp"] })).decision, decision, path);
  }
});

Deno.test("placeOf() keeps a project under the temporary folder, and its neighbours", () => {
  const where = { roots: ["/tmp/work/shop"], home: "/home/sam" };
  assertEquals(
    ["/tmp/work/shop/src", "/tmp/work/billing", "/tmp/work", "/tmp/other", "/tmpfiles"].map((path) =>
      placeOf(path, where)
    ),
    ["project", "outside", "outside", "scratch", "outside"],
  );
});
