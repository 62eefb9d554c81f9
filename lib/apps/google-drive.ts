import { describe, file, flag, limit, list, object, oneOf, text, texts, type App } from "./app";
import { DRIVE_LINK, googleAccess } from "./google";

export const DRIVE_FIELDS = "id,name,mimeType,size,createdTime,modifiedTime,webViewLink,parents";

const entry = object({ ...texts(DRIVE_FIELDS.replaceAll(",", " ")), parents: list(text()) });
const shared = { "supportsAllDrives!": flag("Reaches shared drives too.", { default: true }) };
const usual = { ...shared, "fields!": text("The fields to give.", { default: DRIVE_FIELDS }) };
const one = { "fileId!": text("The file's link, or the id in it.") };
const folder = { folderId: text("The folder's link, or the id in it.") };

export const googleDrive: App = {
  id: "google-drive",
  name: "Google Drive",
  keywords: ["gdrive", "storage", "document"],
  baseUrl: "https://www.googleapis.com",
  ...googleAccess("Google Drive API", "drive"),
  idInLink: DRIVE_LINK,
  check: "drive/v3/about?fields=user",
  document: describe({
    uploadFile: {
      route: "POST /upload/drive/v3/files",
      summary: "Upload a file",
      params: folder,
      body: { "file!": file("As a webhook or an earlier step gives it."), name: text("By default, the file's own.") },
      reply: entry,
      adapter: "drive.upload",
    },
    downloadFile: {
      route: "GET /drive/v3/files/{fileId}",
      summary: "Download a file",
      params: {
        ...one,
        exportAs: text("The media type for a Google document. By default a spreadsheet is XLSX, and any other PDF.", {
          example: "text/csv",
        }),
      },
      reply: file(""),
      adapter: "drive.download",
    },
    searchFiles: {
      route: "GET /drive/v3/files",
      summary: "Search files",
      description: "The last changed come first. Those in the bin are left out.",
      params: {
        name: text("The whole name."),
        ...folder,
        query: text("More conditions, in Drive's own terms.", {
          example: "name contains 'invoice'",
          "x-runnel-escape": "quoted",
        }),
        ...limit(),
      },
      reply: list(entry),
      adapter: "drive.search",
    },
    createFolder: {
      route: "POST /drive/v3/files",
      summary: "Create a folder",
      params: folder,
      body: { "name!": text() },
      reply: entry,
      adapter: "drive.folder",
    },
    copyFile: {
      route: "POST /drive/v3/files/{fileId}/copy",
      summary: "Copy a file",
      params: { ...one, ...usual },
      body: { name: text("The copy's name."), parents: list(text(), "A list with the id of the folder to put it in.") },
      reply: entry,
    },
    updateFile: {
      route: "PATCH /drive/v3/files/{fileId}",
      summary: "Rename, move or bin a file",
      params: {
        ...one,
        addParents: text("The id of the folder to move it to."),
        removeParents: text("The id of the folder that it leaves."),
        ...usual,
      },
      body: { name: text("Its new name."), trashed: flag("Whether it is in the bin.") },
      reply: entry,
    },
    shareFile: {
      route: "POST /drive/v3/files/{fileId}/permissions",
      summary: "Share a file",
      params: {
        ...one,
        sendNotificationEmail: flag("People and groups get an email unless this is false."),
        ...shared,
      },
      body: {
        "type!": oneOf("Who gets it.", "user", "group", "domain", "anyone"),
        "role!": oneOf("What they may do.", "reader", "commenter", "writer"),
        emailAddress: text("For a user or a group."),
        domain: text("For a domain."),
      },
      reply: object(texts("id type role")),
    },
  }),
};
