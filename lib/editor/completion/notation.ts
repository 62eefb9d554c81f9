import { formatPath, type Path } from "@/lib/flow/json";

export type Notation = "javascript" | "typescript" | "python" | "template" | "jsonata" | "json";

export const pythonSubscript = (key: string | number): string => `[${JSON.stringify(key)}]`;

const JSONATA_WORDS = new Set(["and", "or", "in", "true", "false", "null", "function"]);

export const jsonataName = (key: string): string =>
  /^[\p{L}_][\p{L}\d_]*$/u.test(key) && !JSONATA_WORDS.has(key) ? key : `\`${key}\``;

/** JSONata starts from `last_output`, and has the other names as variables. */
function jsonataPath([root, ...keys]: Path): string {
  const rest = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${jsonataName(key)}`)).join("");
  if (root !== "last_output") return `$${root}${rest}`;
  return rest.startsWith(".") ? rest.slice(1) : `$${rest}`;
}

const WRITERS: Record<Notation, (path: Path) => string> = {
  javascript: formatPath,
  typescript: formatPath,
  python: ([root, ...keys]) => `${root}${keys.map(pythonSubscript).join("")}`,
  template: (path) => `{{${formatPath(path)}}}`,
  json: (path) => `{{${formatPath(path)}}}`,
  jsonata: jsonataPath,
};

/** The text that reads a path, whose first key is a top-level name. */
export const writePath = (path: Path, notation: Notation): string => WRITERS[notation](path);
