import { expect } from "vitest";
import { ownUpstream } from "@/lib/server/testing/use-server";
import { node, runImported, START, workflow } from "./workflows";

export const pick = (value) => ({ __rl: true, mode: "list", value });
let count = 0;

/** `one` makes a node with the app's connection, and `sent` lists the requests since it was last asked. */
export async function connectApp(server, app, answer) {
  const { url, requests } = await ownUpstream((request) => ({ json: answer(request) }));
  const name = `app${++count}`;
  await server.api.connections.create({ name, app, baseUrl: url, auth: { type: "bearer", token: "a-test-token" } });
  const one = (type, version, parameters) => node("It", type, version, parameters, { credentials: { any: { name } } });
  const sent = () =>
    requests
      .splice(0)
      .map(({ method, url, text }) => [
        `${method} ${decodeURIComponent(url)}`,
        /^[[{]/.test(text) ? JSON.parse(text) : decodeURIComponent(text),
      ]);
  async function play(...given) {
    const source = { ...workflow([START, one(...given)]), settings: { timezone: "Europe/Lisbon" } };
    const { run, itemsOf } = await runImported(server, source);
    expect(run.error).toBeNull();
    return itemsOf("It");
  }
  return { url, one, sent, play };
}
