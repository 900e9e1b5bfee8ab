import type { EventContext, Gate, LazyGate } from "../../engine/gate.ts";

/** The gate as it is, except that `onUse` hears whenever it is asked about an event, or looks at the repository. */
export function watchedGate(
  gate: Gate | LazyGate,
  onUse: (context: EventContext, readsRepo: boolean) => void,
): LazyGate {
  function spying<Context extends EventContext>(context: Context): Context {
    onUse(context, false);
    return { ...context, repo: (dir) => (onUse(context, true), context.repo(dir)) };
  }
  const { id, on, mode } = gate;
  const when = "load" in gate ? gate.when : undefined;
  let loaded: Promise<Gate> | undefined;
  async function load(): Promise<Gate> {
    const real = "load" in gate ? await gate.load() : gate;
    return { ...real, check: (context) => real.check(spying(context)) };
  }
  return {
    id,
    on,
    mode,
    when: (context, state) => when?.(spying(context), state) ?? true,
    load: () => loaded ??= load(),
  };
}
