import { expect, test } from "vitest";
import { spawnRunnel } from "@/lib/server/testing/cli-process";
import { failing, webhook } from "@/lib/server/testing/flows";
import { TEST_TOKEN } from "@/lib/server/testing/people";
import { sharedServer } from "@/lib/server/testing/use-server";

const server = sharedServer();
const retry = (...args) => spawnRunnel(["retry", ...args], { RUNNEL_URL: server.url, RUNNEL_TOKEN: TEST_TOKEN }).ended;

test("it retries the failed runs that a search finds, and never all of them by accident", async () => {
  const { call } = await server.publish(webhook({}, failing()));
  const wanted = (await call('"A-1"')).headers.get("x-runnel-run-id");
  await call('"B-2"');
  expect((await retry()).code).toBe(2);
  expect(await retry("--search", "A-1")).toMatchObject({ code: 0, stdout: "Retrying 1 of 1 run.\n" });
  expect((await server.api.runs.list()).data.flatMap(({ retryOf }) => retryOf ?? [])).toEqual([wanted]);
});
