"use client";

import { Shapes } from "lucide-react";
import { Select } from "@/components/ui";
import type { Language } from "@/lib/script/job";
import { LANGUAGE_LABELS } from "@/lib/script/runtimes";
import { STYLE_IDS, STYLES, styleConflict, type StyleId } from "@/lib/script/styles";

interface StylePickerProps {
  style: StyleId;
  language: Language;
  disabled: boolean;
  onChange(style: StyleId): void;
}

const ICON = <Shapes />;

function optionFor(value: StyleId, language: Language) {
  const { label, description, products, example, pythonExample } = STYLES[value];
  const purpose = value === "transform" ? "Runnel's own" : products && `For ${products.join(" and ")} scripts`;
  return {
    value,
    label,
    description: purpose ? `${purpose}. ${description}` : description,
    example: language === "python" ? pythonExample : example,
    disabledReason: styleConflict(value, language) && `Cannot run ${LANGUAGE_LABELS[language]}`,
  };
}

/** Only an icon while the style is the default. A pasted script is offered its style, so a newcomer need not choose. */
export const StylePicker = ({ style, language, ...props }: StylePickerProps) => (
  <Select
    {...props}
    variant="ghost"
    size="sm"
    className={style === "transform" ? "shrink-0" : "min-w-0"}
    label="Style"
    value={style}
    icon={style === "transform" ? ICON : undefined}
    options={STYLE_IDS.map((value) => optionFor(value, language))}
  />
);
