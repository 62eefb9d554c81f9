import { Plug, Plus } from "lucide-react";
import { useState } from "react";
import { useHasRole } from "@/components/account/use-role";
import { Setting } from "@/components/fields/setting";
import { valuesOfApp } from "@/components/resources/connections/api-fields";
import { ConnectionDialog } from "@/components/resources/connections/connection-dialog";
import { useResources } from "@/components/resources/kinds";
import { ResourceSelect } from "@/components/resources/resource-select";
import { hasOperations } from "@/components/resources/use-operations";
import { Button } from "@/components/ui";
import { findApp } from "@/lib/apps";
import { addressOf } from "@/lib/flow/connection-types";
import type { Connection } from "@/lib/sdk";
import type { ControlProps } from "../controls/control";

function describe(connection: Connection): string {
  const { app, openapi } = connection.type === "http" ? connection : {};
  return findApp(app)?.name ?? (openapi?.title || addressOf(connection));
}

/** Offers the connections that have operations. A step that came from an app's entry offers to connect that app. */
export function ApiConnectionControl({ frame, config, value, onChange }: ControlProps) {
  const [isAdding, setAdding] = useState(false);
  const mayAdd = useHasRole("owner");
  const { items } = useResources("connections");
  const app = findApp(String(config?.app));
  const fits = (connection: Connection) => hasOperations(connection) && (!app || connection.app === app.id);
  const wanted = app?.id.replaceAll("-", "_");
  const draft = app && { ...valuesOfApp(app), name: items?.some(({ name }) => name === wanted) ? "" : wanted };
  const current = items?.find(({ name }) => name === value);
  const help =
    current && !hasOperations(current) ? "It has no operations. Give it an OpenAPI document, in Settings." : undefined;
  const aside = mayAdd ? (
    <Button size="sm" variant="ghost" icon={<Plus />} onClick={() => setAdding(true)}>
      New connection
    </Button>
  ) : (
    <span className="text-xs font-normal text-faint">Owners add connections</span>
  );
  return (
    <>
      {mayAdd && !value && items && !items.some(fits) ? (
        <Setting name={frame.name} label={frame.label} group width="long">
          <Button variant="primary" icon={<Plug />} className="self-start" onClick={() => setAdding(true)}>
            Connect {app?.name ?? "an app or an API"}
          </Button>
        </Setting>
      ) : (
        <ResourceSelect
          kind="connections"
          width="long"
          frame={{ ...frame, help, aside: frame.aside ?? aside }}
          value={value as string | undefined}
          only={fits}
          {...{ describe, onChange }}
        />
      )}
      {isAdding && (
        <ConnectionDialog
          types={["http"]}
          draft={draft}
          onSaved={(name) => onChange(name)}
          onClose={() => setAdding(false)}
        />
      )}
    </>
  );
}
