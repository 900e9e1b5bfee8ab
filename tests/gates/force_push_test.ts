import { assertMatch } from "../support/assert.ts";
import { shop } from "../support/sandbox.ts";
import { agentIn, assertVerdicts } from "./loss_verdicts.ts";

Deno.test("force-push judges a push by the commits that it removes", async () => {
  using box = await shop();
  await assertVerdicts(agentIn(box), {
    deny: `
      git push origin main -f
      git push origin +main
      git push origin +HEAD:refs/heads/main
      git push --force-with-lease
      git push --force-with-lease=main:origin/main origin main
      git push --force-with-lease origin HEAD:feature/search
      git push --force --all
      git push --mirror
      git push --prune origin 'refs/heads/*'
      git push -f origin "$(git branch --show-current)"
      git push -d origin main
      git push origin -d feature/search
      git -c alias.pf='push -f' pf
      git pull --rebase && git reset --soft HEAD~2 && git commit -m all && git push -f`,
    pass: `
      git push
      git push -nf
      git push --force --no-force
      git push -f origin feature/coupons
      git push -f origin fix/rounding:brand-new
      git switch -c topic && git commit -am x && git push -uf origin HEAD
      git pull --rebase --autostash && git push -f
      git merge origin/main && git push --force
      git branch keep origin/feature/search && git push origin :feature/search
      git push --force-with-lease origin feature/search
      git push --tags`,
    ask: `
      git push -f origin "$BRANCH"
      git push -f https://example.com/shop.git main
      git push origin --delete never-fetched
      git tag -f v1 && git push -f origin v1`,
  });
  assertMatch(
    (await agentIn(box).tries("git push -f")).reason,
    /1 commit from main .*"Add a contributing guide".*git pull --rebase/,
  );

  box.commit("Mine").git("push", "-q", "origin", "main:topic", "fix/rounding");
  box.git("switch", "-q", "topic");
  box.git("config", "user.email", "test@example.com");
  await assertVerdicts(agentIn(box), {
    pass: `git commit --amend -m Better && git push --force-with-lease
      git rebase origin/main && git push --force-with-lease --force-if-includes origin topic
      git push origin --delete fix/rounding`,
    deny: "git commit --amend -m Better && git push --force",
  });
  box.git("commit", "-q", "--amend", "-m", "Better");
  const remedy = /`(.*)`/.exec((await agentIn(box).tries("git push -f")).reason)![1];
  assertMatch(remedy, /--force-with-lease/);
  await assertVerdicts(agentIn(box), { pass: [remedy] });

  box.write({ "theirs.txt": "theirs" }).git("add", "theirs.txt");
  box.git("commit", "-qm", "Theirs", "--author=Other <other@example.com>");
  box.git("push", "-qf");
  box.git("reset", "-q", "--hard", "HEAD~1");
  await assertVerdicts(agentIn(box), { deny: "git push --force-with-lease" });
  box.git("commit", "-q", "--amend", "-m", "Better still");
  box.git("cherry-pick", "origin/topic");
  await assertVerdicts(agentIn(box), { pass: "git push --force-with-lease" });
});
