import { LRUCache } from "lru-cache";
import { MEGABYTE } from "@/lib/flow/limits";
import type { GuestMessage } from "@/lib/script/guest/protocol";
import { answerAtOnce } from "../javascript/answers";
import type { Bundles } from "../javascript/assets";
import type { Plan } from "../javascript/plan";
import { Patches } from "../patch";
import type { Assets } from "../sandbox";
import { loadEngine } from "./engine";
import { Instance, type Image } from "./instance";

const MAX_IDLE_INSTANCES = 4;
/** WebAssembly memory never shrinks, so an instance that grew past this is let go. */
const MAX_KEPT_BYTES = 48 * MEGABYTE;
const MAX_IMAGE_BYTES = 48 * MEGABYTE;

export type Pool = Awaited<ReturnType<typeof createPool>>;

/** Hands out instances in a fresh state, with the wanted bundles already loaded. */
export async function createPool(assets: Assets, bundles: Bundles) {
  const [engine] = await Promise.all([loadEngine(assets), bundles.fetch([])]);
  const first = await Instance.create(engine);
  const answer = (header: string) => answerAtOnce(JSON.parse(header) as GuestMessage, bundles);
  first.send = answer;
  const base = first.boot(engine.prelude);
  const images = new LRUCache<string, Image>({ maxSize: MAX_IMAGE_BYTES, sizeCalculation: ({ heap }) => heap.length });
  /** `holds` is set once an instance has been restored and not used since. */
  const idle: { instance: Instance; holds?: Image }[] = [{ instance: first }];
  const patches = new Patches();
  let lastImage = base;

  async function makeImage(instance: Instance, names: readonly string[]): Promise<Image> {
    instance.restore(base);
    instance.send = answer;
    for (const name of names) instance.deliver({ event: ["preload", name] });
    await instance.runJobs();
    const image = instance.snapshot(base.layout);
    images.set(names.join(), image);
    return image;
  }

  return {
    layout: base.layout,

    async take(names: readonly string[]): Promise<Instance> {
      let image = names.length ? images.get(names.join()) : base;
      if (!image) await bundles.fetch(names);
      const ready = idle.findLastIndex(({ holds }) => holds === image);
      const { instance, holds } = idle.splice(ready, 1)[0] ?? { instance: await Instance.create(engine) };
      image ??= images.get(names.join()) ?? (await makeImage(instance, names));
      if (holds !== image) instance.restore(image);
      lastImage = image;
      return instance;
    },

    /** Call it on an instance that has just been taken. */
    prepare(instance: Instance, { code, settings }: Plan): void {
      const { memory, image } = instance;
      const prepare = () => instance.prepare(code, settings);
      if (settings.probe) prepare();
      else patches.prepare(`${image.id} ${JSON.stringify(settings)}${code}`, memory, image, prepare);
    },

    /** Only for an instance whose last call returned, or was halted by its host. */
    giveBack(instance: Instance): void {
      instance.onInterrupt = undefined;
      instance.send = answer;
      if (idle.length < MAX_IDLE_INSTANCES && instance.memory.buffer.byteLength <= MAX_KEPT_BYTES)
        idle.push({ instance });
    },

    /** Restores the used instances now, on the guess that the next run is like the last. */
    async warm(): Promise<void> {
      if (idle.length === 0) idle.push({ instance: await Instance.create(engine) });
      for (const spare of idle) if (!spare.holds) spare.instance.restore((spare.holds = lastImage));
    },
  };
}
