import { DRIVE_FIELDS } from "@/lib/apps/google-drive";
import { fileValue, typeHeaderOf } from "@/lib/flow/file";
import type { Json } from "@/lib/flow/json";
import { requireFile } from "@/lib/host/files";
import { assertSucceeded } from "@/lib/steps/http/response";
import { multipart } from "../body";
import { collect, type Call, type Limited } from "./adapter";

type InFolder = { folderId?: string };

const OWN_TYPE = "application/vnd.google-apps.";
const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const ENDINGS = new Map(
  Object.entries({
    [XLSX]: ".xlsx",
    [DOCX]: ".docx",
    "application/pdf": ".pdf",
    "text/csv": ".csv",
    "text/plain": ".txt",
  }),
);
const USUAL = { supportsAllDrives: true, fields: DRIVE_FIELDS };

const quoted = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;
const parentsOf = ({ folderId }: InFolder) => (folderId === undefined ? undefined : [folderId]);

export const driveAdapters = {
  async "drive.upload"({ send, readFile, path, params, body }: Call<InFolder, { file: Json; name?: string }>) {
    const file = requireFile(body.file, '"file"');
    const about = JSON.stringify({ name: body.name ?? file.filename ?? undefined, parents: parentsOf(params) });
    const content = multipart("related", [
      { headers: ["Content-Type: application/json; charset=utf-8"], data: about },
      { headers: [`Content-Type: ${typeHeaderOf(file)}`], data: await readFile(file) },
    ]);
    return send("POST", path, { query: { uploadType: "multipart", ...USUAL }, content });
  },

  async "drive.download"({ send, exchange, path, params }: Call<{ exportAs?: string }>) {
    const { name, mimeType } = await send<{ name: string; mimeType: string }>("GET", path, { query: USUAL });
    const exported =
      mimeType.startsWith(OWN_TYPE) &&
      (params.exportAs ?? (mimeType.endsWith(".spreadsheet") ? XLSX : "application/pdf"));
    const response = await (exported
      ? exchange("GET", `${path}/export`, { query: { mimeType: exported } })
      : exchange("GET", path, { query: { alt: "media", supportsAllDrives: true } }));
    assertSucceeded(response);
    return fileValue(name + (ENDINGS.get(exported || "") ?? ""), exported || mimeType, response.body);
  },

  "drive.search"({ send, path, params }: Call<InFolder & Limited & { name?: string; query?: string }>) {
    const { name, folderId, query: own, limit } = params;
    const conditions = [
      "trashed = false",
      name !== undefined && `name = ${quoted(name)}`,
      folderId !== undefined && `${quoted(folderId)} in parents`,
      own && `(${own})`,
    ];
    const query = {
      ...{ q: conditions.filter(Boolean).join(" and "), orderBy: "modifiedTime desc" },
      ...{ supportsAllDrives: true, includeItemsFromAllDrives: true, fields: `nextPageToken,files(${DRIVE_FIELDS})` },
    };
    return collect(limit, async (pageToken, wanted) => {
      const page = await send<{ files?: Json[]; nextPageToken?: string }>("GET", path, {
        query: { ...query, pageToken, pageSize: wanted(1000) },
      });
      return [page.files, page.nextPageToken];
    });
  },

  "drive.folder": ({ send, path, params, body }: Call<InFolder>) =>
    send("POST", path, { query: USUAL, json: { ...body, mimeType: `${OWN_TYPE}folder`, parents: parentsOf(params) } }),
};
