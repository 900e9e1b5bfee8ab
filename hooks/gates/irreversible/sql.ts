const NOT_CODE =
  /--[^\n]*|\/\*(?!!)[^]*?(?:\*\/|$)|'[^']*(?:'|$)|"[^"]*(?:"|$)|`[^`]*(?:`|$)|\$(\w{0,30})\$[^]*?(?:\$\1\$|$)/g;
const NOT_MYSQL_CODE =
  /(?:--|#)[^\n]*|\/\*(?!!)[^]*?(?:\*\/|$)|'[^'\\]*(?:\\[^][^'\\]*)*(?:'|$)|"[^"]*(?:"|$)|`[^`]*(?:`|$)/g;
const NAME = String.raw`(?:IF (?:NOT )?EXISTS )?([^\s(]+)`;
const NAMES = String.raw`(?:IF EXISTS )?([^\s(,]+(?: ?, ?[^\s(,]+){0,100})`;
const CREATE = new RegExp(`^CREATE (?:TEMP |TEMPORARY |UNLOGGED )?(?:TABLE|DATABASE|SCHEMA) (?!IF )${NAME}`, "i");
const DROP = new RegExp(`^DROP (?:TABLE|DATABASE|SCHEMA|KEYSPACE|OWNED BY) ${NAMES}`, "i");
const TRUNCATE = new RegExp(`^TRUNCATE (?:TABLE )?(?:ONLY )?${NAMES}`, "i");
const DROP_COLUMN = new RegExp(
  `^ALTER TABLE (?:ONLY )?${NAME} (?:.*? )?DROP (?!CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|DEFAULT|NOT|IDENTITY|EXPRESSION)`,
  "i",
);
const EVERY_ROW =
  /(?:^|[()] ?)(?:DELETE FROM (?:ONLY )?([^\s()]+)|DELETE ([^\s()]+)$|UPDATE (?:ONLY )?([^\s()]+) (?:AS )?(?:\w+ )?SET )/i;
const NARROWED = /\b(?:WHERE\b(?! ?(?:1 ?= ?1|true|1) ?(?:$|RETURNING))|LIMIT|JOIN)/i;

/** The statements of a script with comments gone, strings emptied and names unquoted. */
function statementsOf(sql: string, isMysql: boolean): string[] {
  const code = sql.replace(isMysql ? NOT_MYSQL_CODE : NOT_CODE, (part: string, _tag, at: number) => {
    if (/^["`]/.test(part)) return part.slice(1, -1).replace(/\W|^(?=(?:where|limit|join|drop)$)/gi, "_");
    // The body of a DO block runs at once, unlike a function's.
    const runs = part[0] === "$" && /\bDO\s*$/i.test(sql.slice(Math.max(0, at - 12), at));
    if (runs) return `;${part.replace(/\$\w*\$|\b(?:BEGIN|THEN|LOOP)\b/gi, ";").replace(NOT_CODE, " ")}`;
    return /^['$]/.test(part) ? "''" : " ";
  });
  return code.replace(/\/\*!\d*|\*\//g, " ").split(/;|^[ \t]*(?:GO|[\\.][a-z].*)[ \t]*$/im)
    .map((statement) => statement.replace(/\s+/g, " ").trim());
}

/** What a SQL script would destroy, as phrases. What it made itself, or rolls back, does not count. */
export function destructiveSql(sql: string, isMysql = false): string[] {
  const found: string[] = [], made = new Set<string>();
  let begun: number | undefined;
  for (const written of statementsOf(sql, isMysql)) {
    const statement = written.replace(/^EXPLAIN (?:ANALY[SZ]E |\([^)]*ANALY[SZ]E[^)]*\) )/i, "");
    if (/^(BEGIN|START TRANSACTION)\b/i.test(statement)) begun = found.length;
    else if (/^(COMMIT|END)\b/i.test(statement)) begun = undefined;
    else if (/^ROLLBACK(?! TO)/i.test(statement) && begun !== undefined) {
      // MySQL commits by itself at a DROP, a TRUNCATE or an ALTER.
      for (const act of found.splice(begun)) if (isMysql && !act.includes("without WHERE")) found.push(act);
      begun = undefined;
    }
    const created = CREATE.exec(statement)?.[1];
    if (created) made.add(created.toLowerCase());
    const loss = lossIn(statement);
    if (loss && loss.targets.some((name) => !made.has(name.toLowerCase()))) found.push(loss.act.slice(0, 100));
  }
  return found;
}

function lossIn(statement: string): { act: string; targets: string[] } | undefined {
  const whole = DROP.exec(statement) ?? TRUNCATE.exec(statement);
  if (whole) return { act: whole[0], targets: whole[1].split(/ ?, ?/) };
  const altered = DROP_COLUMN.exec(statement)?.[1];
  if (altered) return { act: `ALTER TABLE ${altered} DROP`, targets: [altered] };
  const rows = /^(DELETE|UPDATE|WITH)\b/i.test(statement) && EVERY_ROW.exec(statement);
  if (!rows || NARROWED.test(ownClauses(statement.slice(rows.index + rows[0].length)))) return undefined;
  const target = rows[1] ?? rows[2] ?? rows[3];
  return { act: `${rows[3] ? "UPDATE" : "DELETE FROM"} ${target} without WHERE`, targets: [target] };
}

/** The rest of a statement without what stands in brackets, since a subquery's WHERE narrows only the subquery. */
function ownClauses(rest: string): string {
  let own = "", open = 0;
  for (const piece of rest.split(/([()])/)) {
    if (piece === ")" && --open < 0) break;
    if (open === 0) own += piece;
    if (piece === "(") open++;
  }
  return own;
}
