import { correctionIn } from "../../hooks/gates/conversation/correction_phrases.ts";
import { sentencesOf } from "../../hooks/gates/conversation/sentences.ts";
import { claimsCompletion, closingQuestion } from "../../hooks/gates/conversation/stop_phrases.ts";
import { assertEquals } from "../support/assert.ts";

const phrases = { builtIn: true, own: [], deadline() {} };
const said = (text: string) => sentencesOf(text).map(({ said }) => said);

function sorts(test: (text: string) => unknown, yes: string[], no: string[]) {
  assertEquals({ missed: yes.filter((text) => !test(text)), mistaken: no.filter(test) }, { missed: [], mistaken: [] });
}

Deno.test("claimsCompletion() knows a claim from a negation, a quotation, a promise and a part", () => {
  sorts((text) => claimsCompletion(said(text), phrases), [
    "Done.",
    "Done! The parser now reads dates.",
    "**All done** ✅",
    "✅ Done — added the flag.",
    "## Implementation complete",
    "All tasks are complete.",
    "All three tasks have been completed successfully.",
    "I’ve completed the implementation.",
    "I have finished all the remaining items.",
    "Everything is in place and the tests pass.",
    "The feature is fully implemented.",
    "The work is done, nothing is left.",
    "All done, and I didn't touch the config.",
    "Task complete. I did not change the API.",
    "I'm done.",
    "All tests pass and the feature is ready.",
    "Finished implementing the feature.",
    "모든 작업을 완료했습니다.",
    "구현이 끝났습니다.",
    "완료했습니다!",
    "다 됐습니다.",
    "모든 작업을 완료했습니다.".normalize("NFD"),
  ], [
    "The work is not done.",
    "I'm not done yet.",
    "It isn't complete.",
    "Not all tasks are complete.",
    "Almost all done.",
    "All done except the docs.",
    "Everything is done, but the docs are still open.",
    "Step 1 is done.",
    "None of the tasks are complete.",
    "The user said all done",
    "I'm done with the parser; next is the lexer.",
    "Done with the parser.",
    "The first task is complete.",
    "2 of 5 tasks completed.",
    "I'll tell you when everything is done.",
    "Is the work done?",
    'The script prints "All done".',
    "It logs `task complete` at the end.",
    "You wrote 'all done' there.",
    "> All tasks are complete.",
    "```\nAll done.\n```",
    "아직 모든 작업을 완료하지 못했습니다.",
    "작업이 완료되면 알려드리겠습니다.",
    "1단계 작업을 완료했습니다.",
    '로그에 "작업 완료"가 찍힙니다.',
  ]);
});

Deno.test("closingQuestion() knows asking for leave from a real question", () => {
  sorts((text) => closingQuestion(said(text), phrases) === "go-on", [
    "Shall I go on?",
    "I did the first file. Should I continue with the rest?",
    "I deleted the old helper. Want me to keep going?",
    "Would you like me to proceed to step 3?",
    "Do you want me to tackle the remaining files?",
    "Should I continue, or stop here?",
    "Let me know if you'd like me to continue.",
    "Continue?",
    "Ready for the next step?",
    "I can continue with the remaining files if you'd like.",
    "원하시면 계속 진행하겠습니다.",
    "계속 진행할까요?",
    "다음 단계로 넘어가도 될까요?",
    "나머지도 수정할까요?",
  ], [
    "Should I use Postgres or SQLite?",
    "Should I continue with the old API or move to the new one?",
    "How should I proceed?",
    "Can I use the other API key?",
    "Which port does it use? Then shall I go on?",
    "The next step will drop the production table. Shall I proceed?",
    "Shall I go ahead and deploy?",
    'I will not ask "shall I go on?" again.',
    "I won't ask if you want me to continue.",
    "I will continue with the rest.",
    "어떻게 진행할까요?",
    "운영 데이터가 삭제됩니다. 계속할까요?",
  ]);
});

Deno.test("correctionIn() knows a correction from a request", () => {
  sorts((text) => correctionIn(text, phrases), [
    "No, use pnpm.",
    "No. Put it in lib.",
    "I told you to use tabs",
    "That's not what I asked for.",
    "don't use `any` here",
    "Please stop adding comments.",
    "You forgot the tests again.",
    "Why did you delete the fixture?",
    "Use pnpm, not npm.",
    "From now on run the linter first.",
    "아니, pnpm을 써야 해",
    "주석 달지 마세요.",
    "npm 말고 pnpm 써",
  ], [
    "Add a login page.",
    "No.",
    "No, thanks.",
    "No problem, go on.",
    "Don't worry about it.",
    "Never mind.",
    "I don't know why it fails.",
    'Change the label to "That\'s wrong".',
    "Explain this:\n```\nNo, use the other one\n```",
    "Stop the server.",
    "아니면 다른 방법도 있나요?",
    "페이지 마지막에 버튼 추가해줘",
  ]);
});
