import type { Json } from "@/lib/flow/json";
import { newMark } from "@/lib/flow/json-text";

/** Stands for the value of the script ahead, in the names of a `NextScript`. It is a list of items, so no style changes it. */
export const FED_VALUE: Json = [{ json: { fed: newMark() } }];
