import { isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { GateContext } from "../../../lib/engine/gate.ts";

/** The option that the gates which stop secrets have in common. */
export const EXCEPT: { except: { type: "paths"; default: string[]; description: string } } = {
  except: { type: "paths", default: [], description: "Files whose keys are not secret, such as test certificates." },
};

/** Whether the policy says that the file at an absolute path holds no secrets. */
export async function isExcepted(path: string, { options, tree }: GateContext<{ except: string[] }>): Promise<boolean> {
  const { root } = tree();
  if (!options.except.length || !isWithin(root, path)) return false;
  return (await import("../../../lib/base/path_patterns.ts")).compilePathPatterns(options.except, root)(
    relativeTo(root, path),
  );
}
