import { randomBytes } from "node:crypto";
import { html } from "hono/html";
import { jsonToText } from "@/lib/flow/json-text";
import type { WebhookReply } from "@/lib/host";
import type { ApiError } from "@/lib/sdk";
import type { Hook } from "../webhooks/webhooks";
import { formFields, type Filled } from "./fields";
import { noticePage, plainPage } from "./page";

/** Tells one filling of the form from the next. */
export const TICKET = "_ticket";

const titleOf = ({ config }: Hook) => config.title.trim() || "Form";

/** A fault that has no field to stand beside, as after the form has changed, is named at the top. */
function alertOf({ config }: Hook, { faults }: Filled) {
  if (faults.size === 0) return undefined;
  const strays = [...faults.keys()].filter((name) => !config.fields.some((field) => field.name === name));
  const text = strays[0]
    ? `The form has no field "${strays[0].slice(0, 100)}", and may have changed. Check it, and send it again.`
    : `Nothing was sent yet. Correct ${faults.size === 1 ? "the field that is" : `the ${faults.size} fields that are`} marked.`;
  return html`<p class="alert" role="alert">${text}</p>`;
}

export function formPage(hook: Hook, filled: Filled) {
  const { description, fields } = hook.config;
  const hasFiles = fields.some(({ type }) => type === "file");
  return plainPage(
    filled.faults.size > 0 ? 422 : 200,
    titleOf(hook),
    html`<h1>${titleOf(hook)}</h1>
      ${description && html`<p class="message">${description}</p>`} ${alertOf(hook, filled)}
      <form method="post" enctype="${hasFiles ? "multipart/form-data" : "application/x-www-form-urlencoded"}">
        <input type="hidden" name="${TICKET}" value="${randomBytes(16).toString("base64url")}" />
        ${formFields(fields, filled)}
        <div class="buttons"><button class="primary">Send</button></div>
      </form>`,
    { mayRedirect: true },
  );
}

const backTo = (path: string, words: string) => html`<a class="button" href="${path}">${words}</a>`;

export const thanksPage = ({ path }: Hook) =>
  noticePage(200, "Thank you", "Your answer has been sent. You can close this page.", backTo(path, "Send another"));

export const textPage = (hook: Hook, { status, body }: WebhookReply) =>
  plainPage(
    status,
    titleOf(hook),
    html`<h1>${titleOf(hook)}</h1>
      <p class="message answer">${jsonToText(body)}</p>
      <div class="buttons">${backTo(hook.path, "Back to the form")}</div>`,
  );

/** The visitor is told nothing of the cause, which may hold the project's data. */
export const apologyPage = ({ path }: Hook, runId: string) =>
  noticePage(
    500,
    "Sorry, that did not work",
    `Your answer arrived, but it could not be dealt with. If you ask for help, give this reference:\n${runId}`,
    backTo(path, "Back to the form"),
  );

const HEADINGS: Record<number, string> = {
  401: "Sign in to use this form",
  403: "This form is for members",
  404: "There is no form here",
  413: "That is too large",
  429: "Please wait a moment",
};

export async function refusalPage({ status, message, details }: ApiError, { pathname, search }: URL) {
  const path = pathname + search;
  const signIn = html`<a class="button primary" href="/sign-in?next=${encodeURIComponent(path)}">Sign in</a>`;
  const action =
    status === 401 ? signIn : [403, 404, 429].includes(status) ? undefined : backTo(path, "Back to the form");
  const page = await noticePage(status, HEADINGS[status] ?? "That did not work", message, action);
  return details.retryAfter
    ? { ...page, headers: { ...page.headers, "retry-after": String(details.retryAfter) } }
    : page;
}
