// A socket does not outlive its script, so nothing here is journalled: a script that starts again connects again.
import { z } from "zod";
import type { SocketEvent, SocketOpening } from "@/lib/script/network";
import { defineAction } from "./define-action";
import { hostTargets } from "./grants";

const withId = z.object({ id: z.int() });
const onOpenSocket = { touches: () => [], changes: () => false, deed: () => "uses a WebSocket" };

export const socketOpen = defineAction<SocketOpening>()({
  name: "socket.open",
  input: withId.extend({
    url: z.string(),
    protocols: z.array(z.string()),
    headers: z.array(z.tuple([z.string(), z.string()])),
  }),
  touches: ({ url }) => hostTargets(url),
  changes: () => false,
  deed: ({ url }) => `opens a WebSocket to ${url}`,
  counts: "fetchCount",
  refused: (refusal) => ({ refusal }),
});

export const socketNext = defineAction<SocketEvent[]>()({ name: "socket.next", input: withId, ...onOpenSocket });

export const socketSend = defineAction<null>()({
  name: "socket.send",
  input: withId.extend({ message: z.union([z.object({ text: z.string() }), z.object({ base64: z.string() })]) }),
  ...onOpenSocket,
});

export const socketClose = defineAction<null>()({
  name: "socket.close",
  input: withId.extend({ code: z.int().optional(), reason: z.string().optional() }),
  ...onOpenSocket,
});
