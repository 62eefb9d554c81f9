import type { FileValue } from "@/lib/flow/file";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { assertFits } from "@/lib/flow/json-size";
import { jsonToText } from "@/lib/flow/json-text";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import type { TemplateOptions } from "@/lib/flow/template";
import { fillJson } from "@/lib/flow/template-body";
import type { HttpRequest } from "@/lib/host";
import { asFile, requireFile } from "@/lib/host/files";

/** A list repeats its name, and `null` leaves it out. */
function partsOf(fields: Json): [string, string | FileValue][] {
  if (!isJsonObject(fields) || asFile(fields))
    throw stepError("config", 'A form with files must be an object of its fields, as in {"file": "{{last_output}}"}.');
  return Object.entries<Json>(fields).flatMap(([name, value]) =>
    (Array.isArray(value) ? value : [value]).flatMap((item): [string, string | FileValue][] =>
      item === null ? [] : [[name, asFile(item) ?? jsonToText(item)]],
    ),
  );
}

/** The request names its files, and the server streams their bytes. */
export function fillUpload(
  bodyType: "multipart" | "file",
  body: Json,
  scope: Scope,
  limits: SizeLimits,
  options: TemplateOptions,
): Pick<HttpRequest, "file" | "multipart"> {
  const { value } = fillJson(body, scope, options);
  assertFits(value, limits, "The request's body");
  return bodyType === "file" ? { file: requireFile(value, "The body") } : { multipart: partsOf(value) };
}

/** An API can do nothing with an id of Runnel's. */
export const idWarnings = ({ body }: HttpRequest): string[] =>
  body && /"id":"file_[0-9a-f]{40}"/.test(body)
    ? [
        "The body has a stored file's id, and not its bytes. To send those, choose the body type File or Form with files.",
      ]
    : [];
