import { GatekitError } from "../base/errors.ts";
import { suggest } from "../base/suggest.ts";
import type { Check, Contract } from "./policy.ts";

/** The check that a person named. Throws when the policy has none. */
export function checkNamed({ checks }: Contract, name: string): Check {
  if (Object.hasOwn(checks, name)) return checks[name];
  throw new GatekitError(`There is no check "${name}".`, suggest(name, Object.keys(checks)));
}
