// The preview as browser tests drive it: `preview(steps, options)` runs a chain of steps, each given as a code config.
import { loadFlow } from "@/lib/engine/load-flow";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { createPreview } from "../index";

const instance = createPreview();

function preview(configs, options = {}) {
  const steps = configs.map(({ kind = "code", ...config }, at) => ({ key: `s${at}`, kind, config }));
  const edges = steps.map(({ key }, at) => ({ from: steps[at - 1]?.key ?? "start", to: key }));
  const flow = loadFlow({ runnel: 1, name: "Test", steps: [{ key: "start", kind: "trigger" }, ...steps], edges });
  return instance.run({ flow, mode: "previous", step: steps.at(-1).key, ...options });
}

/** Takes and gives JSON text, as the API does, so that big integers and odd keys cross unchanged. */
async function previewRequest(text) {
  const { flow, ...options } = parseJson(text);
  return stringifyJson(await instance.run({ flow: loadFlow(flow), ...options }));
}

Object.assign(globalThis, { preview, previewRequest, disposePreview: instance.dispose });
