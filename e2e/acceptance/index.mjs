import { setTimeout as sleep } from "node:timers/promises";
import { startUpstream } from "@/lib/server/testing/upstream";
import agents from "./cases/agents.mjs";
import byArguments from "./cases/arguments.mjs";
import containers from "./cases/containers.mjs";
import core from "./cases/core.mjs";
import repeats from "./cases/debugger.mjs";
import deliveries from "./cases/deliveries.mjs";
import durable from "./cases/durable.mjs";
import exchanges from "./cases/exchanges.mjs";
import expressions from "./cases/expressions.mjs";
import fidelity from "./cases/fidelity.mjs";
import filters from "./cases/filters.mjs";
import flows from "./cases/flows.mjs";
import items from "./cases/items.mjs";
import module from "./cases/module.mjs";
import network from "./cases/network.mjs";
import project from "./cases/project.mjs";
import publishing from "./cases/publishing.mjs";
import remembering from "./cases/remembering.mjs";
import replay from "./cases/replay.mjs";
import secrets from "./cases/secrets.mjs";
import spreadsheets from "./cases/spreadsheets.mjs";
import styles from "./cases/styles.mjs";
import unsettled from "./cases/unsettled.mjs";
import values from "./cases/values.mjs";

export const GROUPS = {
  agents,
  containers,
  core,
  values,
  fidelity,
  expressions,
  styles,
  items,
  arguments: byArguments,
  network,
  module,
  unsettled,
  exchanges,
  debugger: repeats,
  deliveries,
  durable,
  flows,
  filters,
  project,
  publishing,
  remembering,
  replay,
  secrets,
  spreadsheets,
};

/** The server's environment that the cases expect. */
export const environmentFor = ({ open }) => ({
  RUNNEL_ALLOW_PRIVATE_HOSTS: open.host,
  AUTOMATE_PUBLIC_REGION: "north",
  AUTOMATE_PUBLIC_UNLISTED: "unlisted",
  PRIVATE_MARKER: "must-stay-on-the-server",
});

const withHits = (upstream) => ({
  ...upstream,
  hits: (path) => upstream.requests.filter((request) => path === undefined || request.path === path).length,
});

/** Two servers for the cases to call. The operator exempts `open`, and nothing may ever reach `closed`. */
export async function startMocks() {
  const closed = withHits(await startUpstream(() => ({ body: "reached" })));
  const routes = new Map();
  const open = withHits(
    await startUpstream(async (request) => {
      const { method, path, query, headers, text } = request;
      const route = routes.get(path.split("/")[1]);
      if (route) return (await route.answer(request, route.calls.push(request))) ?? { json: {} };
      const page = Number(query.page);
      if (path === "/pages") return { json: { rows: [page * 10, page * 10 + 1], next: page < 3 ? page + 1 : null } };
      if (path === "/missing") return { status: 404, json: { problem: "gone" } };
      if (path === "/to-closed") return { status: 302, headers: { location: closed.url } };
      if (path.startsWith("/flaky") && open.hits(path) < 3) return { status: 503, json: {} };
      if (path === "/slow") await sleep(Number(query.ms), undefined, { ref: false });
      const token = headers["x-token"] ?? null;
      return { json: { method, query, token, tokenLength: token?.length ?? 0, text } };
    }),
  );
  /** A new address, with all under it. `answer` gets each request, and how many there have been. */
  open.route = (answer = () => undefined) => {
    const [name, calls] = [`route-${routes.size}`, []];
    routes.set(name, { answer, calls });
    return { url: `${open.url}/${name}`, calls };
  };
  return { open, closed, close: () => [open, closed].forEach((upstream) => upstream.close()) };
}
