import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { api } from "@/components/account/api";
import { TemplateInput, useFilled } from "@/components/code-editor";
import { Setting, withNote } from "@/components/fields/setting";
import { useResources } from "@/components/resources/kinds";
import { Button, plural } from "@/components/ui";
import { completeSql, queryTokens, SQL_KEYWORDS } from "@/lib/editor/completion/sql";
import { shortText } from "@/lib/editor/shapes/describe";
import { endOf, wordOf, type SqlDialect, type SqlToken } from "@/lib/flow/sql-tokens";
import { shortSource } from "@/lib/flow/template-syntax";
import { KINDS } from "@/lib/steps";
import { readQuery } from "@/lib/steps/sql/placeholders";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";
import { PLAIN_TEXT } from "./text";

const MAX_COLOURED_CHARS = 20_000;
const MAX_VALUES_SHOWN = 30;
const COLOURS: Partial<Record<SqlToken["kind"], string>> = {
  comment: "text-faint",
  text: "text-type-string",
  parameter: "rounded-xs bg-accent-soft text-accent",
};

function coloured(text: string, dialect: SqlDialect): ReactNode {
  if (text.length > MAX_COLOURED_CHARS) return text;
  const parts: ReactNode[] = [];
  let done = 0;
  for (const token of queryTokens(text, dialect)) {
    const colour = SQL_KEYWORDS.has(wordOf(token)) ? "text-type-boolean" : COLOURS[token.kind];
    if (!colour) continue;
    parts.push(
      text.slice(done, token.start),
      <span key={token.start} className={colour}>
        {token.text}
      </span>,
    );
    done = endOf(token);
  }
  return [...parts, text.slice(done)];
}

/** What each placeholder is sent as. */
function BoundValues({ query }: { query: string }) {
  const config = useMemo(() => KINDS.sql.config.parse({ query }), [query]);
  const params = useFilled(KINDS.sql, config)?.sent?.params;
  const { placeholders } = readQuery(query);
  if (!Array.isArray(params) || params.length !== placeholders.length) return null;
  const bound = new Map(placeholders.flatMap((one, at) => (one ? [[one.source, params[at] ?? null] as const] : [])));
  if (bound.size === 0) return null;
  return (
    <dl
      aria-label="Values"
      className="grid grid-cols-[fit-content(60%)_1fr] gap-x-3 pl-2 font-mono text-2xs text-faint"
    >
      {[...bound].slice(0, MAX_VALUES_SHOWN).map(([source, value]) => (
        <div key={source} className="contents *:truncate">
          <dt>{shortSource(source).slice(2, -2)}</dt>
          <dd className="text-muted">
            {typeof value === "string" ? JSON.stringify(value.slice(0, 200)) : shortText(value, 200)}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function SqlControl(props: ControlProps) {
  const { typed, refusal, type } = useTyped(props, PLAIN_TEXT);
  const connection = useResources("connections").items?.find(({ name }) => name === props.config?.connection);
  const dialect = connection?.type === "mysql" ? "mysql" : "postgres";
  const { data, isFetching, refetch } = useQuery({
    queryKey: ["tables", connection?.id, connection?.revision],
    queryFn: ({ signal }) => api.connections.tables(connection?.id ?? "", { signal }),
    enabled: connection !== undefined,
  });
  const fixed = readQuery(typed).fault?.fixed;
  const aside = (
    <>
      {fixed && (
        <Button size="sm" variant="ghost" className="text-accent" onClick={() => type(fixed)}>
          Remove the quotes
        </Button>
      )}
      {connection && (
        <Button
          size="sm"
          variant="ghost"
          icon={<RefreshCw />}
          title="Read the tables again"
          loading={isFetching}
          onClick={() => void refetch()}
        >
          {data && !data.problem ? plural(data.tables.length, "table") : "Tables"}
        </Button>
      )}
    </>
  );
  return (
    <Setting
      {...withNote(withNote({ ...props.frame, aside }, "warning", data?.problem ?? undefined), "error", refusal)}
    >
      <TemplateInput
        multiline
        placeholder={props.placeholder}
        value={typed}
        onChange={type}
        language={{
          coloured: coloured(typed, dialect),
          complete: (offset, isAsked) => completeSql(typed, offset, dialect, data?.tables ?? [], isAsked),
          values: <BoundValues query={typed} />,
        }}
      />
    </Setting>
  );
}
