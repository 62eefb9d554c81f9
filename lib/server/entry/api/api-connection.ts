import type { WebType } from "@/lib/flow/connection-types";
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { DocumentError } from "@/lib/openapi/source";
import type { ConnectionChanges } from "@/lib/sdk";
import { httpChanges } from "@/lib/sdk/connections";
import type { ConnectionOf, Content, HttpSettings } from "../../db/resource";
import { loadDocument } from "../../outside/apis/load-document";
import { httpConnectionOf } from "./http-connection";
import type { Caller } from "./resource-routes";
import { refuse } from "./sealing";

type Given = Pick<ConnectionChanges, keyof typeof httpChanges> & { name: string; type?: WebType };

async function appNamed(id: string) {
  const { APPS, findApp } = await import("@/lib/apps");
  return findApp(id) ?? refuse(`There is no app "${id}". There are ${APPS.map((app) => app.id).join(", ")}.`);
}

async function read(given: Json, { vault }: Caller) {
  const { api, url } = await loadDocument(given, vault.egress).catch((error: unknown) =>
    error instanceof DocumentError
      ? refuse(`The OpenAPI document was not read. ${error.message}`)
      : Promise.reject(error),
  );
  const { title, version, operations, unfollowed } = api;
  const info = { title, version, operations: operations.length, unfollowed, ...(url && !/[?@]/.test(url) && { url }) };
  return { info, server: api.server, text: stringifyJson(api) };
}

/** A connection to an HTTP API, with its app and its document. Either can give it its base URL. */
export async function apiConnectionOf(
  caller: Caller,
  given: Given,
  old?: ConnectionOf<HttpSettings>,
): Promise<Content<"connection">> {
  const { name, app: appId = old?.settings.app, openapi, type = old?.settings.type ?? "http" } = given;
  if (type === "mcp" && (appId || openapi)) refuse("An MCP server lists its own tools, so it has no app or document.");
  const app = appId ? await appNamed(appId) : undefined;
  const document = openapi === undefined || openapi === null ? openapi : await read(openapi as Json, caller);
  const baseUrl =
    given.baseUrl ??
    old?.settings.baseUrl ??
    app?.baseUrl ??
    httpChanges.baseUrl.refine((url) => !url.includes("{")).safeParse(document?.server).data ??
    refuse(
      `baseUrl is required${document ? `, since the document gives no whole address${document.server ? `: only ${document.server}` : ""}` : ""}.`,
    );

  let auth: NonNullable<Given["auth"]> = given.auth ?? old?.settings.auth ?? { type: "none" };
  const prefix = app?.key.prefix;
  if (prefix && auth.type === "header" && auth.value && !/^\w+ /.test(auth.value))
    auth = { ...auth, value: prefix + auth.value };

  const content = await httpConnectionOf(caller, { name, baseUrl, auth }, old);
  const info = document === undefined ? old?.settings.openapi : document?.info;
  const settings = {
    ...(content.settings as HttpSettings),
    type,
    ...(app && { app: app.id }),
    ...(info && { openapi: info }),
  };
  return { ...content, settings, document: document && document.text };
}
