import { assert, assertEquals } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";
import { actionsIn } from "./script_cases.ts";

Deno.test("a polling loop is followed for a few turns, and what comes after it is still seen", async () => {
  using project = folder({ "a.txt": "" });
  for (
    const loop of [
      'last=""; while true; do now=$(gh run list | sort); diff <(echo "$last") <(echo "$now"); last="$now"; sleep 10; [ -z "$now" ] && break; done',
      "n=0; until gh pr checks 3; do n=$((n + 1)); sleep 5; done",
      "for i in $(seq 1 3000); do curl -s localhost:3000 && break; sleep 1; done",
    ]
  ) {
    const actions = await actionsIn(project, `${loop}; rm a.txt`);
    assert(actions.length < 200, `${loop}: ${actions.length} actions`);
    assertEquals(actions.flatMap(({ unknown }) => unknown), []);
    assertEquals(actions.at(-1)!.deletes.map(({ path }) => path), [project.path("a.txt")]);
  }
});

Deno.test("a long loop over lines is followed to its end only if the call changes files", async () => {
  using project = folder({ "list.txt": Array.from({ length: 1000 }, (_, at) => `f${at}\n`).join("") });
  assert((await actionsIn(project, 'while read -r line; do echo "$line" | wc -c; done < list.txt')).length < 700);
  const removing = await actionsIn(project, 'while read -r line; do rm -f "$line"; done < list.txt');
  assertEquals(removing.flatMap(({ deletes }) => deletes).length, 1000);
});
