import { BYTES_TYPE, fileOf, type StoredFile } from "@/lib/flow/file";
import { attachmentHeader } from "@/lib/flow/file-name";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { writePieces } from "@/lib/host/files";
import { fileQuerySchema, storedFileSchema } from "@/lib/sdk/files";
import { inflatedPieces, sentPieces } from "../../base/http/stream-body";
import { streamOf } from "../stored-file";
import { route } from "./route";

export const fileRoutes = [
  route({
    method: "POST",
    path: "/files",
    summary: "Store the request's body as a file, to give to a run",
    role: "editor",
    query: fileQuerySchema,
    bytes: "request",
    data: storedFileSchema,
    async handle({ actor, query, exchange }, { db, settings: { fileBytes } }) {
      const pieces = inflatedPieces(sentPieces(exchange, fileBytes), exchange, fileBytes);
      const content = await writePieces(db.files.create(actor.projectId, fileBytes), pieces);
      const { essence } = mediaTypeOf(exchange.incoming.headers["content-type"]);
      return { status: 201, data: fileOf(query.filename ?? null, essence, content) as StoredFile };
    },
  }),
  route({
    method: "GET",
    path: "/files/:id",
    summary: "Download a stored file",
    role: "viewer",
    query: fileQuerySchema,
    bytes: "answer",
    // Never under its own type: a page or a script that a caller sent must not act in the editor's origin.
    handle: async ({ actor, params, query }, { db }) => ({
      reply: {
        status: 200,
        headers: { "content-type": BYTES_TYPE, "content-disposition": attachmentHeader(query.filename ?? null) },
        stream: await streamOf(db, actor.projectId, params.id),
      },
    }),
  }),
];
