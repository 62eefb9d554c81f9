import assert from "node:assert/strict";
import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";

const TOKENS = 200;

export const tokens = {
  about: `what checking one of ${TOKENS} tokens adds to a request: GET /info against GET /api/health, which has no check and a shorter answer`,
  async measure(server) {
    let made;
    for (let count = 0; count < TOKENS; count++)
      made = await server.api("POST", "/tokens", { name: `Token ${count}`, role: "viewer" });
    const get = (path, token, expected) => async () =>
      assert.match(await server.send("GET", path, undefined, { authorization: `Bearer ${token}` }), expected);
    const works = [
      get("/api/health", made.token, /"ok"/),
      get("/api/v1/info", made.token, /"role":"viewer"/),
      get("/api/v1/info", server.token, /"role":"owner"/),
    ];
    await sampleInTurn(works, { rounds: 500 });
    const [openMs, ...checkedMs] = (await sampleInTurn(works, { rounds: 1000 })).map(median);
    return ["API token", "RUNNEL_ADMIN_TOKEN"].map((name, at) => ({
      Token: name,
      Request: formatMs(checkedMs[at]),
      Added: formatMs(checkedMs[at] - openMs),
      Target: "0.3 ms",
    }));
  },
};
