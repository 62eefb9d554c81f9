import { toItems } from "@/lib/script/n8n/items";
import { isForEach } from "./recognise-n8n";
import type { HintRule } from "./hint";

export const otherItemMode: HintRule = ({ script, config, record, scope }) => {
  if (config.style !== "n8n") return [];
  if (config.each) {
    const fix = { label: "Run once for all items", config: { each: undefined } };
    const returnsList = record.error?.message.includes("and returns a list");
    return returnsList ? [{ message: "This looks like a script for all items at once.", fix }] : [];
  }
  const count = isForEach(script) ? toItems(scope.lastOutput).length : 0;
  const fix = { label: "Run for each item", config: { each: true } };
  return count > 1 ? [{ message: `The script runs once, and so reads only the first of ${count} items.`, fix }] : [];
};
