import { html } from "hono/html";
import type { ApiError } from "@/lib/sdk";
import { noticePage, plainPage } from "../forms/page";
import type { Hook } from "../webhooks/webhooks";

const STYLE = `
body { height: 100dvh; padding: clamp(0px, 4vw - 1.5rem, 2rem) }
main { display: flex; flex-direction: column; max-width: 44rem; height: 100%; padding: 0 }
@media (max-width: 37.5rem) { main { border-radius: 0 } }
header { display: flex; gap: 1rem; align-items: start; padding: 1rem 1.25rem; border-bottom: 1px solid var(--line) }
header div { flex: 1 }
h1 { font-size: 1.125rem; line-height: 2rem }
header .message { margin: 0; font-size: .875rem }
button { flex: none; width: auto }
button:disabled { opacity: .55; cursor: default }
#new { min-height: 2rem; padding: 0 .75rem; font-size: .875rem; font-weight: 500 }
#log { display: flex; flex: 1; flex-direction: column; gap: .75rem; padding: 1.25rem; overflow-y: auto; outline-offset: -2px }
#log:empty::before { content: "Write a message to begin."; margin: auto; color: var(--muted) }
#log p { align-self: start; max-width: 85%; margin: 0; padding: .5rem .875rem; white-space: pre-wrap;
  background: var(--ground); border-radius: 1rem }
#log p:empty::before { content: "…"; color: var(--muted) }
#log .visitor { align-self: end; color: var(--on-accent); background: var(--accent) }
#log .waiting, #log .failed { color: var(--muted); font-size: .875rem; background: none; border: 1px dashed var(--line) }
#log .failed { color: var(--danger); border-color: currentColor }
form { display: flex; gap: .5rem; align-items: end; padding: 0 1.25rem 1.25rem }
textarea { max-height: 10rem; resize: none; field-sizing: content }`;

// What anyone wrote goes in by textContent, so it stays text. The tab keeps the conversation through a reload.
const SCRIPT = `
const [log, form, box, send, fresh] = ["#log", "form", "textarea", "form button", "#new"].map((one) => document.querySelector(one));
const name = "chat " + location.pathname;
let chat = { lines: [] };
try { chat = JSON.parse(sessionStorage.getItem(name)) ?? chat } catch {}
const lost = (why) => ({ kind: "failed", text: why ?? "The connection was lost before the answer came." });

function show(line, changes) {
  Object.assign(line, changes);
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 48;
  const node = log.children[chat.lines.indexOf(line)] ?? log.appendChild(document.createElement("p"));
  node.className = line.kind;
  node.textContent = line.text;
  if (isAtEnd || line.kind === "visitor") log.scrollTop = log.scrollHeight;
  try { sessionStorage.setItem(name, JSON.stringify(chat)) } catch {}
}

const post = (body, accept) => fetch(location.href, {
  method: "POST",
  headers: { accept, "content-type": "application/json" },
  body: JSON.stringify({ ...body, session: chat.session }),
});

function end(line, { status, reply, runId }) {
  const text = status === "answered" ? reply || "Done."
    : status === "waiting" ? "This will take a while. The answer appears here, as long as this page is open."
    : "Sorry, that did not work. If you ask for help, give this reference: " + runId;
  if (line.kind !== status) show(line, { kind: status, text, runId });
  if (status === "waiting") setTimeout(() => look(line), 2000);
}

async function look(line) {
  if (!chat.lines.includes(line)) return;
  const response = await post({ runId: line.runId }, "application/json").catch(() => {});
  const body = await response?.json().catch(() => {});
  if (!chat.lines.includes(line)) return;
  if (!body || response.status === 429 || response.status >= 500) setTimeout(() => look(line), 10000);
  else if (response.ok) end(line, body);
  else show(line, lost(body.error.message));
}

async function ask(message, line) {
  const response = await post({ message }, "text/event-stream");
  if (!response.ok) {
    box.value ||= message;
    const { error } = await response.json();
    return show(line, lost(response.status === 429 ? "Too many messages. Wait a minute, then send this again." : error.message));
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let held = "", read; !(read = await reader.read()).done; ) {
    const rows = (held + read.value).split("\\n");
    held = rows.pop();
    for (const row of rows.filter((one) => one.startsWith("data:"))) {
      const event = JSON.parse(row.slice(5));
      if (event.type === "session") chat.session = event.session;
      else if (event.type === "text") show(line, { text: line.text.slice(0, event.from) + event.text });
      else end(line, event);
    }
  }
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const message = box.value.trim();
  if (!message || send.disabled) return;
  const lines = [{ kind: "visitor", text: message }, { kind: "writing", text: "" }];
  chat.lines.push(...lines);
  lines.forEach((line) => show(line));
  box.value = "";
  box.focus();
  send.disabled = fresh.disabled = log.ariaBusy = true;
  await ask(message, lines[1]).catch(() => {});
  if (lines[1].kind === "writing") show(lines[1], lost());
  send.disabled = fresh.disabled = log.ariaBusy = false;
};
box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
fresh.onclick = () => {
  chat = { lines: [] };
  log.replaceChildren();
  box.focus();
  sessionStorage.removeItem(name);
};
for (const line of chat.lines) {
  show(line, line.kind === "writing" && lost());
  if (line.kind === "waiting") look(line);
}`;

export function chatPage({ config }: Hook) {
  const title = config.title.trim() || "Chat";
  return plainPage(
    200,
    title,
    html`<header>
        <div>
          <h1>${title}</h1>
          ${config.description && html`<p class="message">${config.description}</p>`}
        </div>
        <button id="new" type="button">New chat</button>
      </header>
      <div id="log" role="log" aria-label="Conversation" tabindex="0"></div>
      <form>
        <textarea rows="1" aria-label="Message" placeholder="Message" autofocus></textarea>
        <button class="primary">Send</button>
      </form>`,
    { style: STYLE, script: SCRIPT },
  );
}

const HEADINGS: Record<number, string> = {
  401: "Sign in to use this chat",
  403: "This chat is for members",
  404: "There is no chat here",
};

export function refusalPage({ status, message }: ApiError, { pathname, search }: URL) {
  const signIn = html`<a class="button primary" href="/sign-in?next=${encodeURIComponent(pathname + search)}"
    >Sign in</a
  >`;
  return noticePage(status, HEADINGS[status] ?? "That did not work", message, status === 401 ? signIn : undefined);
}
