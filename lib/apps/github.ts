import { anyObject, describe, flag, integer, limit, list, longText, object, oneOf, text, texts, type App } from "./app";

const repository = { "owner!": text("The account that has the repository."), "repo!": text("The repository's name.") };
const one = { ...repository, "issue_number!": integer("The number of the issue, or of the pull request.") };
const state = { state: oneOf("Open ones, unless given.", "open", "closed", "all") };
const details = {
  body: longText("In Markdown."),
  labels: list(text(), "All of its labels, by name."),
  assignees: list(text(), "All of its assignees, by login."),
};
const person = object({ id: integer(), ...texts("login html_url") });
const label = object({ id: integer(), ...texts("name color") });
const common = {
  id: integer(),
  number: integer(),
  ...texts("title body state html_url created_at updated_at closed_at"),
  user: person,
  labels: list(label),
  assignees: list(person),
};
const issue = object({ ...common, comments: integer(), pull_request: object(texts("html_url")) });
const branch = object(texts("ref sha"));

export const github: App = {
  id: "github",
  name: "GitHub",
  keywords: ["git", "repository", "ticket"],
  baseUrl: "https://api.github.com",
  auth: { type: "bearer" },
  key: {
    label: "Personal access token",
    url: "https://github.com/settings/personal-access-tokens",
    steps: "Generate a token for your repositories, with the permissions that the flow needs, such as Issues.",
  },
  headers: { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" },
  check: "user",
  document: describe({
    createIssue: {
      route: "POST /repos/{owner}/{repo}/issues",
      summary: "Create an issue",
      params: repository,
      body: { "title!": text(), ...details },
      reply: issue,
    },
    createComment: {
      route: "POST /repos/{owner}/{repo}/issues/{issue_number}/comments",
      summary: "Comment on an issue or a pull request",
      params: one,
      body: { "body!": details.body },
      reply: object({ id: integer(), ...texts("body html_url created_at"), user: person }),
    },
    updateIssue: {
      route: "PATCH /repos/{owner}/{repo}/issues/{issue_number}",
      summary: "Change or close an issue",
      params: one,
      body: { state: oneOf("", "open", "closed"), title: text(), ...details },
      reply: issue,
    },
    addLabels: {
      route: "POST /repos/{owner}/{repo}/issues/{issue_number}/labels",
      summary: "Add labels",
      params: one,
      body: { "labels!": list(text(), "By name.") },
      reply: list(label),
    },
    listIssues: {
      route: "GET /repos/{owner}/{repo}/issues",
      summary: "List issues",
      description: "The newest come first. Pull requests are left out.",
      params: {
        ...repository,
        ...state,
        labels: text("Names, with commas between them."),
        since: text("Only those changed since this time.", { example: "2030-01-31T09:00:00Z" }),
        ...limit(),
      },
      reply: list(object({ ...common, comments: integer() })),
      adapter: "github.pages",
    },
    listPullRequests: {
      route: "GET /repos/{owner}/{repo}/pulls",
      summary: "List pull requests",
      params: { ...repository, ...state, base: text("Only those into this branch."), ...limit() },
      reply: list(object({ ...common, merged_at: text(), draft: flag(), head: branch, base: branch })),
      adapter: "github.pages",
    },
    getLatestRelease: {
      route: "GET /repos/{owner}/{repo}/releases/latest",
      summary: "Read the latest release",
      params: repository,
      reply: object({
        id: integer(),
        ...texts("tag_name name body html_url published_at"),
        assets: list(object({ ...texts("name browser_download_url"), size: integer() })),
      }),
    },
    runWorkflow: {
      route: "POST /repos/{owner}/{repo}/actions/workflows/{workflow_id}/dispatches",
      summary: "Run a workflow",
      params: { ...repository, "workflow_id!": text("Its file's name, or its id.", { example: "deploy.yml" }) },
      body: { "ref!": text("A branch or a tag.", { example: "main" }), inputs: anyObject("Its inputs, by name.") },
    },
  }),
};
