"use client";

import { AlignLeft, LayoutTemplate } from "lucide-react";
import { useRef } from "react";
import { Button, Kbd, Menu, MenuItem, MenuLabel, MenuSeparator, toast } from "@/components/ui";
import type { ScriptEnvironment } from "@/lib/editor/completion/environment";
import {
  collectionSnippet,
  connectionSnippet,
  snippetsFor,
  toolSnippet,
  type Snippet,
} from "@/lib/editor/completion/snippets";
import { isUntouched } from "@/lib/editor/completion/starter";
import type { CodeConfig } from "@/lib/steps/code/config";

export type Grants = Partial<Pick<CodeConfig, "tools" | "collections" | "connections">>;
type Grant = { to: keyof Grants; name: string };

interface CodeToolsProps {
  config: CodeConfig;
  environment: ScriptEnvironment;
  /** A template that uses a tool, a collection or a connection also gives the grant that it needs. */
  onReplace(code: string, grants?: Grants): void;
  onFormat(): void;
  focusCode(): void;
}

function Templates({ config, environment, onReplace }: CodeToolsProps) {
  const { code, language, style } = config;
  const { tools: granted, project } = environment;
  function choose(template: string, grant?: Grant) {
    onReplace(template, grant && { [grant.to]: [...new Set([...(environment[grant.to] ?? []), grant.name])] });
    const onClick = () => onReplace(code, grant && { [grant.to]: config[grant.to] });
    if (!isUntouched(code, language, style))
      toast("The template replaced your code", { action: { label: "Undo", onClick } });
  }
  const item = (snippet: Snippet, grant?: Grant) => (
    <MenuItem key={snippet.label} description={snippet.description} onSelect={() => choose(snippet.code, grant)}>
      {snippet.label}
    </MenuItem>
  );
  return (
    <>
      {snippetsFor(language, style, environment).map((snippet) => item(snippet))}
      {granted && Boolean(project?.collections?.length) && (
        <>
          <MenuSeparator />
          <MenuLabel>Save to a collection</MenuLabel>
          {project?.collections?.map((one) =>
            item(collectionSnippet(language, style, environment, one), { to: "collections", name: one.name }),
          )}
        </>
      )}
      {granted && Boolean(project?.connections?.length) && (
        <>
          <MenuSeparator />
          <MenuLabel>Use a connection</MenuLabel>
          {project?.connections?.map((one) =>
            item(connectionSnippet(language, style, one), { to: "connections", name: one.name }),
          )}
        </>
      )}
      {granted && project?.tools && (
        <>
          <MenuSeparator />
          <MenuLabel>Call a Tool</MenuLabel>
          {project.tools.map((tool) =>
            item(toolSnippet(language, style, environment, tool), { to: "tools", name: tool.name }),
          )}
          {project.tools.length === 0 && (
            <MenuItem description="Opens Settings in a new tab" onSelect={() => window.open("/settings/tools")}>
              Make a tool first
            </MenuItem>
          )}
        </>
      )}
    </>
  );
}

/** The bar under the code. */
export function CodeTools(props: CodeToolsProps) {
  const hasChosen = useRef(false);
  function onReplace(code: string, grants?: Grants) {
    props.onReplace(code, grants);
    hasChosen.current = true;
  }
  function onCloseAutoFocus(event: Event) {
    if (!hasChosen.current) return;
    event.preventDefault();
    props.focusCode();
  }
  return (
    <div className="@container flex h-8 shrink-0 items-center gap-0.5 pr-3 pl-1.5">
      <Menu
        align="start"
        side="top"
        onOpenChange={(open) => open && (hasChosen.current = false)}
        onCloseAutoFocus={onCloseAutoFocus}
        trigger={
          <Button size="sm" variant="ghost" icon={<LayoutTemplate />}>
            Templates
          </Button>
        }
      >
        <Templates {...props} onReplace={onReplace} />
      </Menu>
      {props.config.language !== "python" && (
        <Button size="sm" variant="ghost" icon={<AlignLeft />} onClick={props.onFormat}>
          Format
        </Button>
      )}
      <span className="ml-auto flex items-center gap-1.5 text-2xs text-faint @max-sm:hidden">
        <Kbd keys="Ctrl+Space" />
        suggestions
      </span>
    </div>
  );
}
