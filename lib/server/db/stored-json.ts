import { createHash } from "node:crypto";
import { parseJson } from "@/lib/flow/json-text";

/** Text that this server wrote. It passed the limits that held then, which may since have been lowered. */
export const parseStored = <Value>(text: string): Value => parseJson(text, Infinity) as Value;

export const hashOf = (text: string): string => createHash("sha256").update(text).digest("base64url");
