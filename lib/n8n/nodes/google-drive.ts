import type { Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, ITEM, js } from "../source";
import { appScript, operation } from "./app";

function folderOf(parameters: Parameters) {
  parameters.ignore("driveId");
  const folderId = parameters.optional("folderId");
  return { folderId: folderId === "root" ? undefined : folderId };
}

export const googleDrive: Converter = {
  label: "Google Drive",
  types: ["googleDrive"],
  versions: [3],
  becomes: "Uploading, downloading, and making a folder",
  convert(parameters, context) {
    parameters.ignore("authentication");
    const step = (summary: string, code: string) => appScript("google-drive", context, `Drive: ${summary}`, code);
    if (parameters.choice("resource", ["file", "folder"]) === "folder") {
      parameters.choice("operation", ["create"]);
      const body = { name: parameters.optional("name") ?? "New Folder" };
      return step("make a folder", `return ${operation("createFolder", { params: folderOf(parameters), body })};`);
    }
    if (parameters.choice("operation", ["upload", "download"]) === "upload") {
      const body = {
        file: call("n8n.fileOf", ITEM, parameters.value("inputDataFieldName", "data")),
        name: parameters.optional("name"),
      };
      return step("upload a file", `return ${operation("uploadFile", { params: folderOf(parameters), body })};`);
    }
    const into = js(parameters.options.value("binaryPropertyName", "data"));
    context.remark("A Google document comes as PDF, and a spreadsheet as XLSX.");
    const download = operation("downloadFile", { params: { fileId: parameters.value("fileId", "") } });
    return step(
      "download a file",
      `const file = ${download};\nreturn { json: $json, binary: { ...$binary, [${into}]: n8n.binaryOf(file) } };`,
    );
  },
};
