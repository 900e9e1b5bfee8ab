import { POWERSHELL_CASES } from "../shell/script_cases.ts";
import { checkForReal } from "./real_effects.ts";

Deno.test("the real pwsh changes what the PowerShell cases list", (test) =>
  checkForReal(test, POWERSHELL_CASES, ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]));
