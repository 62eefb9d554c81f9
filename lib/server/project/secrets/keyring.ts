import { cached, lazy } from "@/lib/flow/lazy";
import { stepError } from "@/lib/flow/step-error";
import { matchesHost, portOfUrl } from "@/lib/actions/host-patterns";
import { needResource } from "../resources/find-resource";
import type { Catalog, Resource } from "../../db/resource";
import type { Cipher } from "../../base/cipher";
import { credentialsIn, keysInQuery, SECRET_REFERENCE, secretsNamedBy, type Credentials } from "./connection-parts";
import { isLong, keysIn, keysOfBasic, looksLikeKey } from "./key-shapes";
import { createMask } from "./mask";

/** What a sealed value is tied to. */
export const placeOf = ({ projectId, kind, name }: Pick<Resource, "projectId" | "kind" | "name">): string =>
  `${kind} ${projectId} ${name}`;

/** All in a connection's credentials that must not come back. A short password is sent only inside Base64. */
export const keysOfConnection = ({ credential, user, baseUrl, tokenUrl }: Credentials): string[] => [
  ...(user === undefined ? keysIn(credential) : [btoaUtf8(`${user}:${credential}`), ...keysOfBasic(user, credential)]),
  ...keysInQuery(baseUrl),
  ...keysInQuery(tokenUrl),
];

const btoaUtf8 = (text: string) => Buffer.from(text).toString("base64");

/** A project's secrets and credentials in the clear. A look-up throws a `StepError` that names what is missing. */
export function createKeyring(catalog: Catalog, cipher: Cipher) {
  const opened = new Map<string, string | undefined>();
  for (const resource of [...catalog.secret.values(), ...catalog.connection.values()])
    opened.set(resource.id, resource.sealed ? cipher.open(resource.sealed, placeOf(resource)) : "");

  function valueOf(resource: Resource): string {
    const value = opened.get(resource.id);
    if (value !== undefined) return value;
    const { kind, name } = resource;
    throw stepError(
      "config",
      `The ${kind} "${name}" was encrypted with a key that is lost. An owner must enter it again.`,
    );
  }

  const secret = (name: string) => valueOf(needResource(catalog, "secret", name));
  const credentials = (connection: Resource<"connection">) => credentialsIn(valueOf(connection), connection.settings);

  /** The message leaves out where the request was going, since that can be made of the secret. */
  function assertMaySend(name: string, url: URL, what = "This request"): void {
    const { hosts } = needResource(catalog, "secret", name).settings;
    if (matchesHost(hosts, url.hostname, portOfUrl(url))) return;
    const allowed =
      hosts.length > 0 ? `may be sent only to ${hosts.join(", ")}` : "has no hosts that it may be sent to";
    throw stepError("config", `${what} goes to a host that is not allowed: the secret "${name}" ${allowed}.`);
  }

  const longValues = lazy(() => {
    const values = [
      ...[...catalog.secret.values()].flatMap((one) => keysIn(opened.get(one.id) ?? "")),
      ...[...catalog.connection.values()].flatMap((one) =>
        opened.get(one.id) ? keysOfConnection(credentials(one)) : [],
      ),
    ];
    return values.filter((value) => isLong(value) && secretsNamedBy(value).length === 0);
  });

  const maskOfOne = cached((one: Resource) => createMask([opened.get(one.id) ?? ""].filter(isLong)));

  return {
    catalog,
    secret,
    assertMaySend,
    credentials,
    longValues,

    /** `undefined` when it has been deleted, or its key is lost. */
    findSecret(name: string): string | undefined {
      const found = catalog.secret.get(name);
      return found && opened.get(found.id);
    },

    findCredentials: (connection: Resource<"connection">): Credentials | undefined =>
      opened.get(connection.id) === undefined ? undefined : credentials(connection),

    /** Fills in the secrets that a part of a connection names, to be sent to `url`. */
    fill: (text: string, connection: string, url: URL, encode = (value: string) => value): string =>
      text.replace(SECRET_REFERENCE, (_reference, name: string) => {
        assertMaySend(name, url, `The connection "${connection}"`);
        return encode(secret(name));
      }),

    maskOf: (name: string) => maskOfOne(needResource(catalog, "secret", name)),

    /** For messages that are shown, and for the fields in which a caller sends credentials. */
    mask: lazy(() => createMask(longValues())),

    /**
     * For values that are shown. A secret that is a mere word would hide data, and a caller who reads the history
     * could try a million guesses at it in one body.
     */
    keysMask: lazy(() => createMask(longValues().filter(looksLikeKey), { inKeys: true })),
  };
}

export type Keyring = ReturnType<typeof createKeyring>;
