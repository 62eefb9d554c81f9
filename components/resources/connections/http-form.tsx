import { api } from "@/components/account/api";
import { Setting, SETTING_LINES } from "@/components/fields/setting";
import { Disclosure, Input, Select } from "@/components/ui";
import { findApp } from "@/lib/apps";
import type { HttpConnection, NewHttpConnection } from "@/lib/sdk";
import { useForm } from "../use-form";
import { AppSelect, DocumentField, documentOf, KeyHelp } from "./api-fields";
import { AuthFields } from "./auth-fields";
import { AUTH_TYPES, authOf, HIDDEN, valuesOf, type ConnectionValues } from "./connection-form";
import { keptSecrets } from "./secret-hosts";
import type { TypeForm } from "./type-form";

export function useHttpForm(isMcp: boolean, connection?: HttpConnection, draft?: Partial<ConnectionValues>): TypeForm {
  const form = useForm({ ...valuesOf(connection), ...draft });
  const { values, set, text } = form;
  const stored = connection?.auth.type === values.type ? connection : undefined;
  const app = isMcp ? undefined : findApp(values.app);
  const openapi = isMcp ? undefined : documentOf(values, connection?.openapi);

  function save(name: string) {
    const baseUrl = values.baseUrl.trim() || undefined;
    const auth = authOf(values, stored);
    if (isMcp && !connection)
      return api.connections.create({
        type: "mcp",
        name,
        baseUrl: baseUrl ?? "",
        auth: auth as NewHttpConnection["auth"],
      });
    return connection
      ? api.connections.update(connection.id, { baseUrl, auth, openapi })
      : api.connections.create({
          name,
          baseUrl,
          app: app?.id,
          openapi: openapi ?? undefined,
          auth: auth as NewHttpConnection["auth"],
        });
  }

  const settings = (
    <>
      <Setting
        label="Base URL"
        help={
          values.baseUrl.includes(HIDDEN)
            ? `${HIDDEN} stands for a stored value, which is kept.`
            : isMcp
              ? "Where it takes streamable HTTP. Agents and scripts can then call its tools."
              : "A step's URL may be relative to it. The credentials go only to this origin."
        }
      >
        <Input
          mono
          required={!openapi && !connection}
          placeholder={
            connection?.baseUrl ??
            (openapi ? "Leave empty for the document's own" : `e.g. https://api.example.com/${isMcp ? "mcp" : "v1"}`)
          }
          {...text("baseUrl")}
        />
      </Setting>
      <Setting label="Authentication">
        <Select options={AUTH_TYPES} value={values.type} onChange={(type) => set({ type })} />
      </Setting>
      <AuthFields {...{ form, stored }} only={app && "settings"} />
      {!isMcp && <DocumentField form={form} stored={connection?.openapi} />}
    </>
  );
  const fields = (
    <>
      {!isMcp && !connection && !draft?.app && !draft?.baseUrl && <AppSelect form={form} />}
      {app ? (
        <>
          <KeyHelp app={app} />
          <AuthFields {...{ form, stored }} only="credentials" credentialLabel={app.key.label} />
          <Disclosure title="Advanced" className="basis-full">
            <div className={SETTING_LINES}>{settings}</div>
          </Disclosure>
        </>
      ) : (
        settings
      )}
    </>
  );
  const sends = {
    to: values.type.startsWith("oauth2") ? values.tokenUrl : values.baseUrl,
    texts: values.type === "none" ? [] : [values.credential || keptSecrets(stored), values.user],
  };
  return {
    fields,
    save,
    sends,
    isChanged: form.isChanged,
    settle: form.settle,
    needsSignIn: values.type === "oauth2-code",
  };
}
