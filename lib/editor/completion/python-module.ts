// The `runnel` module as Python's completion sees it. module-types.ts describes the same for TypeScript.
import type { SyntaxNode } from "@lezer/common";
import type { Json } from "@/lib/flow/json";
import { toolFunctionName } from "@/lib/script/tool-name";
import { listOf, shapeOf, type Shape } from "../shapes/shape";
import type { ScriptEnvironment } from "./environment";
import { grantedCollections } from "./project-types";
import { PythonAnalysis } from "./python-analysis";
import { argumentsOf } from "./python-bindings";
import { classOfConnection, CONNECTION_CLASSES, connectionClasses } from "./python-connections";
import type { PythonLibrary, PythonMember } from "./python-library";
import { namesInCall, replyOfCall } from "./python-operations";
import { replyShape } from "./replies";

const method = (signature: string, doc: string): PythonMember => ({ kind: "method", signature, doc });
const property = (doc: string): PythonMember => ({ kind: "property", doc });

const MEMBERS: Record<string, PythonMember> = {
  fetch: {
    kind: "function",
    signature:
      "(url, *, method=None, params=None, headers=None, json=None, data=None, files=None, timeout=None, redirect='follow')",
    doc: "Sends a request by the step's Network Access, and gives its Reply, whatever the status.",
  },
  collections: {
    doc: "The collections that the step lists.",
    members: {
      get: method("(name, id)", "The record with this id. Raises if there is none."),
      list: method(
        "(name, filter=None, *, limit=None, offset=None, sort=None)",
        "The records that match, oldest first.",
      ),
      create: method("(name, data)", "Adds a record, and gives it."),
      update: method(
        "(name, id, changes, options=None)",
        'Changes some fields of a record, and gives it. With {"if": filter} it gives None unless the record matches.',
      ),
      delete: method("(name, id)", "Removes a record."),
      upsert: method("(name, records)", "Writes many records at once, by the collection's unique fields."),
    },
  },
  files: {
    doc: "The files that this run was given, and those that it makes.",
    members: {
      read: method("(file)", "The bytes of a file, inline or stored."),
      text: method("(file, encoding=None)", "The text of a file, by its byte-order mark, its charset or as UTF-8."),
      write: method("(filename, data, content_type=None)", "Stores text, bytes or an open file, and gives the file."),
    },
  },
  store: {
    doc: "This flow's values, kept between runs. A test run writes to a copy.",
    members: {
      get: method("(key)", "The key's value, or None."),
      set: method("(key, value)", "Gives the key a JSON value."),
      delete: method("(key)", "Removes the key."),
      increment: method("(key, by=1)", "Adds to the key's number, atomically, and gives the sum."),
      swap: method(
        "(key, expected, value)",
        "Sets the key only if it holds what is expected, and says whether it did.",
      ),
    },
  },
  connection: {
    kind: "function",
    signature: "(name)",
    doc: "A connection that the step lists. The script uses its credential, and never sees it.",
  },
  link: {
    kind: "function",
    signature: "(key)",
    doc: "The address that answers an Approval or a Callback step, in this run and pass.",
  },
  Reply: {
    kind: "class",
    doc: "What fetch gives.",
    members: {
      status: property("The status, as a number."),
      ok: property("Whether the status is from 200 to 299."),
      reason: property("The words that came with the status."),
      url: property("The address that answered, after redirects."),
      headers: property("The headers, by name in any case."),
      text: property("The body as text."),
      content: property("The body as bytes."),
      json: method("(**options)", "The body, parsed as JSON."),
      raise_for_status: method("()", "Raises HTTPError if the status is 400 or more."),
    },
  },
  Error: { kind: "class", doc: "The server refused a call, or could not carry it out." },
  FetchError: { kind: "class", doc: "A request was refused, or got no response." },
  HTTPError: { kind: "class", doc: "What raise_for_status raises." },
};

/** The library with the module added, and in that the step's own tools. */
export function withModule(library: PythonLibrary, { tools = [], project }: ScriptEnvironment): PythonLibrary {
  const describe = (name: string) => {
    const { description, fields = [] } = project?.tools?.find((tool) => tool.name === name) ?? {};
    return [toolFunctionName(name), method(`(${["input=None", ...fields].join(", ")})`, description || "A tool.")];
  };
  const own = { doc: "The tools that the step lists.", members: Object.fromEntries(tools.map(describe)) };
  return {
    ...library,
    [CONNECTION_CLASSES]: connectionClasses,
    runnel: { doc: "Requests, connections, collections and tools.", members: { ...MEMBERS, tools: own } },
  };
}

const BLANKS: Record<string, Json> = { string: "", number: 0, boolean: false };
const GIVE_REPLY = new RegExp(`^(runnel|${CONNECTION_CLASSES}\\.\\w+)\\.fetch$`);
const GIVE_ROWS = new RegExp(`^${CONNECTION_CLASSES}\\.\\w+\\.query$`);
const GIVE_RECORDS = /^runnel\.collections\.(get|create|update|list)$/;

/** Knows what the module's calls give. */
export class ModuleAnalysis extends PythonAnalysis {
  constructor(
    code: string,
    private readonly environment: ScriptEnvironment,
  ) {
    super(code, environment.names);
  }

  /** What `fetch` or `connection` gives stands for its class, whose members are then found as a module's are. */
  override importedName(node: SyntaxNode): string | undefined {
    const { source, iterates } = (node.name === "VariableName" && this.bindingOf(node)) || { source: node };
    const callee = source && !iterates ? this.calleeOf(source) : undefined;
    if (source && callee === "runnel.connection")
      return classOfConnection(this.literalOf(argumentsOf(source)[0]), this.environment);
    return callee && GIVE_REPLY.test(callee) ? "runnel.Reply" : super.importedName(node);
  }

  /** The collections, connections or links that may be named in this string, if it is the first argument of a call on them. */
  namesFor(text: SyntaxNode): string[] | undefined {
    const ofOperation = namesInCall(this, text, this.environment.apis);
    if (ofOperation) return ofOperation;
    const call = text.parent?.parent;
    const { collections = [], project = {} } = this.environment;
    const callee = call && text.prevSibling?.name === "(" ? this.calleeOf(call) : undefined;
    if (callee === "runnel.connection") return [...(this.environment.connections ?? [])];
    if (callee === "runnel.link") return Object.keys(this.environment.features?.links ?? {});
    return callee?.startsWith("runnel.collections.") ? grantedCollections(collections, project) : undefined;
  }

  protected override infer(node: SyntaxNode): Shape {
    if (this.calleeOf(node) === "runnel.Reply.json") return this.bodyOf(node.firstChild?.firstChild as SyntaxNode);
    if (GIVE_ROWS.test(this.calleeOf(node) ?? ""))
      return replyShape(this.environment.replies ?? [], "query", this.literalOf(argumentsOf(node)[0]));
    if (this.calleeOf(node) === "runnel.files.text") return shapeOf("");
    if (this.calleeOf(node) === "runnel.files.write")
      return shapeOf({ filename: "", contentType: "", size: 0, id: "" });
    const verb = GIVE_RECORDS.exec(this.calleeOf(node) ?? "")?.[1];
    if (!verb) return replyOfCall(this, node, this.environment.apis) ?? super.infer(node);
    const name = this.literalOf(argumentsOf(node)[0]);
    const { fields = [], unique = [] } = this.environment.project?.collections?.find((one) => one.name === name) ?? {};
    const record = shapeOf({
      ...Object.fromEntries(unique.map((field) => [field, null])),
      ...Object.fromEntries(fields.map((field) => [field.name, BLANKS[field.type] ?? null])),
      ...{ id: "", createdAt: "", updatedAt: "", createdBy: "" },
    });
    return verb === "list" ? listOf(record) : record;
  }

  private bodyOf(reply: SyntaxNode): Shape {
    const request = (reply.name === "VariableName" && this.bindingOf(reply)?.source) || reply;
    return replyShape(this.environment.replies ?? [], "fetch", this.literalOf(argumentsOf(request)[0]));
  }

  private calleeOf(node: SyntaxNode): string | undefined {
    return node.name === "CallExpression" && node.firstChild ? super.importedName(node.firstChild) : undefined;
  }
}
