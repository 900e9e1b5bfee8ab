import { relativeTo } from "../../base/path.ts";
import { shellWords } from "../../base/quote.ts";
import { counted } from "../../base/words.ts";
import { type ChangedByCall, type ChangedFile, describeGit, marksOf } from "../session_changes.ts";
import { type Html, markup } from "./html.ts";
import { badge, card, pageSection, when } from "./page_parts.ts";
import type { ChangedInSession } from "./changes.ts";
import type { Summary } from "./summary.ts";

const DIFF_TONES: Record<string, string> = { "+": "good", "-": "deny", " ": "" };

/** What each session changed, by turn and by call. */
export function changesSection({ changes, root }: Summary): Html {
  const lead = changes.length
    ? markup`What each session did to the files. ${badge("ask", "unpredicted")} marks a file that its call did not name.
      <code>gatekit rewind ID</code> takes a call back.`
    : "The journal holds no change by these sessions.";
  return pageSection("changes", "Changes", lead, card(changes.map((one) => sessionItem(one, root))));
}

function sessionItem({ session, files, unpredicted, turns, earlierCalls }: ChangedInSession, root: string): Html {
  const all = markup`<code>gatekit changes --all --diff --session ${shellWords([session])}</code>`;
  return markup`<details><summary>
      <span><b><code>${session.slice(0, 8)}</code></b> <span class="soft">${counted(files, "file")}</span>
      ${unpredicted > 0 && badge("ask", `${unpredicted} unpredicted`)}</span>${when(turns.at(-1)!.calls.at(-1)!.time)}
    </summary><div class="inside">
      ${earlierCalls > 0 && markup`<p class="soft">${counted(earlierCalls, "earlier call")} left out</p>`}
      ${turns.map(({ turn, calls }) => markup`<h3>Turn ${turn}</h3>${calls.map((call) => callItem(call, root))}`)}
      <p class="wide soft">Everything, line by line: ${all}</p></div></details>`;
}

function callItem(call: ChangedByCall & { moreFiles: number }, here: string): Html {
  const { id, time, agent, root, files, moreFiles, git, takenBackBy } = call;
  const notes = [agent && `subagent ${agent}`, root !== here && `in ${relativeTo(here, root)}`].filter(Boolean);
  const moves = git.flatMap((moves) => describeGit(moves, root));
  return markup`<div class="step"><div class="row"><span><code class="soft">${id}</code> <b><code>${call.call}</code></b>
      <span class="soft">${notes.join(", ")}</span> ${!!takenBackBy && badge("good", "taken back")}</span>${
    when(time)
  }</div>
    <ul class="files">${files.map(fileItem)}
      ${moreFiles > 0 && markup`<li><span></span><span class="soft">and ${counted(moreFiles, "more file")}</span></li>`}
      ${moves.map((text) => markup`<li><span class="soft">git</span><span>${text}</span></li>`)}</ul></div>`;
}

function fileItem(file: ChangedFile): Html {
  const marks = marksOf(file).map((mark) => markup` ${badge(mark === "unpredicted" ? "ask" : "soft", mark)}`);
  const lines = file.diff?.split("\n").map((line) =>
    markup`<code class="${DIFF_TONES[line[0]] ?? "soft"}">${line}</code>`
  );
  return markup`<li><span class="soft">${file.change}</span><span><code>${file.path}</code>${marks}</span>
    ${lines && markup`<div class="call diff">${lines}</div>`}</li>`;
}
