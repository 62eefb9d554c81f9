// The acceptance cases that need no server, played in the preview of a browser far from UTC, and held against the server.
import { openPreviewPage } from "@/lib/preview/testing/open-page";
import byArguments from "./acceptance/cases/arguments.mjs";
import core from "./acceptance/cases/core.mjs";
import expressions from "./acceptance/cases/expressions.mjs";
import fidelity from "./acceptance/cases/fidelity.mjs";
import flows from "./acceptance/cases/flows.mjs";
import items from "./acceptance/cases/items.mjs";
import network from "./acceptance/cases/network.mjs";
import styles from "./acceptance/cases/styles.mjs";
import values from "./acceptance/cases/values.mjs";
import { check } from "./acceptance/kit.mjs";
import { expect, longIf, test } from "./support";

test.use({ timezoneId: "Asia/Kathmandu", locale: "de-DE" });

const reachesOut = (flow) => /"kind":"http"|"networkAccess"|"allowedEnvVars"/.test(JSON.stringify(flow));
const onlyRuns = (play) => /^async play\(\{\s*run\s*\}\)/.test(String(play)) && !/\b(open|closed)\./.test(String(play));
// One preview keeps one seed, so that values do not flicker.
const needsNewSeeds = (name) => name.startsWith("random numbers differ");

const comparable = ({ status, output, state, error, steps }) => ({
  status,
  output,
  state,
  error: error && { code: error.code, reason: error.reason, step: error.step },
  // Where a limit strikes depends on timing.
  place:
    error?.reason === "timeout" || error?.reason === "memory" ? null : [error?.message, error?.line, error?.column],
  steps: Object.entries(steps).map(([key, { status, logs, limits }]) => ({ key, status, logs, limits })),
});

for (const [group, casesOf] of Object.entries({
  core,
  values,
  expressions,
  fidelity,
  styles,
  items,
  byArguments,
  network,
  flows,
})) {
  test(`the ${group} cases`, longIf(!["core", "values"].includes(group)), async ({ page, request, upstream }) => {
    const mock = await upstream(() => ({ body: "reached" }));
    await openPreviewPage(page);

    async function run({ name: _name, expect: wanted = {}, ...body }) {
      const record = JSON.parse(await page.evaluate((text) => previewRequest(text), JSON.stringify(body)));
      expect(record.status, JSON.stringify(record.error)).toBe(wanted.status ?? "succeeded");
      check(record, wanted);
      return record;
    }

    async function playBoth(one) {
      const { name: _name, expect: _expect, ...body } = one;
      const headers = { "content-type": "application/json" };
      const [previewed, reply] = await Promise.all([
        run(one),
        request.post("/api/v1/runs", { headers, data: JSON.stringify(body) }),
      ]);
      expect(comparable(previewed)).toEqual(comparable((await reply.json()).data));
    }

    const cases = casesOf({ open: mock, closed: mock }).filter((one) =>
      one.play ? onlyRuns(one.play) && !needsNewSeeds(one.name) : !reachesOut(one.flow),
    );
    expect(cases.length).toBeGreaterThan(0);
    const faults = [];
    for (const one of cases)
      await (one.play ? one.play({ run }) : playBoth(one)).catch((error) =>
        faults.push(`${one.name}: ${error.message}`),
      );
    expect(faults).toEqual([]);
    expect(mock.requests).toEqual([]);
  });
}
