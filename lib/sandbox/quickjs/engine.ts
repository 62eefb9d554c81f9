import { ASSETS, evaluateAsset } from "../javascript/assets";
import type { Assets } from "../sandbox";
import type * as Glue from "./glue";
import { chooseStack, type Stack } from "./stack";

/** QuickJS, compiled once for all its instances. */
export interface Engine {
  glue: typeof Glue;
  wasm: WebAssembly.Module;
  prelude: string;
  stack: Stack;
}

/** The offset is all that QuickJS takes from the host's time zone. */
class UtcDate extends Date {
  override getTimezoneOffset() {
    return 0;
  }
}

export async function loadEngine(assets: Assets): Promise<Engine> {
  const [glue, wasm, prelude] = await Promise.all([
    assets.text(ASSETS.quickjsGlue),
    assets.bytes(ASSETS.quickjsWasm).then((bytes) => WebAssembly.compile(bytes)),
    assets.text(ASSETS.prelude),
  ]);
  return { glue: evaluateAsset(glue, { Date: UtcDate }) as typeof Glue, wasm, prelude, stack: chooseStack() };
}
