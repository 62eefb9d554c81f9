import { PlugZap } from "lucide-react";
import { useState, type ClipboardEvent } from "react";
import { api } from "@/components/account/api";
import { useHasRole } from "@/components/account/use-role";
import { Notice, Segmented, toast } from "@/components/ui";
import { CONNECTION_TYPES, isWebType, type ConnectionType } from "@/lib/flow/connection-types";
import type { Connection, ConnectionTest } from "@/lib/sdk";
import { FormDialog } from "../form-dialog";
import { useRefresh } from "../kinds";
import { NameField } from "../name-field";
import { UsedBy } from "../used-by";
import type { ConnectionValues } from "./connection-form";
import { useHttpForm } from "./http-form";
import { SecretHosts } from "./secret-hosts";
import { useServerForm } from "./server-form";
import { readAddress } from "./server-values";
import { hasSignIn, SignInNotice } from "./sign-in";

const ALL_TYPES = Object.keys(CONNECTION_TYPES) as ConnectionType[];

interface ConnectionDialogProps {
  /** Absent for a new one. */
  connection?: Connection;
  /** Those that a new one may have. All unless given. */
  types?: readonly ConnectionType[];
  /** What a new one to an HTTP API starts with. */
  draft?: Partial<ConnectionValues> & { name?: string };
  onSaved?(name: string, connection: Connection): void;
  onClose(): void;
}

export function ConnectionDialog({ types = ALL_TYPES, draft, onSaved, onClose, ...given }: ConnectionDialogProps) {
  // A new one that fails its test is saved, and stays open to be mended.
  const [connection, setConnection] = useState(given.connection);
  const [type, setType] = useState(connection?.type ?? types[0] ?? "http");
  const [name, setName] = useState(draft?.name ?? "");
  const [result, setResult] = useState<ConnectionTest>();
  const http = useHttpForm(type === "mcp", connection && "auth" in connection ? connection : undefined, draft);
  const server = useServerForm(
    isWebType(type) ? "postgres" : type,
    connection && "auth" in connection ? undefined : connection,
    takeAddress,
  );
  const form = isWebType(type) ? http : server;
  const mayChange = useHasRole("owner");
  const refresh = useRefresh();

  function takeAddress(text: string): boolean {
    const found = readAddress(text);
    if (!found || !(connection ? [connection.type] : types).includes(found.type)) return false;
    setType(found.type);
    server.set(found.values);
    return true;
  }
  const onPaste = (event: ClipboardEvent) => takeAddress(event.clipboardData.getData("text")) && event.preventDefault();

  async function save() {
    const saved = await form.save(name);
    form.settle();
    setConnection(saved);
    await refresh();
    onSaved?.(saved.name, saved);
    return saved;
  }

  const saved = async () => (connection && !form.isChanged ? connection : save());

  async function test(): Promise<ConnectionTest> {
    setResult(undefined);
    const { id } = await saved();
    const found = await api.connections.test(id);
    setResult(found);
    return found;
  }

  async function submit() {
    // There is nothing to test until someone has signed in, which is the next thing to do.
    if (!connection && form.needsSignIn) return void (await save());
    if (given.connection || hasSignIn(connection)) await save();
    else {
      const { ok, message } = await test();
      if (!ok) return;
      toast.success(`Added ${name.trim()}`, { description: message });
    }
    onClose();
  }

  const tested = result && (
    <div role="status" className="mb-1 w-full">
      <Notice tone={result.ok ? "success" : "warning"}>
        {!result.ok && !given.connection && "It is saved, and does not work yet. "}
        {result.message}
      </Notice>
    </div>
  );
  const notice =
    connection && hasSignIn(connection) ? (
      <>
        <SignInNotice connection={connection} saved={() => (setResult(undefined), saved())} />
        {tested}
      </>
    ) : (
      tested
    );
  return (
    <FormDialog
      title={connection?.name ?? "New connection"}
      description={connection && CONNECTION_TYPES[type].label}
      action={mayChange ? (connection ? "Save" : "Add connection") : undefined}
      onSubmit={submit}
      staysOpen
      second={connection && { label: form.isChanged ? "Save and test" : "Test", icon: <PlugZap />, run: test }}
      isChanged={form.isChanged || (!connection && name !== (draft?.name ?? ""))}
      footnote={given.connection && <UsedBy kind="connections" id={given.connection.id} />}
      {...{ notice, onClose }}
    >
      <div className="contents" onPaste={onPaste}>
        {!connection && types.length > 1 && (
          <Segmented
            label="Type"
            className="basis-full"
            options={types.map((value) => ({ value, label: CONNECTION_TYPES[value].label }))}
            value={type}
            onChange={setType}
          />
        )}
        {!connection && (
          <NameField
            placeholder="e.g. shop"
            help="Steps choose it by this name."
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        )}
        {form.fields}
        <SecretHosts {...form.sends} />
      </div>
    </FormDialog>
  );
}
