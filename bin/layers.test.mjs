import { expect, test } from "vitest";
import { layerProblems } from "./layers.mjs";

const problemsOf = (files) => layerProblems(new Map(Object.entries(files)), { "lib/server": ["base", "db"] });

test("imports that follow the layers pass", async () => {
  const files = {
    "lib/server/base/log.ts": 'import "pino"',
    "lib/server/db/index.ts": 'import { log } from "../base/log"',
    "lib/server/server.ts": 'import { db } from "./db"',
  };
  expect(await problemsOf(files)).toEqual([]);
});

test.each([
  ["a type", 'import type { Db } from "../db"', "lib/server/db/index.ts"],
  ["a late import", 'const load = () => import("@/lib/server/db")', "lib/server/db/index.ts"],
  ["the file that builds the parts", 'export { start } from "../server"', "lib/server/server.ts"],
])("%s from a later layer is named", async (_name, source, target) => {
  expect(await problemsOf({ "lib/server/base/log.ts": source, [target]: "" })).toEqual([
    `lib/server/base/log.ts imports ${target}, which is in a later layer.`,
  ]);
});

test("a cycle of folders is named once, at any depth, though no two files form one", async () => {
  const problems = await problemsOf({
    "components/form/a/one.tsx": 'import "../b/one"',
    "components/form/a/two.ts": "",
    "components/form/b/one.ts": 'import "@/components/form/c/deep/one"',
    "components/form/c/deep/one.ts": 'import "../../a/two"',
  });
  expect(problems).toEqual([
    expect.stringContaining("components/form/a, components/form/b, components/form/c form a cycle"),
  ]);
});
