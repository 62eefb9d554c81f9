// A visitor cannot choose a session. The server makes each, and signs it for one flow and one member.
import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { ApiError } from "@/lib/sdk";

const signatureOf = (key: Buffer, holder: string, id: string) =>
  createHmac("sha256", key).update(`${holder} ${id}`).digest("hex").slice(0, 32);

/** The flow is told the `id`, which opens nothing without the rest of the `ticket`. */
export function sessionOf(key: Buffer, holder: string, ticket?: string | null): { id: string; ticket: string } {
  if (!ticket) {
    const id = randomBytes(16).toString("hex");
    return { id, ticket: `${id}.${signatureOf(key, holder, id)}` };
  }
  const [, id = "", signature = ""] = /^([\da-f]{32})\.([\da-f]{32})$/.exec(ticket) ?? [];
  if (id && timingSafeEqual(Buffer.from(signature), Buffer.from(signatureOf(key, holder, id)))) return { id, ticket };
  throw new ApiError(
    403,
    "FORBIDDEN",
    "This session is not one that this chat gave you. Start a new chat, with no session.",
  );
}
