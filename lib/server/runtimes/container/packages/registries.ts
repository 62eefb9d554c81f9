// Where packages come from, as the server's own npm and pip are set up.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "ini";
import { stepError } from "@/lib/flow/step-error";
import { decodeText } from "@/lib/flow/text";
import type { Tool } from "./manifest";

export interface Registry {
  /** It ends with a slash and holds no credentials. */
  url: URL;
  authorization?: string;
}

/** The main registry under "", and those of npm's scopes under their names. */
export type Registries = Map<string, Registry>;

type Variable = (name: string) => string | undefined;
type Config = Record<string, unknown>;

const basic = (pair: string) => `Basic ${Buffer.from(pair).toString("base64")}`;
const textOf = (value: unknown) => (typeof value === "string" && value.trim()) || undefined;

async function readConfig(file: string | undefined): Promise<Config> {
  const bytes = file && (await readFile(file).catch(() => undefined));
  const text = bytes ? decodeText(bytes) : "";
  if (text === undefined) throw stepError("unavailable", `The server's ${file} is not UTF-8 text. Save it as that.`);
  return parse(text);
}

function toRegistry(tool: Tool, address: string): Registry {
  const url = URL.canParse(address) ? new URL(address.replace(/\/?$/, "/")) : undefined;
  // The address is not quoted, as it may hold a password.
  if (!url?.protocol.startsWith("http"))
    throw stepError("unavailable", `The registry in the server's settings for ${tool} is not an http(s) address.`);
  const authorization = url.username ? basic(decodeURIComponent(`${url.username}:${url.password}`)) : undefined;
  url.username = url.password = "";
  return { url, authorization };
}

/** npm keys credentials by the registry's address without its scheme, or by a folder above it. */
function npmAuthorization(setting: Variable, { host, pathname }: URL): string | undefined {
  for (let path = pathname; path; path = path.replace(/[^/]*\/$/, "")) {
    const of = (name: string) =>
      setting(`//${host}${path}:${name}`) ?? setting(`//${host}${path.slice(0, -1)}:${name}`);
    const [token, encoded, username, password = ""] = ["_authToken", "_auth", "username", "_password"].map(of);
    if (token) return `Bearer ${token}`;
    if (encoded) return `Basic ${encoded}`;
    if (username) return basic(`${username}:${Buffer.from(password, "base64")}`);
  }
  return undefined;
}

async function npmRegistries(variable: Variable, nodePrefix: string): Promise<Registries> {
  const home = variable("HOME");
  const given = (name: string) => variable(`npm_config_${name}`) ?? variable(`NPM_CONFIG_${name.toUpperCase()}`);
  const config = {
    ...(await readConfig(given("globalconfig") ?? join(nodePrefix, "etc/npmrc"))),
    ...(await readConfig(given("userconfig") ?? (home && join(home, ".npmrc")))),
  };
  const setting: Variable = (name) =>
    textOf(config[name])?.replace(/\$\{(\w+)\??\}/g, (_whole, inner: string) => variable(inner) ?? "");
  const addresses = Object.keys(config)
    .filter((name) => /^@.+:registry$/.test(name))
    .map((name) => [name.replace(/:registry$/, ""), setting(name)]);
  addresses.push(["", given("registry") ?? setting("registry") ?? "https://registry.npmjs.org/"]);
  return new Map(
    addresses.map(([scope = "", address = ""]) => {
      const { url, authorization = npmAuthorization(setting, url) } = toRegistry("npm", address);
      return [scope, { url, authorization }];
    }),
  );
}

async function pipRegistries(variable: Variable): Promise<Registries> {
  const home = variable("HOME");
  const inHome = home ? [join(home, ".pip/pip.conf"), join(home, ".config/pip/pip.conf")] : [];
  const configs = await Promise.all(["/etc/pip.conf", ...inHome, variable("PIP_CONFIG_FILE")].map(readConfig));
  const sections = ["global", "install"].flatMap((name) => configs.map((config) => Object(config[name]) as Config));
  const configured = sections.map((section) => textOf(section["index-url"] ?? section.index_url)).findLast(Boolean);
  return new Map([["", toRegistry("pip", variable("PIP_INDEX_URL") ?? configured ?? "https://pypi.org/simple/")]]);
}

export const readRegistries = (tool: Tool, variable: Variable, nodePrefix: string): Promise<Registries> =>
  tool === "npm" ? npmRegistries(variable, nodePrefix) : pipRegistries(variable);
