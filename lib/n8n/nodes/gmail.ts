import { versions, type Context, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, ITEM, js } from "../source";
import { appScript, limitOf, operation, pathOf, polling, requesting, SINCE } from "./app";

function contentOf(parameters: Parameters, usualType: string) {
  const { options } = parameters;
  options.ignore("appendAttribution");
  const files = options
    .list("attachmentsUi.attachmentsBinary")
    .map((one) => code(`...${call("n8n.attachments", ITEM, one.value("property", "data"))}`));
  return {
    [parameters.choice("emailType", ["html", "text"], usualType)]: parameters.value("message", ""),
    attachments: files.length > 0 ? files : undefined,
  };
}

const headOf = ({ options }: Parameters, to: unknown, subject: unknown) => ({
  ...{ to, subject },
  cc: options.optional("ccList"),
  bcc: options.optional("bccList"),
  replyTo: options.optional("replyTo"),
});

function callOf(parameters: Parameters): [summary: string, call: string] {
  if (parameters.choice("resource", ["message", "draft"]) === "draft") {
    parameters.choice("operation", ["create"]);
    const head = headOf(parameters, parameters.options.value("sendTo", ""), parameters.value("subject", ""));
    return ["create a draft", operation("createDraft", { body: { ...head, ...contentOf(parameters, "text") } })];
  }
  const chosen = parameters.choice("operation", [
    "send",
    "reply",
    "markAsRead",
    "markAsUnread",
    "addLabels",
    "removeLabels",
  ]);
  if (chosen === "send") {
    const head = headOf(parameters, parameters.value("sendTo", ""), parameters.value("subject", ""));
    return ["send a message", operation("sendMessage", { body: { ...head, ...contentOf(parameters, "html") } })];
  }
  const params = { id: parameters.value("messageId", "") };
  if (chosen === "reply")
    return ["reply to the sender", operation("replyToMessage", { params, body: contentOf(parameters, "html") })];
  const labels = chosen.startsWith("mark") ? ["UNREAD"] : parameters.value("labelIds", []);
  const body = { [["addLabels", "markAsUnread"].includes(chosen) ? "addLabelIds" : "removeLabelIds"]: labels };
  return ["change labels", operation("changeLabels", { params, body })];
}

/** How messages become items. */
function mannerOf(parameters: Parameters, { remark }: Context) {
  const simple = parameters.flag("simple", true);
  const { options } = parameters;
  const prefix = options.text("dataPropertyAttachmentsPrefixName", "attachment_");
  remark(
    simple
      ? "An item has id, threadId, labels, From, To, Subject, internalDate and a snippet, and no other field."
      : "An item has id, threadId, labelIds, from, to, cc, subject, date, text and html, and no headers.",
  );
  return { simple, files: !simple && options.flag("downloadAttachments") ? prefix : undefined };
}

function filtersOf(parameters: Parameters, usualStatus: string) {
  const filters = parameters.group("filters");
  filters.only("includeSpamTrash", false);
  return {
    ...filters.pick("q", "sender", "labelIds", "receivedAfter", "receivedBefore"),
    readStatus: filters.choice("readStatus", ["both", "unread", "read"], usualStatus),
  };
}

function readingOf(parameters: Parameters, context: Context): string | undefined {
  const [resource, way] = [parameters.text("resource", "message"), parameters.text("operation")];
  if (resource !== "message" || (way !== "get" && way !== "getAll")) return undefined;
  const wanted =
    way === "get"
      ? { id: parameters.value("messageId", "") }
      : { ...filtersOf(parameters, "both"), limit: limitOf(parameters, 50) };
  return `return await ${call("n8n.gmailItems", code("app"), wanted, mannerOf(parameters, context))};`;
}

function plainRequestOf(parameters: Parameters): string | undefined {
  const resource = parameters.text("resource", "message");
  if (resource === "label") {
    if (parameters.choice("operation", ["getAll", "create"]) === "create")
      return `return ${requesting({ method: "POST", url: "labels", json: { name: parameters.value("name", "") } })};`;
    return `const { labels } = ${operation("listLabels", {})};\nreturn labels.slice(0, ${js(limitOf(parameters, 50))}).map((json) => ({ json }));`;
  }
  if (resource !== "thread") return undefined;
  const way = parameters.choice("operation", ["addLabels", "removeLabels"], "getAll");
  const json = { [way === "addLabels" ? "addLabelIds" : "removeLabelIds"]: parameters.value("labelIds", []) };
  return `return ${requesting({ method: "POST", url: pathOf("threads", [parameters.value("threadId", "")], "modify"), json })};`;
}

export const gmailTrigger: Converter = {
  label: "Gmail Trigger",
  types: ["gmailTrigger"],
  versions: versions(1, 1.3),
  becomes: "A schedule with New items",
  isTrigger: true,
  convert(parameters, context) {
    parameters.ignore("authentication");
    parameters.choice("event", ["messageReceived"]);
    const hasDrafts = parameters.group("filters").flag("includeDrafts");
    const wanted = {
      ...filtersOf(parameters, "unread"),
      receivedAfter: code("since"),
      withoutDrafts: !hasDrafts || undefined,
    };
    const lines = `${SINCE}\nreturn await n8n.gmailItems(app, ${js(wanted)}, ${js(mannerOf(parameters, context))});`;
    return polling(parameters, context, appScript("gmail", context, "Gmail: read new messages", lines, false), {
      key: "json.id",
      first: "all",
    });
  },
};

export const gmail: Converter = {
  label: "Gmail",
  types: ["gmail"],
  versions: versions(2, 2.2),
  becomes: "Reading, sending, replying, drafts and labels",
  convert(parameters, context) {
    parameters.ignore("authentication");
    const reading = readingOf(parameters, context);
    if (reading) return appScript("gmail", context, "Gmail: read messages", reading);
    const plain = plainRequestOf(parameters);
    if (plain) return appScript("gmail", context, "Gmail", plain);
    if (parameters.options.optional("senderName")) context.remark("It is sent under the account's own name.");
    const [summary, work] = callOf(parameters);
    if (summary.startsWith("reply") && !parameters.options.flag("replyToSenderOnly"))
      context.remark("The reply goes to the sender alone.");
    return appScript("gmail", context, `Gmail: ${summary}`, `return ${work};`);
  },
};
