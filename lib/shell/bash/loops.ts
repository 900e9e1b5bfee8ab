import type { ArithmeticFor, CompoundList, For, Select, While } from "unbash";
import { checkLimit, LIMITS } from "../limits.ts";
import type { Arg } from "../program.ts";
import { originsOf } from "../stream.ts";
import { arrive, eitherOf, sameState } from "./branches.ts";
import type { Frame } from "./frame.ts";
import type { Shell } from "./shell.ts";
import { not, type Truth } from "./truth.ts";
import { calculate, expandWords } from "./words.ts";

/** Values that change become unknown after one round, and those made from them after the next. */
const WIDENING_ROUNDS = 4;
/** The turns of a loop that waits for something are much alike, so only so many are followed one by one. */
const POLLS = 10;

interface Loop {
  /** Prepares a turn, and says whether there is one. `vague` asks for a turn that stands for all that remain. */
  next(shell: Shell, vague: boolean): Promise<Truth>;
  body: CompoundList;
  after?(shell: Shell): Promise<unknown>;
  /** Its turns come to an end by themselves. */
  finite?: boolean;
  /** It goes through words that are not just numbers. */
  names?: boolean;
}

/** Follows a loop turn by turn while its condition can be decided, and then for any number of further turns. */
export async function runLoop(node: For | Select | While | ArithmeticFor, shell: Shell, frame: Frame): Promise<void> {
  const loop = await loopOf(node, shell, frame), { session } = frame;
  const turn = async (state: Shell) => {
    checkLimit("steps", ++session.steps);
    await session.execute(loop.body, state, frame);
    arrive(state, "continue");
    if (!state.leaving) await loop.after?.(state);
  };
  const inputs = () => [...shell.channels.values()].flatMap(({ offset }) => offset ?? []).join();
  const progress = () => `${session.history.log.length} ${inputs()}`;
  let more: Truth = true;
  for (let count = 0; more && !shell.leaving; count++) {
    const [before, changes, consumed] = [loop.finite ? shell : shell.clone(), progress(), inputs()];
    const onlyLooks = !loop.finite && !session.history.log.length && session.steps > LIMITS.idleSteps;
    more = count < LIMITS.turns && !onlyLooks ? await loop.next(shell, false) : undefined;
    if (!more || shell.leaving) break;
    const { length } = session.actions, changed = session.history.log.length;
    await turn(shell);
    const waits = session.actions.slice(length).some(({ program, opaque }) =>
      program === "sleep" || (opaque && !loop.finite)
    );
    // A list of names is still followed to its end, since each may be a file.
    const isIdle = !loop.names && inputs() === consumed && (!loop.finite || changed === session.history.log.length);
    if (waits && isIdle && count >= POLLS) more = undefined;
    if (loop.finite || inputs() !== consumed) continue;
    const stuck = changes === progress() && sameState(before, shell);
    if (stuck) more = false;
    else if (shell.departed.length || sameState(before, shell)) more = undefined;
  }
  for (let round = 0; more === undefined && !shell.leaving && round < WIDENING_ROUNDS; round++) {
    const before = shell.clone();
    await eitherOf(shell, frame, [() => {}, async (state) => await loop.next(state, true) !== false && turn(state)]);
    if (sameState(before, shell)) break;
  }
  arrive(shell, "break");
  if (!shell.leaving && !loop.finite) shell.status = undefined;
  for (const { leaving } of new Set([shell, ...shell.departed])) if (leaving && leaving.levels > 1) leaving.levels--;
}

async function loopOf(node: For | Select | While | ArithmeticFor, shell: Shell, frame: Frame): Promise<Loop> {
  const { body } = node;
  if (node.type === "While") {
    const next = async (state: Shell, vague: boolean) => {
      // What is left of a long input is no longer followed line by line.
      if (vague) { for (const channel of state.channels.values()) if (channel.offset) channel.offset = NaN; }
      await frame.session.execute(node.clause, state, { ...frame, tested: true });
      const status = await state.resolveStatus(), passed = status === undefined ? status : status === 0;
      return node.kind === "while" ? passed : not(passed);
    };
    return { body, next };
  }
  if (node.type === "ArithmeticFor") {
    await calculate(node.initialize, shell, frame);
    const next = async (state: Shell) => {
      const value = node.test ? await calculate(node.test, state, frame) : 1;
      return value === undefined ? value : value !== 0;
    };
    return { body, next, after: (state) => calculate(node.update, state, frame) };
  }
  const name = node.name.value, values = node.wordlist ? await expandWords(node.wordlist, shell, frame) : shell.args;
  const any: Arg = { text: `$${name}`, known: false, origins: originsOf(values) };
  const isVague = node.type === "Select" || values.some(({ known }) => !known);
  let at = 0;
  shell.status = 0;
  const next = (state: Shell, vague: boolean) => {
    if (!vague && at === values.length) return Promise.resolve(isVague && undefined);
    state.set(name, vague ? any : values[at++]);
    return Promise.resolve(true);
  };
  return { body, next, finite: true, names: values.some(({ text }) => !/^\d+$/.test(text)) };
}
