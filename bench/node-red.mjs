// The peer. NODE_RED names the folder of its package, and NODE_RED_NODE the Node.js to run it on, if not this one.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startProcess } from "./process.mjs";

const SETTINGS = {
  uiHost: "127.0.0.1",
  uiPort: 0,
  flowFile: "flows.json",
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false, allowUpdate: false } },
  editorTheme: { palette: { catalogues: [] } },
};

/** An HTTP input, a function node for each script, and a response. A script reads `input` and assigns `result`. */
function nodesOf(name, scripts) {
  const functions = scripts.map((code) => ({
    type: "function",
    func: `const input = msg.payload, last_output = input; let result;\n${code}\nmsg.payload = result; return msg;`,
  }));
  const nodes = [{ type: "http in", url: `/${name}`, method: "post" }, ...functions, { type: "http response" }];
  return nodes.map((node, at) => ({
    ...node,
    id: `${name}.${at}`,
    z: "tab",
    wires: at < nodes.length - 1 ? [[`${name}.${at + 1}`]] : [],
  }));
}

/** Serves each list of scripts at `/NAME`. Gives nothing when no install is named. */
export async function startNodeRed(scriptsByName) {
  const { NODE_RED, NODE_RED_NODE = process.execPath } = process.env;
  if (!NODE_RED) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "runnel-bench-"));
  const nodes = Object.entries(scriptsByName).flatMap(([name, scripts]) => nodesOf(name, scripts));
  writeFileSync(join(folder, "flows.json"), JSON.stringify([{ id: "tab", type: "tab" }, ...nodes]));
  writeFileSync(join(folder, "settings.js"), `module.exports = ${JSON.stringify(SETTINGS)}`);
  const args = [join(NODE_RED, "red.js"), "--userDir", folder, "--no-telemetry"];
  const launch = () => startProcess(NODE_RED_NODE, args, {}, /running at (http:\/\/[^/]+)/);
  let running = await launch();

  // It says where it listens a moment before its flows answer.
  async function send(...request) {
    const text = await running.send(...request);
    return text.includes("Cannot POST") ? send(...request) : text;
  }

  return {
    get url() {
      return running.url;
    },
    send,
    memoryMib: () => running.memoryMib(),
    async restart(whileStopped) {
      await running.stop();
      await whileStopped?.();
      running = await launch();
    },
    async stop() {
      // One that is in an endless loop heeds no other signal.
      await running.stop("SIGKILL");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
