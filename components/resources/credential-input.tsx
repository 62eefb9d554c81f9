import { Eye, EyeOff } from "lucide-react";
import { useState, type ComponentProps } from "react";
import { cn, IconButton, Textarea } from "@/components/ui";
import { submitOnEnter } from "./form-dialog";

/** Not a password box, which would drop the line breaks of a pasted key and invite the browser to fill in a sign-in. */
export function CredentialInput({ value, ...props }: ComponentProps<"textarea"> & { value: string }) {
  const [isShown, setShown] = useState(false);
  const isMasked = !isShown && value !== "" && !value.startsWith("{{secrets.");
  return (
    <div className="flex items-start gap-1">
      <Textarea
        mono
        rows={1}
        autoComplete="off"
        value={value}
        onKeyDown={submitOnEnter}
        className={cn("max-h-32 min-h-7 resize-none py-1.25", isMasked && "[-webkit-text-security:disc]")}
        {...props}
      />
      <IconButton
        label={isShown ? "Hide what is typed" : "Show what is typed"}
        icon={isShown ? <EyeOff /> : <Eye />}
        onClick={() => setShown(!isShown)}
      />
    </div>
  );
}
