"use client";

import { use, useMemo } from "react";
import { CodeEditor, type CodeEditorProps } from "./code-editor";
import { FieldScopeContext } from "./field-scope";

type ExpressionInputProps = Omit<CodeEditorProps, "language" | "environment"> & { language: "javascript" | "jsonata" };

/** A form field for a JavaScript condition or a JSONata expression, which completes the step's data. */
export function ExpressionInput({ lines, ...props }: ExpressionInputProps) {
  const { names } = use(FieldScopeContext);
  const environment = useMemo(() => ({ names }), [names]);
  const usual = { min: props.language === "jsonata" ? 4 : 2, max: 16 };
  return <CodeEditor {...props} environment={environment} lines={lines ?? usual} />;
}
