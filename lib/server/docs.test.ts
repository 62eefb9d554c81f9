import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ERROR_CODES } from "@/lib/sdk/common";
import { ROUTES } from "./entry/api/routes";
import { PACKAGE_ROOT } from "./base/installation";
import { environmentSchema } from "./base/settings";
import { AS_OWNER } from "./testing/people";
import { ownServer } from "./testing/use-server";

const page = (name) => readFileSync(join(PACKAGE_ROOT, "docs", name), "utf8");

test("the manual lists every route with its role, and every error code", () => {
  const listed = [...page("api.md").matchAll(/^\| `([A-Z]+ \/\S*)` +\| (\w+)/gm)].map(
    ([, route, role]) => `${route} ${role}`,
  );
  expect(listed.sort()).toEqual(ROUTES.map(({ method, path, role }) => `${method} ${path} ${role}`).sort());
  expect(ERROR_CODES.filter((code) => !page("api.md").includes(`\`${code}\``))).toEqual([]);
});

test("the manual lists every setting", () => {
  expect(Object.keys(environmentSchema.shape).filter((name) => !page("settings.md").includes(`| \`${name}\``))).toEqual(
    [],
  );
});

test("the manual's first request works", async () => {
  const [, path, body] = /^curl http:\/\/[^/]+(\S+) -H "[^"]+" -d '([^']+)'/m.exec(page("api.md"));
  const response = await fetch((await ownServer()).url + path, { method: "POST", headers: AS_OWNER, body });
  expect((await response.json()).data.output).toBe(42);
});
