import type { Converter } from "../converter";
import { appScript, operation } from "./app";

/** A link ends in the name. */
const nameIn = (given: unknown) =>
  typeof given === "string" ? given.replace(/\/+$/, "").replace(/^https:.*\//, "") : given;

export const github: Converter = {
  label: "GitHub",
  types: ["github"],
  versions: [1, 1.1],
  becomes: "Creating an issue, and commenting on one",
  convert(parameters, context) {
    parameters.ignore("authentication");
    parameters.choice("resource", ["issue"]);
    const params = { owner: nameIn(parameters.value("owner", "")), repo: nameIn(parameters.value("repository", "")) };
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
