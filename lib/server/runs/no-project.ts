import { DEFAULT_SCRIPT_QUOTA_MS } from "@/lib/host";
import { nameOfFile, type FileValue } from "@/lib/flow/file";
import { lazy } from "@/lib/flow/lazy";
import { stepError } from "@/lib/flow/step-error";
import { NOUNS, type ResourceKind } from "../db/resource";
import { copiedItems } from "./copied-items";
import { inlineWriter } from "./run-files";
import type { EnterProject } from "./run-project";
import { copiedValues } from "./run-values";
import { createStaticData } from "./static-data";

const absent = (kind: ResourceKind) => (name: string) =>
  Promise.reject(
    stepError("config", `There is no ${NOUNS[kind]} "${name}" here: only a server holds a project's ${NOUNS[kind]}s.`),
  );

const onlyOnServer = (file: FileValue) =>
  Promise.reject(stepError("config", `${nameOfFile(file)} is stored on a server. Here, give it with its base64.`));

/** For a flow that is run from a file. */
export const NO_PROJECT: EnterProject = (_execution, { egress }) => ({
  project: {
    scriptQuotaMs: DEFAULT_SCRIPT_QUOTA_MS,
    savedScript: absent("script"),
    secret: absent("secret"),
    connections: (names) => Promise.all(names.map(absent("connection"))),
  },
  world: {
    egress: {
      ...egress,
      send: (request, signal) =>
        request.connection === undefined ? egress.send(request, signal) : absent("connection")(request.connection),
    },
    http: (request, signal) =>
      request.connection === undefined ? egress.http(request, signal) : absent("connection")(request.connection),
    files: { sizeOf: onlyOnServer, read: onlyOnServer, create: () => inlineWriter(egress.limits) },
    servers: () => ({
      sql: ({ connection }) => absent("connection")(connection),
      send: ({ connection }) => absent("connection")(connection),
    }),
    api: absent("connection"),
    openCollection: absent("collection"),
    values: lazy(() => copiedValues()),
    staticData: lazy(() => createStaticData(() => copiedValues()).forSteps),
    takeItems: copiedItems(),
    runTool: absent("tool"),
    describeTool: absent("tool"),
    stream: ({ connection = "" }) => absent("connection")(connection),
    session: () => ({ read: async () => [], add: async () => {} }),
    countTokens() {},
  },
});
