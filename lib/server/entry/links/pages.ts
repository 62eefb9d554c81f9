import { html } from "hono/html";
import type { ApiError } from "@/lib/sdk";
import type { Question } from "@/lib/steps/answer";
import { formFields, type Filled } from "../forms/fields";
import { noticePage, plainPage } from "../forms/page";

export function approvalPage({ title, message, fields }: Question, filled?: Filled) {
  const heading = title.trim() || "Your approval is needed";
  // Enter presses a form's first button. This one is disabled, so nothing is approved by accident.
  return plainPage(
    filled ? 422 : 200,
    heading,
    html`<p class="eyebrow">Approval</p>
      <h1>${heading}</h1>
      ${message && html`<p class="message">${message}</p>`}
      <form method="post">
        <button disabled hidden></button>
        ${formFields(fields, filled)}
        <div class="buttons">
          <button name="approved" value="false" formnovalidate>Reject</button>
          <button name="approved" value="true" class="primary">Approve</button>
        </div>
      </form>`,
  );
}

export const callbackPage = () =>
  plainPage(
    200,
    "Confirm",
    html`<h1>Ready to go on?</h1>
      <p class="message">Something is waiting for an answer at this link. Nothing happens until you confirm.</p>
      <form method="post">
        <div class="buttons"><button class="primary">Confirm</button></div>
      </form>`,
  );

export function thanksPage(isApproved?: boolean) {
  const heading = isApproved === undefined ? "Thank you" : isApproved ? "Approved" : "Rejected";
  return noticePage(200, heading, "Your answer has been recorded. You can close this page.");
}

const HEADINGS: Record<number, string> = {
  401: "Sign in to answer",
  403: "This is for members",
  404: "This link is not valid",
  409: "This link has been used",
  410: "This link has expired",
  503: "Not ready yet",
};

export function refusalPage({ status, message }: ApiError, path: string) {
  const signIn = html`<a class="button primary" href="/sign-in?next=${encodeURIComponent(path)}">Sign in</a>`;
  const again = html`<a class="button" href="${path}">Try again</a>`;
  const action = status === 401 ? signIn : [403, 404, 409, 410].includes(status) ? undefined : again;
  return noticePage(status, HEADINGS[status] ?? "That did not work", message, action);
}
