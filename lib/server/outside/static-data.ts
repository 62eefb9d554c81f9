import { changeStaticData, readStaticData } from "@/lib/actions/static-data";
import { performer } from "./performer";

export const staticDataPerformers = [
  performer(readStaticData, ({ key }, { world, caller }) => world.staticData().get(key, caller.entry)),
  performer(changeStaticData, async ({ key, from, to }, { world, caller }) => {
    await world.staticData().change(key, from, to, caller.entry);
    return null;
  }),
];
