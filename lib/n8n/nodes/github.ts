import type { Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, js, keyOf } from "../source";
import { appScript, operation, pathOf, requesting } from "./app";

/** A link ends in the name. */
const nameIn = (given: unknown) =>
  typeof given === "string" ? given.replace(/\/+$/, "").replace(/^https:.*\//, "") : given;

function fileWork(parameters: Parameters, { owner, repo }: Record<string, unknown>): string {
  const way = parameters.choice("operation", ["create", "edit", "get", "list"]);
  const more = parameters.group("additionalParameters");
  const branch = more.group("branch").optional("branch");
  const path = `String(${js(parameters.value("filePath", ""))}).split("/").map(encodeURIComponent).join("/")`;
  const start = `const url = ${pathOf("repos", [owner, repo], "contents/")} + ${path};\n`;
  const reading = requesting({ url: code("url"), query: { ref: branch ?? more.optional("reference") } });
  if (way === "list" || (way === "get" && !parameters.flag("asBinaryProperty", true)))
    return `${start}return ${reading};`;
  if (way === "get") {
    const file = `await this.helpers.prepareBinaryData(Buffer.from(json.content, "base64"), json.name)`;
    return `${start}const [{ json }] = ${reading};\nreturn { json: $json, binary: { ...$binary, ${keyOf(parameters.value("binaryPropertyName", "data"))}: ${file} } };`;
  }
  parameters.only("binaryData", false);
  const json = {
    message: parameters.value("commitMessage", ""),
    content: code(`Buffer.from(${js(parameters.value("fileContent", ""))}).toString("base64")`),
    ...{ branch, sha: way === "edit" ? code("sha") : undefined },
  };
  const current = way === "edit" ? `const [{ json: { sha } }] = ${reading};\n` : "";
  return `${start}${current}return ${requesting({ method: "PUT", url: code("url"), json })};`;
}

export const github: Converter = {
  label: "GitHub",
  types: ["github"],
  versions: [1, 1.1],
  becomes: "Creating an issue, commenting on one, and listing, reading and writing files",
  convert(parameters, context) {
    parameters.ignore("authentication");
    const resource = parameters.choice("resource", ["issue", "file"]);
    const params = { owner: nameIn(parameters.value("owner", "")), repo: nameIn(parameters.value("repository", "")) };
    if (resource === "file") return appScript("github", context, "GitHub: a file", fileWork(parameters, params));
    const text = parameters.value("body", "");
    const each = (list: string, name: string) => parameters.list(list).map((one) => one.value(name, ""));
    const work =
      parameters.choice("operation", ["create", "createComment"]) === "create"
        ? operation("createIssue", {
            params,
            body: {
              title: parameters.value("title", ""),
              body: text,
              labels: each("labels", "label"),
              assignees: each("assignees", "assignee"),
            },
          })
        : operation("createComment", {
            params: { ...params, issue_number: parameters.value("issueNumber", 0) },
            body: { body: text },
          });
    return appScript("github", context, "GitHub: write to an issue", `return ${work};`);
  },
};
