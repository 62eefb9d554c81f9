// Runs the built bundles in this process, as the preview's worker does. A V8 isolate for each case would take far longer.
import { readFileSync } from "node:fs";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { bundlePath } from "@/lib/script/library-catalog";

const loaded = new Map();

function load(name) {
  if (!loaded.has(name)) {
    const module = { exports: {} };
    (0, eval)(readFileSync(`public/sandbox/${bundlePath(name)}`, "utf8"))(module, module.exports, load);
    loaded.set(name, module.exports);
  }
  return loaded.get(name);
}

const answer = (request, content) =>
  load("formats")
    .open()
    .answer(request, content, async (part) => load(`formats-${part}`).open());

const AUTO = { filename: "", contentType: "", format: "auto", sheet: "", headerRow: null, delimiter: "", encoding: "" };

export const reading = (bytes, settings = {}) =>
  answer({ read: { ...AUTO, ...DEFAULT_SIZE_LIMITS, select: {}, ...settings } }, Buffer.from(bytes).toString("base64"));

/** The value, or the refusal's message. */
export async function read(bytes, settings) {
  const { value, refusal } = await reading(bytes, settings);
  return refusal?.message ?? value;
}

export async function write(rows, format, delimiter = ",") {
  const { value, refusal } = await answer({ write: { format, delimiter } }, rows);
  return refusal?.message ?? Buffer.from(value, "base64");
}
