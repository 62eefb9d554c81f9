// A bundle of its own, loaded by the first request.
export { Agent, WebSocket } from "undici";
