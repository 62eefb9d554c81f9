// Cuts TypeScript's own declarations down to what the sandboxes have, so that nothing else is offered.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";

const WEB_GLOBALS =
  `console setTimeout clearTimeout setInterval clearInterval queueMicrotask URL URLSearchParams TextEncoder
  TextDecoder atob btoa structuredClone crypto performance AbortController AbortSignal Event EventTarget DOMException`.split(
    /\s+/,
  );
const NETWORK_GLOBALS = ["fetch", "Headers", "Request", "Response", "WebSocket"];
const ONLY_MEMBERS = new Map([
  ["SubtleCrypto", ["digest", "importKey", "exportKey", "generateKey", "sign", "verify"]],
  ["Blob", ["size", "type", "slice", "bytes", "arrayBuffer", "text"]],
  ["Performance", ["now"]],
]);

const read = (name) => readFileSync(join(dirname(ts.getDefaultLibFilePath({})), `lib.${name}.d.ts`), "utf8");

function withReferences(name, seen = new Set()) {
  if (seen.has(name)) return "";
  seen.add(name);
  const text = read(name);
  const earlier = ts.preProcessFile(text).libReferenceDirectives.map(({ fileName }) => withReferences(fileName, seen));
  // A file that is a module would turn the whole text into one.
  const isModule = ts.isExternalModule(ts.createSourceFile(name, text, ts.ScriptTarget.Latest));
  return [...earlier, isModule ? "" : text.replace(/^\/\/\/.*$/gm, "")].join("\n");
}

const nameOf = (statement) => (statement.name ?? statement.declarationList?.declarations[0].name)?.text;
const isValue = (statement) => ts.isVariableStatement(statement) || ts.isFunctionDeclaration(statement);

function textOf(statement) {
  const kept = ts.isInterfaceDeclaration(statement) && ONLY_MEMBERS.get(nameOf(statement));
  if (!kept) return statement.getFullText();
  const members = statement.members.filter((member) => kept.includes(member.name?.text));
  return `\ninterface ${nameOf(statement)} {${members.map((member) => member.getFullText()).join("")}\n}`;
}

export function standardTypes() {
  const { statements } = ts.createSourceFile("web.d.ts", read("webworker"), ts.ScriptTarget.Latest, true);
  const values = (names) =>
    statements
      .filter((one) => isValue(one) && names.includes(nameOf(one)))
      .map(textOf)
      .join("");
  const [web, network] = [values(WEB_GLOBALS), values(NETWORK_GLOBALS)];

  const unused = new Set(statements.filter((one) => ts.isInterfaceDeclaration(one) || ts.isTypeAliasDeclaration(one)));
  // The editor declares these three globals for each script, since a variable of the flow may take their place.
  const used = [`${web}${network} Blob File FormData`];
  for (const text of used) {
    const words = new Set(text.replace(/\/\*[^]*?\*\//g, "").match(/\w+/g));
    for (const type of unused) if (words.has(nameOf(type)) && unused.delete(type)) used.push(textOf(type));
  }
  return { language: withReferences("es2025"), web: web + used.slice(1).join(""), network };
}
