import { expect, test } from "vitest";
import { libpqEnvironment } from "./libpq";

test.each([
  ["sslmode=no-verify", { PGSSLMODE: "require" }],
  ["ssl=no-verify", { PGSSLMODE: "require" }],
  ["ssl=1", { PGSSLMODE: "require" }],
  ["sslmode=require&uselibpqcompat=true", { PGSSLMODE: "require" }],
  ["sslmode=verify-full", { PGSSLMODE: "verify-full" }],
  ["sslmode=disable", { PGSSLMODE: "disable" }],
  ["schema=public&connection_limit=5", {}],
  ["options=-c%20work_mem%3D8MB", { PGOPTIONS: "-c work_mem=8MB" }],
  ["password=other&host=/run/postgresql", { PGPASSWORD: "other", PGHOST: "/run/postgresql" }],
])("an address with %s is put as libpq takes it", (query, variables) => {
  expect(libpqEnvironment(`postgresql://runnel:p%40ss@db.test:6432/flows?${query}`)).toEqual({
    ...{ PGHOST: "db.test", PGPORT: "6432", PGUSER: "runnel", PGPASSWORD: "p@ss", PGDATABASE: "flows" },
    ...variables,
  });
});
