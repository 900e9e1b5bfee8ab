import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { COMMENT_LINE, SOURCE_FILES } from "./source_files.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";

/** How a string of SQL starts, and what tells it from a sentence that starts alike. */
const START = "\\s*(?:select|insert|update|delete|drop|where)\\s";
const CLAUSE = "(?:\\b(?:where|order by|insert into|delete from|drop table) |\\bvalues ?\\(|\\bset \\w+ ?=|\\* from )";

/** Each kind of string, with what marks a value in it. */
const BUILT = [
  [`(?<![\\w)>\\]])\`${START}[^\`]*`, "[^]*?\\$\\{"],
  [`(?:\\bf|\\$)(?:"(?:"")?${START}[^"]*|'(?:'')?${START}[^']*)`, "[^]*?\\{"],
  [`(?:"${START}[^"\\n]*"|'${START}[^'\\n]*')\\s*(?:[+%]\\s*[\\w(]|\\.format\\(|\\.\\s*\\$)`, ""],
  [`"${START}[^"\\n]*`, ".*?(?:[#$]\\{|\\$[a-z_])"],
  [`\\b(?:sprintf|format!?)\\(\\s*"${START}[^"]*`, "[^]*?(?:%[sv]|\\{)"],
];

/** A value that is joined into a query can change the query. A tagged template binds its values, and passes. */
export const gate: GateBody = definePreset({
  description: "No SQL is built by joining or interpolating strings.",
  why: "A query that is put together from strings invites injection.",
  notes: ["It matches patterns, so a query that is built over several statements passes."],
  turnOff: "In code that builds queries for others, such as an ORM.",
  modeWhenOn: "deny",
  options: {
    paths: { type: "paths", default: SOURCE_FILES, description: "The files that are judged." },
    except: { type: "patterns", default: [], description: "A line with one of these is let through." },
  },
  rules: ({ paths, except }) => [{
    id: "sql-strings",
    writes: paths,
    adds: BUILT.map(([within, hole]) => ({ pattern: CLAUSE + hole, within, ignoreCase: true })),
    except: { text: [COMMENT_LINE, ...writtenPatterns(except)] },
    message: "Put a placeholder in the query, and pass the value as a parameter.",
  }],
  catches: [
    writing("src/db.ts", "db.query(`SELECT name\n  FROM carts WHERE id = ${id}`);\n"),
    writing("src/db.ts", 'db.query("DELETE FROM carts WHERE id = " + id);\n'),
    writing("db.py", 'cursor.execute(f"UPDATE carts SET total = {total}")\n'),
    writing("db.py", "cursor.execute(\"select * from carts where id = '%s'\" % cart)\n"),
    writing("db.go", 'query := fmt.Sprintf("SELECT name FROM carts WHERE id = %s", id)\n'),
    writing("db.php", '$db->query("SELECT name FROM carts WHERE id = $id");\n'),
  ],
  spares: [
    writing("src/db.ts", 'db.query("SELECT name FROM carts WHERE id = $1", [id]);\n'),
    writing("src/db.ts", "await sql`SELECT name FROM carts WHERE id = ${id}`;\n"),
    writing("src/db.ts", 'const query = "SELECT name FROM carts WHERE id = ? " +\n  "ORDER BY name";\n'),
    writing("src/menu.ts", "const hint = `Select an item from ${list}`;\n"),
    writing("db.py", 'cursor.execute("SELECT name FROM carts WHERE id = %s", (cart,))\n'),
  ],
});
