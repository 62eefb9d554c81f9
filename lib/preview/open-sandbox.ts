import { failure, messageOf } from "@/lib/flow/step-error";
import { RemoteSandbox } from "@/lib/sandbox/remote";
import { holdOrder, type Texts } from "./large-texts";

export type PreviewRuntime = "quickjs" | "pyodide" | "formats";

export interface PreviewSandbox extends RemoteSandbox {
  /** Gives the worker the large texts that the next run refers to. */
  hold(texts: Texts): void;
}

// The worker inherits this. It allows no request at all: the page fetches the interpreter's files and hands them in.
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' 'wasm-unsafe-eval'; worker-src data:";

async function fetchAsset(path: string): Promise<Response> {
  const response = await fetch(`/sandbox/${path}`);
  if (!response.ok) throw new Error(`/sandbox/${path} answered ${response.status}`);
  return response;
}

const fetchText = async (path: string) => (await fetchAsset(path)).text();

async function startWorker(
  frame: HTMLIFrameElement,
  runtime: PreviewRuntime,
  ports: MessagePort[],
  isWanted: () => boolean,
) {
  const [frameCode, workerCode] = await Promise.all([
    fetchText("preview/frame.js"),
    fetchText(`preview/${runtime}.js`),
  ]);
  if (!isWanted()) return;
  // Without `allow-same-origin` the frame's origin is opaque: it has none of the viewer's cookies or storage.
  frame.setAttribute("sandbox", "allow-scripts");
  frame.hidden = true;
  frame.title = "Preview sandbox";
  frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${frameCode}</script>`;
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(workerCode, "*", ports), { once: true });
  document.body.append(frame);
}

/** A sandbox in a worker in a frame of its own. Closing it removes the frame, which ends the worker. */
export function openSandbox(runtime: PreviewRuntime): PreviewSandbox {
  const frame = document.createElement("iframe");
  const messages = new MessageChannel();
  const trouble = new MessageChannel();
  const sandbox = new RemoteSandbox({
    send: (command) =>
      messages.port1.postMessage(
        command,
        command.type === "answer" && typeof command.body !== "string" ? [command.body.buffer] : [],
      ),
    readAsset: async (path) => new Uint8Array(await (await fetchAsset(path)).arrayBuffer()),
    closed() {
      messages.port1.close();
      trouble.port1.close();
      frame.remove();
    },
  });
  const giveUp = (cause: unknown) =>
    sandbox.close(failure("unavailable", `The preview's interpreter failed: ${messageOf(cause)}.`));
  messages.port1.onmessage = ({ data }) => sandbox.receive(data);
  trouble.port1.onmessage = ({ data }) => giveUp(data);
  startWorker(frame, runtime, [messages.port2, trouble.port2], () => !sandbox.isClosed).catch(giveUp);
  let held = new Set<number>();
  return Object.assign(sandbox, {
    hold(texts: Texts) {
      // Half-typed code may read nothing, and the next key will need them again.
      if (texts.size === 0) return;
      messages.port1.postMessage(holdOrder(texts, held));
      held = new Set(texts.keys());
    },
  });
}
