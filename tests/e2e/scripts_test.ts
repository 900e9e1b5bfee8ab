import { INLINE_CASES, TASK_CASES } from "../shell/script_cases.ts";
import { checkForReal } from "./real_effects.ts";

Deno.test("the real npm, deno and make change what the task cases list", (test) =>
  checkForReal(test, TASK_CASES, ["bash", "-c"]));

Deno.test("the real python3, node, deno and perl change what the one-liner cases list", (test) =>
  checkForReal(test, INLINE_CASES, ["bash", "-c"]));
