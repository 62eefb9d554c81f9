import { api } from "@/components/account/api";
import { Setting } from "@/components/fields/setting";
import { Input, Select } from "@/components/ui";
import type { HttpConnection, NewHttpConnection } from "@/lib/sdk";
import { useForm } from "../use-form";
import { AuthFields } from "./auth-fields";
import { AUTH_TYPES, authOf, HIDDEN, valuesOf, type ConnectionValues } from "./connection-form";
import { keptSecrets } from "./secret-hosts";
import type { TypeForm } from "./type-form";

export function useHttpForm(connection?: HttpConnection, draft?: Partial<ConnectionValues>): TypeForm {
  const form = useForm({ ...valuesOf(connection), ...draft });
  const { values, set, text } = form;
  const stored = connection?.auth.type === values.type ? connection : undefined;

  function save(name: string) {
    const { baseUrl } = values;
    const auth = authOf(values, stored);
    return connection
      ? api.connections.update(connection.id, { baseUrl, auth })
      : api.connections.create({ name, baseUrl, auth: auth as NewHttpConnection["auth"] });
  }

  const fields = (
    <>
      <Setting
        label="Base URL"
        help={
          values.baseUrl.includes(HIDDEN)
            ? `${HIDDEN} stands for a stored value, which is kept.`
            : "A step's URL may be relative to it. The credentials go only to this origin."
        }
      >
        <Input mono required placeholder="e.g. https://api.example.com/v1" {...text("baseUrl")} />
      </Setting>
      <Setting label="Authentication">
        <Select options={AUTH_TYPES} value={values.type} onChange={(type) => set({ type })} />
      </Setting>
      <AuthFields {...{ form, stored }} />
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
