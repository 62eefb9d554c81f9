"use client";

import { AlignLeft, LayoutTemplate } from "lucide-react";
import { Button, Kbd, Menu, MenuItem, MenuLabel, MenuSeparator, toast } from "@/components/ui";
import type { ScriptEnvironment } from "@/lib/editor/completion/environment";
import { snippetsFor, toolSnippet, type Snippet } from "@/lib/editor/completion/snippets";
import { isUntouched } from "@/lib/editor/completion/starter";
import type { CodeConfig } from "@/lib/steps/code/config";

interface CodeToolsProps {
  config: CodeConfig;
  environment: ScriptEnvironment;
  /** A template that calls a tool also gives the list of tools that it needs. */
  onReplace(code: string, more?: { tools: string[] }): void;
  onFormat(): void;
}

function Templates({ config: { code, language, style }, environment, onReplace }: CodeToolsProps) {
  const { tools: granted, project } = environment;
  function choose(template: string, tools?: string[]) {
    onReplace(template, tools && { tools });
    const onClick = () => onReplace(code, tools && { tools: [...(granted ?? [])] });
    if (!isUntouched(code, language, style))
      toast("The template replaced your code", { action: { label: "Undo", onClick } });
  }
  const item = (snippet: Snippet, tools?: string[]) => (
    <MenuItem key={snippet.label} description={snippet.description} onSelect={() => choose(snippet.code, tools)}>
      {snippet.label}
    </MenuItem>
  );
  return (
    <>
      {snippetsFor(language, style, environment).map((snippet) => item(snippet))}
      {granted && project?.tools && language !== "python" && (
        <>
          <MenuSeparator />
          <MenuLabel>Call a Tool</MenuLabel>
          {project.tools.map((tool) => item(toolSnippet(language, style, tool), [...new Set([...granted, tool.name])]))}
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
  return (
    <div className="@container flex h-8 shrink-0 items-center gap-0.5 pr-3 pl-1.5">
      <Menu
        align="start"
        side="top"
        trigger={
          <Button size="sm" variant="ghost" icon={<LayoutTemplate />}>
            Templates
          </Button>
        }
      >
        <Templates {...props} />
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
