// What a guest and the server's bridge say to each other about the network.

export const NETWORK_OFF_MESSAGE =
  "Network access is disabled for this step. Allow it under the step's Network Access setting.";

/** Text crosses as it is, which spares the guest from decoding it. */
export type WireBody = { text: string } | { base64: string };

export type SocketOpening = { protocol: string } | { refusal: string };

export type SocketEvent = { message: WireBody } | { code: number; reason: string; wasClean: boolean; error?: string };
