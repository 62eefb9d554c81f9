import { lazy } from "@/lib/flow/lazy";
import { stepError } from "@/lib/flow/step-error";
import { matchesHost, portOfUrl } from "@/lib/actions/host-patterns";
import { needResource } from "../resources/find-resource";
import type { Catalog, Resource } from "../../db/resource";
import type { Cipher } from "./cipher";
import { createMask } from "./mask";

/** A shorter value turns up in ordinary data, so it is masked only in the runs that use it. */
const MASKED_EVERYWHERE_FROM = 8;

const SECRET_REFERENCE = /\{\{\s*secrets\.(\w+)\s*\}\}/g;

export const secretsNamedBy = (credential: string): string[] => [
  ...new Set([...credential.matchAll(SECRET_REFERENCE)].map(([, name = ""]) => name)),
];

/** What a sealed value is tied to. */
export const placeOf = ({ projectId, kind, name }: Pick<Resource, "projectId" | "kind" | "name">): string =>
  `${kind} ${projectId} ${name}`;

/** A project's secrets and credentials in the clear. A look-up throws a `StepError` that names what is missing. */
export function createKeyring(catalog: Catalog, cipher: Cipher) {
  const opened = new Map<Resource, string | undefined>();
  for (const resource of [...catalog.secret.values(), ...catalog.connection.values()])
    opened.set(resource, resource.sealed ? cipher.open(resource.sealed, placeOf(resource)) : "");

  function valueOf(resource: Resource): string {
    const value = opened.get(resource);
    if (value !== undefined) return value;
    const { kind, name } = resource;
    throw stepError(
      "config",
      `The ${kind} "${name}" was encrypted with a key that is lost. An owner must enter it again.`,
    );
  }

  const secret = (name: string) => valueOf(needResource(catalog, "secret", name));

  /** The message leaves out where the request was going, since that can be made of the secret. */
  function assertMaySend(name: string, url: URL, what = "This request"): void {
    const { hosts } = needResource(catalog, "secret", name).settings;
    if (matchesHost(hosts, url.hostname, portOfUrl(url))) return;
    const allowed =
      hosts.length > 0 ? `may be sent only to ${hosts.join(", ")}` : "has no hosts that it may be sent to";
    throw stepError("config", `${what} goes to a host that is not allowed: the secret "${name}" ${allowed}.`);
  }

  return {
    catalog,
    secret,
    assertMaySend,

    /** `undefined` when it has been deleted, or its key is lost. */
    findSecret(name: string): string | undefined {
      const found = catalog.secret.get(name);
      return found && opened.get(found);
    },

    /** A connection's credential with the secrets that it names filled in, to be sent to `url`. */
    credential: (connection: Resource<"connection">, url: URL): string =>
      valueOf(connection).replace(SECRET_REFERENCE, (_reference, name: string) => {
        assertMaySend(name, url, `The connection "${connection.name}"`);
        return secret(name);
      }),

    mask: lazy(() =>
      createMask(
        [...opened.values()].flatMap((value = "") =>
          value.length >= MASKED_EVERYWHERE_FROM && secretsNamedBy(value).length === 0 ? value : [],
        ),
      ),
    ),
  };
}

export type Keyring = ReturnType<typeof createKeyring>;
