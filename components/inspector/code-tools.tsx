"use client";

import { AlignLeft, LayoutTemplate } from "lucide-react";
import { Button, Kbd, Menu, MenuItem, toast } from "@/components/ui";
import type { ScriptEnvironment } from "@/lib/editor/completion/environment";
import { snippetsFor } from "@/lib/editor/completion/snippets";
import { isUntouched } from "@/lib/editor/completion/starter";
import type { CodeConfig } from "@/lib/steps/code/config";

interface CodeToolsProps {
  config: CodeConfig;
  environment: ScriptEnvironment;
  onReplace(code: string): void;
  onFormat(): void;
}

function Templates({ config: { code, language, style }, environment, onReplace }: CodeToolsProps) {
  function choose(template: string) {
    onReplace(template);
    if (!isUntouched(code, language, style))
      toast("The template replaced your code", { action: { label: "Undo", onClick: () => onReplace(code) } });
  }
  return snippetsFor(language, style, environment).map((snippet) => (
    <MenuItem key={snippet.label} description={snippet.description} onSelect={() => choose(snippet.code)}>
      {snippet.label}
    </MenuItem>
  ));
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
