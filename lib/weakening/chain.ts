import { Node } from "./syntax.ts";

/** One step of `expect(total).not.toBe(5)`. */
export interface Link {
  name: string;
  /** Undefined if it is not called. */
  args?: Node[];
}

/** An expression as a chain of names and calls. A start that is no name becomes an argument of a nameless link. */
export function chainOf(expression: Node): Link[] {
  const node = expression.bare;
  const [first, last] = [node.children[0], node.children.at(-1)!];
  if (node.role === "name") return [{ name: node.text.replace(/!$/, "") }];
  if (node.role === "member" && first !== last) return [...chainOf(first), { name: last.text.replace(/!$/, "") }];
  if (node.role !== "call" || first === last) return [{ name: "", args: [node] }];
  const links = chainOf(first);
  if (links.at(-1)!.args) links.push({ name: "" });
  links.at(-1)!.args = argumentsIn(last);
  return links;
}

/** Python's grammar gives `name=value` as three nodes, which are joined here. */
function argumentsIn(list: Node): Node[] {
  const args: Node[] = [];
  for (let at = 0; at < list.children.length; at++) {
    const [name, sign, value] = list.children.slice(at, at + 3);
    if (sign?.type === "AssignOp" && value) {
      const keyword = new Node(list.source, "Keyword", undefined, name.from, value.to);
      keyword.children.push(value);
      args.push(keyword);
      at += 2;
    } else args.push(name);
  }
  return args;
}

/** `it.skip.each` for `it.skip.each(rows)("name", run)`. */
export function calleeOf(links: Link[]): string {
  return links.map(({ name }) => name).filter(Boolean).join(".");
}
