"use client";

import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton, type IconButtonProps } from "./button";
import { copyText } from "./clipboard";
import { toastError } from "./toast";

interface CopyButtonProps extends Partial<IconButtonProps> {
  /** A function, for text that is costly to make. */
  text: string | (() => string);
}

export function CopyButton({ text, label = "Copy", ...props }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);

  const copy = () =>
    copyText(typeof text === "string" ? text : text()).then(
      () => setCopied(true),
      (error) => toastError("Could not copy", error),
    );

  return (
    <IconButton
      size="sm"
      label={copied ? "Copied" : label}
      icon={copied ? <Check className="text-success" /> : <Copy />}
      onClick={copy}
      {...props}
    />
  );
}
