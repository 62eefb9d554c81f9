// Pages for people who have no account. They have no script but Runnel's own, and `html` escapes all that is put into them.
import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import type { Reply } from "../../base/http/reply";

export type Html = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; --ground: #f3f6f6; --surface: #fff; --line: #c6d0d2; --fg: #142226; --muted: #46585d;
  --accent: #066f7c; --on-accent: #fff; --danger: #bb2732 }
@media (prefers-color-scheme: dark) { :root { --ground: #0b1113; --surface: #11191c; --line: #36464b; --fg: #e4edee;
  --muted: #a5b5b9; --accent: #4cc9d1; --on-accent: #04191c; --danger: #ff8f8f } }
* { box-sizing: border-box }
body { margin: 0; padding: clamp(1rem, 10vh, 6rem) 1rem; background: var(--ground); color: var(--fg);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 30rem; margin: auto; padding: clamp(1.25rem, 5vw, 2rem); background: var(--surface); border-radius: 1rem;
  box-shadow: 0 1px 2px #0c1b1f14, 0 8px 24px -8px #0c1b1f29 }
h1 { margin: 0; font-size: 1.375rem; line-height: 1.25; font-weight: 600; letter-spacing: -.01em }
.eyebrow { margin: 0 0 .5rem; color: var(--accent); font-size: .8125rem; font-weight: 600 }
.message { margin: .75rem 0 0; color: var(--muted); white-space: pre-wrap }
.field { margin-top: 1.25rem }
label { display: block; margin-bottom: .375rem; font-size: .875rem; font-weight: 500 }
label small { color: var(--muted); font-size: inherit; font-weight: 400 }
label.tick { display: flex; gap: .625rem; align-items: center; margin: 0; font-size: 1rem; font-weight: 400 }
input, select, textarea, button, .button { width: 100%; min-height: 2.75rem; padding: .5625rem .75rem; color: inherit; font: inherit;
  background: var(--surface); border: 1px solid var(--line); border-radius: .5rem }
textarea { display: block; resize: vertical }
[type=checkbox] { flex: none; width: 1.25rem; min-height: 1.25rem; margin: 0; accent-color: var(--accent) }
[type=file] { padding: .375rem; color: var(--muted); cursor: pointer }
::file-selector-button { height: 1.875rem; margin-right: .75rem; padding: 0 .75rem; color: var(--fg); font: inherit; font-size: .875rem;
  font-weight: 500; background: var(--ground); border: 1px solid var(--line); border-radius: .3125rem; cursor: pointer }
.note { margin: .375rem 0 0; color: var(--muted); font-size: .875rem }
.answer { color: inherit }
.alert { margin: 1.25rem 0 0; padding: .625rem .75rem; color: var(--danger); font-size: .875rem; border: 1px solid; border-radius: .5rem }
[aria-invalid=true] { border-color: var(--danger) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
.fault { margin: .375rem 0 0; color: var(--danger); font-size: .875rem }
.buttons { display: flex; gap: .75rem; margin-top: 1.75rem }
button, .button { font-weight: 600; text-align: center; text-decoration: none; cursor: pointer }
.primary { color: var(--on-accent); background: var(--accent); border-color: var(--accent) }`;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'";

const HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "content-security-policy": `${POLICY}; form-action 'self'`,
  "x-content-type-options": "nosniff",
  // With no referrer at all, a browser would hide the origin of the page's own form too.
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
  "x-robots-tag": "noindex",
};

/** A browser holds a redirect after a form to `form-action` too, so a page whose flow may redirect goes without. */
export async function plainPage(
  status: number,
  title: string,
  content: Html,
  { mayRedirect = false, style = "", script = "" } = {},
): Promise<Reply> {
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        ${raw(`<style>${STYLE}${style}</style>`)}
      </head>
      <body>
        <main>${content}</main>
        ${script && raw(`<script type="module">${script}</script>`)}
      </body>
    </html>`;
  const policy = [
    mayRedirect ? POLICY : HEADERS["content-security-policy"],
    ...(script
      ? [`script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`, "connect-src 'self'"]
      : []),
  ];
  return {
    status,
    headers: { ...HEADERS, "content-security-policy": policy.join("; ") },
    body: String(page),
  };
}

export const noticePage = (status: number, heading: string, message: string, action?: Html) =>
  plainPage(
    status,
    heading,
    html`<h1>${heading}</h1>
      <p class="message">${message}</p>
      ${action && html`<div class="buttons">${action}</div>`}`,
  );
