import type {
  Collection,
  HttpConnection,
  ScriptSettings,
  Secret,
  SmtpConnection,
  SqlConnection,
  Tool,
  ToolAction,
} from "@/lib/sdk";

type SettingsOf<View> = Omit<View, "id" | "name" | "revision" | "createdAt" | "updatedAt">;
export type HttpSettings = SettingsOf<HttpConnection>;
export type SqlSettings = SettingsOf<SqlConnection>;
export type SmtpSettings = SettingsOf<SmtpConnection>;

export interface SettingsByKind {
  secret: Pick<Secret, "hosts">;
  connection: HttpSettings | SqlSettings | SmtpSettings;
  collection: Pick<Collection, "fields" | "unique" | "rules">;
  script: Omit<ScriptSettings, "name">;
  tool: ToolAction & Pick<Tool, "description" | "parameters" | "exposed">;
}
export type ResourceKind = keyof SettingsByKind;

/** The part of a resource that its author writes. */
export interface Content<Kind extends ResourceKind> {
  name: string;
  settings: SettingsByKind[Kind];
  /** A secret's value or a connection's credential, encrypted. */
  sealed?: string | null;
  /** What was read of a connection's OpenAPI document. It is only written: `null` removes it, and otherwise it stays. */
  document?: string | null;
}

export interface Resource<Kind extends ResourceKind = ResourceKind> extends Content<Kind> {
  id: string;
  projectId: string;
  kind: Kind;
  /** What flows call it: a saved script's id, or any other's name. */
  handle: string;
  revision: number;
  createdAt: Date;
  updatedAt: Date;
}

export type ConnectionOf<Settings> = Resource<"connection"> & { settings: Settings };

/** All the resources of one project at one moment, by kind and handle. */
export type Catalog = { [Kind in ResourceKind]: ReadonlyMap<string, Resource<Kind>> };

export const NOUNS: Record<ResourceKind, string> = {
  secret: "secret",
  connection: "connection",
  collection: "collection",
  script: "saved script",
  tool: "tool",
};

export const absenceOf = (kind: ResourceKind, handle: string): string =>
  `This project has no ${NOUNS[kind]} "${handle.slice(0, 200)}".`;

export const allOf = <Kind extends ResourceKind>(catalog: Catalog, kind: Kind) =>
  catalog[kind] as ReadonlyMap<string, Resource<Kind>>;
