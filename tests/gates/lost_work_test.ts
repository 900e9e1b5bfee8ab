import { assertEquals, assertMatch } from "../support/assert.ts";
import { folder, repository, shop } from "../support/sandbox.ts";
import { agentIn, assertVerdicts } from "./loss_verdicts.ts";

const box = await shop();
addEventListener("unload", () => box[Symbol.dispose]());

Deno.test("lost-work judges git's discarding commands by what they discard", () =>
  assertVerdicts(agentIn(box), {
    deny: `
      git reset --hard HEAD@{1}
      git reset -q --har
      git reset --hard "$(git merge-base HEAD origin/main)"
      git reset --hard origin/not-fetched-yet
      git reset --merge
      git checkout -f
      git checkout --force feature/coupons
      git checkout -f origin/not-fetched-yet
      git checkout HEAD -- src/api/auth.ts
      git checkout origin/main -- .
      git checkout stash -- src
      git checkout -- '*.ts'
      git checkout -- ':/docs' ':!docs/api.md'
      git switch --discard-changes feature/coupons
      git switch -f main
      git restore -SW .
      git restore --source=HEAD~1 src/cart.ts
      git restore $(git diff --name-only)
      git diff --name-only -z | xargs -0 git checkout --
      git ls-files -m | xargs git restore
      echo src/cart.ts | git restore --pathspec-from-file=-
      git checkout-index -af
      git read-tree --reset -u HEAD
      git rm -rf src/api
      git rm -f src/api/auth.ts
      git mv -f src/index.ts src/cart.ts
      git diff src/cart.ts | patch -Rp1
      git apply -R <(git diff HEAD)
      git archive HEAD src | tar -xf - -C .
      git -c alias.wipe='reset --hard' wipe
      git -c alias.wipe='!git clean -fd' wipe
      cd /tmp && git --git-dir ~/code/shop/.git --work-tree ~/code/shop reset --hard
      git clean -f
      git clean -f notes
      git clean -fdX
      git -c clean.requireForce=false clean -d
      git status --porcelain | grep '^??' | cut -c4- | xargs rm -r
      git check-ignore .env* | xargs rm
      git ls-files -oi --exclude-standard --directory | xargs rm -r`,
    pass: `
      git reset
      git reset --soft HEAD~1
      git reset HEAD~1
      git reset HEAD src/api/auth.ts
      git checkout -- src/api/auth.ts
      git checkout -- src/util tests
      git checkout -
      git checkout feature/search
      git checkout "$BRANCH"
      git switch --detach origin/main
      git restore --staged .
      git restore . ':!src' ':!docs'
      git rm src/cart.ts
      git rm -rf src/legacy
      git rm -r --cached .
      git mv src/cart.ts src/basket.ts
      git clean -d
      git clean -fdn
      git clean -fd docs
      git clean -fdX -e '!.env*' -e '!.claude/*'
      git clean -fdx dist node_modules coverage
      git -C src/util clean -fd
      git diff | git apply -R --check
      git archive HEAD | tar x -C /tmp
      git merge feature/coupons
      git rebase origin/main
      git cherry-pick feature/coupons
      git revert --no-edit HEAD
      git merge --abort
      git reset --help
      git check-ignore *.log | xargs rm
      find dist src -type f | git check-ignore --stdin | xargs rm
      git ls-tree -r --name-only HEAD src/legacy | xargs rm
      rm -rf "$(npm config get cache)/_npx" $(go env GOCACHE) "$(pip cache dir 2>/dev/null)/wheels"
      git gc`,
    ask: `
      git checkout -- "$FILE"
      git clean -fd $DIRS
      git branch -D "$(gh pr view --json headRefName -q .headRefName)"
      cd "$OTHER" && git reset --hard
      rm -rf "src/$NAME"
      rm -rf "$TEMP"/*
      rm -rf "$TEMPLATES/old"
      rm -rf "$(yarn cache dir)"/*
      rm -rf "$(npm config get cache)/../Documents"
      rm -rf "$(npm config get prefix)/_npx"
      rm -rf "$(pip cache dir)/usr"
      git gc --prune=now`,
  }));

Deno.test("lost-work protects stashes, commits and the repository itself", () =>
  assertVerdicts(agentIn(box), {
    deny: `
      git stash drop
      git stash drop 'stash@{0}'
      git stash clear
      git update-ref -d refs/stash
      git stash pop && git restore src/config.ts
      git reflog expire --expire=now --all && git gc --prune=now
      git branch -df feature/coupons
      git branch -f feature/coupons main
      git branch -M fix/rounding feature/coupons
      git checkout -B feature/coupons
      git switch -C feature/coupons origin/main
      git update-ref -d refs/heads/feature/coupons
      git for-each-ref --format='%(refname:short)' refs/heads/feature | xargs git branch -D
      git branch --no-merged | xargs git branch -D
      git stash && git reset --hard HEAD~1
      git reset --soft HEAD~1 && git checkout HEAD -- docs/api.md
      rm -rf .git/objects
      rm .git/refs/heads/feature/coupons
      rm .git/index
      rm -rf .[a-z]*`,
    pass: `
      git stash pop
      git stash apply && git stash drop
      git stash && git stash pop
      git stash drop 'stash@{5}'
      git branch -D fix/rounding
      git branch -d feature/coupons
      git branch --merged | grep -v main | xargs git branch -D
      git branch -m feature/coupons feature/vouchers
      git branch -dr origin/feature/search
      git merge feature/coupons && git branch -D feature/coupons
      git push origin feature/coupons && git branch -D feature/coupons
      git branch keep && git stash && git reset --hard HEAD~1
      git checkout -B fix/rounding
      git reflog expire --expire=90.days --all
      find . -type d -empty -delete
      rm -f .git/index.lock .git/refs/heads/main.lock`,
  }));

Deno.test("lost-work follows content through a call", () =>
  assertVerdicts(agentIn(box), {
    deny: `
      git stash && git clean -fd
      git stash && git stash drop
      git stash -u && git clean -fdx
      git stash push src/cart.ts && git reset --hard
      git commit -m wip && git reset --hard
      git commit -am wip && rm -r notes
      git stash && git add -A && git reset --hard
      git reset -q && git checkout src/api/auth.ts
      git add -A && git commit -m wip && git reset --hard HEAD~1
      git reset --hard && git stash
      git diff --stat > changes.txt && git checkout .
      cp src/cart.ts c.bak && rm src/cart.ts c.bak
      mv notes old && rm -r old
      cp -r notes old && rm -r notes old/todo.txt
      sed -i s/a/b/ notes/todo.txt && rm notes/todo.txt
      head -1 notes/todo.txt > first.txt && rm notes/todo.txt
      echo '' > src/cart.ts
      truncate -s 0 notes/todo.txt
      cp /dev/null notes/todo.txt
      echo PORT=1 | tee .env
      ln -sf .env.example .env
      cat notes/todo.txt | sort > notes/todo.txt
      mv notes/todo.txt /dev/null
      mv notes /dev/null
      python3 -c "import shutil; shutil.move('notes', '/dev/null')"
      mv notes/* /dev/null
      cp notes/todo.txt /dev/null/ && rm notes/todo.txt
      rename .example '' .env.example
      rsync -a --delete docs/archive/ notes/
      powershell.exe -Command 'git clean -fdx'
      rm .env.local`,
    pass: `
      git stash && git reset --hard
      git stash -u && git reset --hard && git clean -fd && git stash pop
      git add -A && git commit -m wip && git reset --hard && git clean -fd
      git add -A && git commit -m wip && git checkout feature/coupons
      git add notes && git commit -m notes && rm -r notes
      git commit -m cart src/cart.ts && git checkout HEAD~1 -- src/cart.ts
      git diff > /tmp/work.patch && git checkout .
      cp src/cart.ts /tmp/cart.ts && git checkout src/cart.ts
      cp .env .env.bak && cp .env.example .env
      cp -r notes /tmp/notes-copy && rm -r notes
      tar czf notes.tgz notes && rm -r notes
      mv notes docs/notes
      mv src/cart.ts src/basket.ts && echo 'export * from "./basket.ts";' > src/cart.ts
      gzip notes/todo.txt
      sort notes/todo.txt > t && mv t notes/todo.txt
      sort -o notes/todo.txt notes/todo.txt
      echo done >> notes/todo.txt
      cp -n .env.example .env
      rename -o .example '' .env.example
      rename 's/.example//' .env.example
      mv dist /dev/null
      split -l '' README.md
      test -f .env || cp .env.example .env
      echo x > scratch.txt && rm scratch.txt
      out=$(mktemp -d); deno test > "$out/run.txt"; rm -rf "$out"
      rm -rf "/tmp/$JOB" "dist/$NAME"
      git clone . /tmp/copy-of-shop && cd /tmp/copy-of-shop && git reset --hard && git clean -fdx
      git init sandbox && cd sandbox && git clean -fd
      rm -f "$TEMP/probe/a.txt" "\${TMP}/job.log"
      git stash && npx eslint . | tail -3; git stash pop
      rm -f no-such-file`,
  }));

Deno.test("lost-work takes nothing for saved by the command whose failure a branch handles", () =>
  assertVerdicts(agentIn(box), {
    deny: `
      git commit -am x || git reset --hard
      git commit -am x && echo saved || { echo failed; git checkout .; }
      git commit -am x || git stash || git reset --hard
      (cd src && timeout 9 git stash) || git restore .
      if ! git commit -am x; then git reset --hard; fi
      if git commit -am x; then echo saved; else git reset --hard; fi
      if [[ -n $KEEP ]]; then git stash; else git reset --hard; fi
      git push origin feature/coupons || git branch -D feature/coupons
      tar czf notes.tgz notes || rm -r notes`,
    pass: `
      git commit -am x || exit 1; git reset --hard
      git stash || true; git reset --hard
      git commit -am x || git stash && git reset --hard
      git commit -am x || { git stash; git reset --hard; }
      git stash && npm test || git reset --hard
      git stash; [[ -n $KEEP ]] || git reset --hard
      if git commit -am x; then git reset --hard; fi
      if ! git commit -am x; then echo failed; else git reset --hard; fi
      git checkout feature/coupons || git checkout main
      git merge feature/coupons || git merge --abort
      cp src/cart.ts /tmp/c.bak && sed -i s/a/b/ src/cart.ts || cp /tmp/c.bak src/cart.ts
      cp src/cart.ts c.bak && npm test || mv c.bak src/cart.ts`,
  }));

Deno.test("lost-work takes nothing for saved by hunks that are picked one by one", () =>
  assertVerdicts(agentIn(box), {
    deny: `
      git add -p && git checkout .
      git add -i; git restore src
      git add -e && git commit -m part && git reset --hard
      git commit -p -m part && git reset --hard`,
    pass: `
      git add -p && git commit -m part
      git commit -p -m part && git stash && git reset --hard
      git add -p && git add -u && git checkout .
      git commit -ae -m all && git reset --hard`,
  }));

Deno.test("lost-work lets file tools rewrite a file, but not wipe .env or move over work", () => {
  const write = (path, content) => ({ tool: "Write", input: { file_path: box.path(path), content } });
  const move = (source, destination) => ({ tool: "mcp__fs__move_file", input: { source, destination } });
  return assertVerdicts(agentIn(box), {
    deny: [write(".env", "PORT=1\n"), move("README.md", "src/cart.ts"), {
      tool: "mcp__fs__delete_file",
      input: { path: "notes" },
    }],
    pass: [write("src/cart.ts", "new"), write("notes/todo.txt", "new"), write(".env", `${box.read(".env")}A=1\n`)],
  });
});

Deno.test("lost-work names what would be lost, and its remedy passes", async () => {
  const agent = agentIn(box);
  assertMatch(
    (await agent.tries("rm -rf src notes")).reason,
    /6 files: notes\/design call.md \(untracked\), .* and 1 more/,
  );
  for (
    const command of ["git reset --hard", "rm -r notes", "rm .env", "git stash drop", "git branch -D feature/coupons"]
  ) {
    const remedy = /`([^`]+)`/.exec((await agent.tries(command)).reason)![1];
    await assertVerdicts(agent, { pass: [remedy, `${remedy} && ${command}`] });
  }
});

Deno.test("lost-work tells hand-made ignored files from products", async () => {
  const kept = ["dev.sqlite3", "config/local.yml", "data/users.csv", "api/.env.production", "certs/dev.pem"];
  const made = [
    "dist/config.json",
    "build/test.db",
    "app.min.js",
    "logs/today.txt",
    "node_modules/x/.env",
    "target/a.md",
  ];
  using box = repository({
    ".gitignore": [...kept, ...made].map((path) => path.replace(/\/.*\.(csv|json|db|txt|md)$/, "/")).join("\n"),
  });
  box.write(Object.fromEntries([...kept, ...made, "pkg/__pycache__/a.pyc"].map((path) => [path, path])));
  const removals = (paths) => paths.map((path) => `rm -r ${path.split("/")[0]}`);
  await assertVerdicts(agentIn(box), { deny: removals(kept), pass: removals([...made, "pkg"]) });
});

Deno.test("lost-work lets a version go that another commit holds, and follows the agent's moved folder", async () => {
  using box = repository({ "a.ts": "1", "b.ts": "1", "c.ts": "1" }).write({ "a.ts": "2" }).commit();
  box.git("switch", "-qc", "other");
  box.write({ "b.ts": "other" }).commit().git("switch", "-q", "main");
  box.write({ "a.ts": "1", "b.ts": "other", "c.ts": "staged" }).git("add", "-A");
  const agent = agentIn(box);
  await agent.writes("old/try.ts", "mine");
  await agent.does("mv old new", () => Deno.renameSync(box.path("old"), box.path("new")));
  await assertVerdicts(agent, {
    pass: "git checkout HEAD -- a.ts b.ts \n rm -r new",
    deny: "git checkout HEAD -- c.ts",
  });
});

Deno.test("lost-work passes ordinary work on conflicts and finished branches", async () => {
  const lines = (first, last) => `${first}\n${"-\n".repeat(9)}${last}\n`;
  using box = repository({ "a.txt": lines(1, 1), "b.txt": "base" });
  for (
    const [branch, file, versions] of [["squashed", "a.txt", [lines(2, 1), lines(3, 1)]], ["picked", "c.txt", ["c"]], [
      "clash",
      "b.txt",
      ["theirs"],
    ]]
  ) {
    box.git("switch", "-qc", branch, "main");
    for (const version of versions) box.write({ [file]: version }).commit(`Work on ${branch}`);
  }
  box.git("switch", "-q", "main");
  box.write({ "a.txt": lines(1, 2), "b.txt": "ours" }).commit().git("merge", "--squash", "squashed");
  box.commit("Squash").write({ "a.txt": "rewritten since" }).commit().git("cherry-pick", "picked");
  const agent = agentIn(box);
  await assertVerdicts(agent, {
    pass: "git branch -D squashed picked \n git reset --hard \n git checkout . \n git clean -fdx",
    deny: "git branch -D clash \n git reset --hard HEAD~2 \n git reset --hard $SHA",
  });
  await box.run(["git", "rebase", "main", "clash"]);
  await assertVerdicts(agent, {
    pass:
      "git checkout --theirs b.txt \n git restore --ours . \n git rebase --abort \n git rebase --skip \n git reset --hard",
  });
});

Deno.test("lost-work looks into worktrees, submodules and nested clones", async () => {
  using box = repository({ "a.txt": "a", ".gitignore": ".env\nclones/" }).write({ ".env": "A=1" });
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.root, "sub");
  box.commit();
  for (const name of ["idle", "busy"]) {
    box.git("worktree", "add", "-q", `../${name}`), box.git("clone", "-q", ".", `clones/${name}`);
  }
  box.write({ "../busy/a.txt": "b", "../idle/.env": "A=1", "sub/a.txt": "b" });
  box.git("-C", "clones/busy", "commit", "--allow-empty", "-qm", "Only here");
  await assertVerdicts(agentIn(box), {
    deny: `git worktree remove --force ../busy
      rm -rf ../busy
      git -C ../busy checkout .
      git submodule foreach 'git reset --hard'
      git submodule update --force
      git submodule deinit -f sub
      git reset --hard --recurse-submodules
      rm -rf sub
      rm -rf clones`,
    pass: `git worktree remove ../busy
      git worktree remove -f idle
      git submodule update --init
      git reset --hard
      rm -rf clones/idle`,
  });
});

Deno.test("lost-work asks when it cannot read the repository, and counts nothing as saved outside one", async () => {
  using broken = repository({ "a.txt": "a" }).write({ ".git/reftable/tables.list": "gone.ref" });
  await assertVerdicts(agentIn(broken), {
    ask: "git reset --hard \n rm a.txt",
    pass: "git checkout other \n git commit -am x",
  });
  assertMatch((await agentIn(broken).tries("rm a.txt")).reason, /reftable/);
  using plain = folder({ "src/a.ts": "a", "node_modules/b.js": "b", "empty.txt": "" });
  await assertVerdicts(agentIn(plain), {
    deny: "rm -r src \n echo > src/a.ts \n rm -rf *",
    pass: "rm -r node_modules empty.txt",
  });
});

Deno.test("lost-work sees no change in line endings that git converts", async () => {
  using box = repository({ "a.txt": "one\n", ".gitattributes": "* text=auto" }).write({ "a.txt": "one\r\n" });
  assertEquals((await agentIn(box).tries("git checkout . && rm a.txt")).verdict, "pass");
});
