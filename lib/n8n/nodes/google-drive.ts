import type { Context, Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, ITEM, js } from "../source";
import { unsupported } from "../unsupported";
import { appScript, limitOf, operation, polling, SINCE } from "./app";

type Work = (parameters: Parameters, context: Context) => string;

const FOLDER = "'application/vnd.google-apps.folder'";
const FIELDS = "An item has id, name, mimeType, size, createdTime, modifiedTime, webViewLink and parents.";

function folderOf(parameters: Parameters) {
  parameters.ignore("driveId");
  const folderId = parameters.optional("folderId");
  return { folderId: folderId === "root" ? undefined : folderId };
}

const fileOf = (parameters: Parameters) => ({ fileId: parameters.value("fileId", "") });
const listing = (params: object) =>
  `const files = ${operation("searchFiles", { params })};\nreturn files.map((json) => ({ json }));`;

const search: Work = (parameters, { remark }) => {
  const filter = parameters.group("filter");
  filter.only("includeTrashed", false);
  parameters.options.ignore("fields");
  remark(FIELDS);
  const words = parameters.optional("queryString");
  const isByName = parameters.choice("searchMethod", ["name", "query"]) === "name";
  const kind = filter.choice("whatToSearch", ["all", "files", "folders"]);
  const tests = [
    words && (isByName ? code(`\`name contains '\${String(${js(words)}).replace(/['\\\\]/g, "\\\\$&")}'\``) : words),
    kind !== "all" && `mimeType ${kind === "files" ? "!=" : "="} ${FOLDER}`,
  ].filter(Boolean);
  const query = tests.length > 1 ? code(`${js(tests)}.map((test) => \`(\${test})\`).join(" and ")`) : tests[0];
  return listing({ ...folderOf(filter), query, limit: limitOf(parameters, 50) });
};

const FILE_WORK = {
  upload(parameters) {
    const file = call("n8n.fileOf", ITEM, parameters.value("inputDataFieldName", "data"));
    return `return ${operation("uploadFile", { params: folderOf(parameters), body: { file, ...parameters.pick("name") } })};`;
  },
  download(parameters, { remark }) {
    const { options } = parameters;
    const [into, name] = [js(options.value("binaryPropertyName", "data")), options.optional("fileName")];
    const exportAs = options.group("googleFileConversion.conversion").optional("docsToFormat");
    if (!exportAs) remark("A Google document comes as PDF, and a spreadsheet as XLSX.");
    const download = operation("downloadFile", { params: { ...fileOf(parameters), exportAs } });
    const file = name ? `{ ...file, filename: ${js(name)} }` : "file";
    return `const file = ${download};\nreturn { json: $json, binary: { ...$binary, [${into}]: n8n.binaryOf(${file}) } };`;
  },
  copy(parameters) {
    parameters.options.only("copyRequiresWriterPermission", false);
    const { folderId = "root" } = folderOf(parameters);
    const body = { ...parameters.pick("name"), parents: parameters.flag("sameFolder", true) ? undefined : [folderId] };
    return `return ${operation("copyFile", { params: fileOf(parameters), body })};`;
  },
  move(parameters) {
    const params = {
      ...fileOf(parameters),
      addParents: folderOf(parameters).folderId ?? "root",
      removeParents: code("parents.join()"),
    };
    const reading = operation("updateFile", { params: fileOf(parameters), body: {} });
    return `// An empty change gives the folders that the file is in.\nconst { parents } = ${reading};\nreturn ${operation("updateFile", { params, body: {} })};`;
  },
  share(parameters) {
    const body = parameters.group("permissionsUi.permissionsValues").pick("type", "role", "emailAddress", "domain");
    const params = { ...fileOf(parameters), ...parameters.options.pick("sendNotificationEmail") };
    return `return ${operation("shareFile", { params, body })};`;
  },
} satisfies Record<string, Work>;

export const googleDrive: Converter = {
  label: "Google Drive",
  types: ["googleDrive"],
  versions: [3],
  becomes: "Uploading, downloading, searching, copying, moving, sharing, and making a folder",
  convert(parameters, context) {
    parameters.ignore("authentication");
    const step = (summary: string, lines: string) => appScript("google-drive", context, `Drive: ${summary}`, lines);
    const resource = parameters.choice("resource", ["file", "folder", "fileFolder"]);
    if (resource === "file") {
      const way = parameters.choice("operation", Object.keys(FILE_WORK) as (keyof typeof FILE_WORK)[]);
      return step(`${way} a file`, FILE_WORK[way](parameters, context));
    }
    if (parameters.choice("operation", [resource === "folder" ? "create" : "search"]) === "search")
      return step("search", search(parameters, context));
    const body = { name: parameters.optional("name") ?? "New Folder" };
    return step("make a folder", `return ${operation("createFolder", { params: folderOf(parameters), body })};`);
  },
};

export const googleDriveTrigger: Converter = {
  label: "Google Drive Trigger",
  types: ["googleDriveTrigger"],
  versions: [1],
  becomes: "A schedule with New items, for the new or changed files of a folder",
  isTrigger: true,
  convert(parameters, context) {
    parameters.ignore("authentication");
    parameters.choice("triggerOn", ["specificFolder"], "");
    const time =
      parameters.choice("event", ["fileCreated", "fileUpdated"], "") === "fileCreated" ? "createdTime" : "modifiedTime";
    const type = parameters.options.text("fileType", "all");
    if (!/^[\w./+-]+$/.test(type)) unsupported("Runnel does not know its file type.");
    context.remark(FIELDS);
    const query = code(
      `\`${time} > '\${since.toISOString()}' and mimeType ${type === "all" ? `!= ${FOLDER}` : `= '${type}'`}\``,
    );
    const lines = `${SINCE}\n${listing({ folderId: parameters.value("folderToWatch", ""), query })}`;
    const key = time === "createdTime" ? "json.id" : "json";
    return polling(parameters, context, appScript("google-drive", context, "Drive: list files", lines, false), {
      key,
      first: "all",
    });
  },
};
