import { formatDuration } from "@/components/ui";
import { DEFAULT_SCRIPT_QUOTA_MS } from "@/lib/engine/host";
import type { JsonObject } from "@/lib/flow/json";
import { resolveLimits } from "@/lib/script/limits";
import { STYLES } from "@/lib/script/styles";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";
import type { ControlProps } from "../controls/control";
import { NumberControl } from "../controls/number";
import { withNote } from "../setting";

export function limitsOf(config: JsonObject | undefined, asked: { timeoutMs?: number; memoryMb?: number } = {}) {
  const { style, timeoutMs, memoryMb } = config as CodeConfig;
  const wanted = { timeoutMs, memoryMb, ...asked, scriptQuotaMs: DEFAULT_SCRIPT_QUOTA_MS };
  return resolveLimits(STYLES[style], runtimeOf(config as CodeConfig), wanted);
}

interface LimitProps extends ControlProps {
  limit: "timeoutMs" | "memoryMb";
  format(amount: number): string;
}

function Limit({ limit, format, ...props }: LimitProps) {
  const given = (asked: number | undefined) => limitsOf(props.config, { [limit]: asked })[limit];
  const asked = props.value as number | undefined;
  const isClamped = asked !== undefined && given(asked) !== asked;
  const help = `${format(given(undefined))} by default, and at most ${format(given(Infinity))}.`;
  return (
    <NumberControl
      {...props}
      placeholder={String(given(undefined))}
      frame={withNote({ ...props.frame, help }, "warning", isClamped && `The script gets ${format(given(asked))}.`)}
    />
  );
}

export const Timeout = (props: ControlProps) => <Limit {...props} limit="timeoutMs" format={formatDuration} />;
export const MemoryLimit = (props: ControlProps) => <Limit {...props} limit="memoryMb" format={(mb) => `${mb} MB`} />;
