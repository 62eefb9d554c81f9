import { useMutation } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import { Button, Notice, toastError } from "@/components/ui";
import { matchesHost, portOfUrl } from "@/lib/actions/host-patterns";
import type { Connection, Secret } from "@/lib/sdk";
import { useRefresh, useResources } from "../kinds";
import type { TypeForm } from "./type-form";

/** The secrets in a stored credential, as they were written. They are those that no other field names. */
export const keptSecrets = (stored?: Connection): string =>
  (stored?.secrets ?? [])
    .filter((name) => !JSON.stringify(stored).includes(`secrets.${name}`))
    .map((name) => `{{secrets.${name}}}`)
    .join("");

function Barred({ secret: { id, name, hosts }, host }: { secret: Secret; host: string }) {
  const { mutate, isPending } = useMutation({
    mutationFn: () => api.secrets.update(id, { hosts: [...hosts, host] }),
    onSuccess: useRefresh(),
    onError: (error) => toastError(`${name} was not changed`, error),
  });
  const allow = (
    <Button size="sm" loading={isPending} onClick={() => mutate()}>
      Allow this host
    </Button>
  );
  return (
    <Notice tone="warning" className="basis-full" action={allow}>
      The secret {name} may be sent {hosts.length > 0 ? `only to ${hosts.join(", ")}` : "to no host"}, so this
      connection cannot send it to {host}.
    </Notice>
  );
}

/** Says which of the secrets in a connection may not go where it leads. */
export function SecretHosts({ to, texts }: TypeForm["sends"]) {
  const { items: secrets = [] } = useResources("secrets");
  if (!URL.canParse(to.trim())) return null;
  const url = new URL(to.trim());
  const named = [...[to, ...texts].join("\n").matchAll(/\{\{\s*secrets\.(\w+)\s*\}\}/g)].map(([, name]) => name);
  return secrets
    .filter(
      ({ name, hosts }) => url.hostname && named.includes(name) && !matchesHost(hosts, url.hostname, portOfUrl(url)),
    )
    .map((secret) => <Barred key={secret.id} secret={secret} host={url.hostname} />);
}
