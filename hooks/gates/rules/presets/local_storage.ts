import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { COMMENT_LINE } from "./source_files.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";

export const gate: GateBody = definePreset({
  description: "Web files gain no use of localStorage, apart from an auth token.",
  why: "State in localStorage is lost between devices, and any script on the page can read it.",
  turnOff: "If your app keeps its data in the browser by design.",
  modeWhenOn: "deny",
  options: {
    paths: {
      type: "paths",
      default: ["*.{js,jsx,mjs,ts,tsx,vue,svelte,astro,html}"],
      description: "The files that are judged.",
    },
    except: {
      type: "patterns",
      default: [{ pattern: "(?:auth|access|refresh)[-_.]?token|[\"'`]token[\"'`]", ignoreCase: true }],
      description: "A line with one of these is let through.",
    },
  },
  rules: ({ paths, except }) => [{
    id: "local-storage",
    writes: paths,
    adds: "\\blocalStorage\\b",
    except: { text: [COMMENT_LINE, ...writtenPatterns(except)] },
    message: "Keep this data on the server, or in memory.",
  }],
  catches: [
    writing("src/store.ts", 'localStorage.setItem("cart", cart);\n'),
    "cat >> src/index.ts <<'EOF'\nwindow.localStorage.cart = cart;\nEOF",
  ],
  spares: [
    writing("src/store.ts", 'localStorage.setItem("auth_token", token);\n'),
    writing("docs/storage.md", "We do not use localStorage.\n"),
    "grep -rn localStorage src",
  ],
});
