import { useQuery } from "@tanstack/react-query";
import { infoQuery } from "@/components/account/api";
import { formatDuration } from "@/components/ui";
import { DEFAULT_SCRIPT_QUOTA_MS } from "@/lib/host";
import type { JsonObject } from "@/lib/flow/json";
import { resolveLimits } from "@/lib/script/limits";
import { STYLES } from "@/lib/script/styles";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";
import { withSavedScript } from "@/lib/steps/code/job";
import type { ControlProps } from "../controls/control";
import { NumberControl } from "../controls/number";
import { withNote } from "@/components/fields/setting";
import { useSavedScript } from "./saved-script";

/** Gives the limits that the step gets, or would get if it asked for others. */
function useLimits(config: JsonObject | undefined) {
  const own = config as CodeConfig;
  const script = useSavedScript(own.scriptId);
  const scriptQuotaMs = useQuery(infoQuery).data?.scriptQuotaMs ?? DEFAULT_SCRIPT_QUOTA_MS;
  const { style, timeoutMs, memoryMb, ...rest } = script ? withSavedScript(own, script) : own;
  return (asked: { timeoutMs?: number; memoryMb?: number } = {}) =>
    resolveLimits(STYLES[style], runtimeOf(rest), { timeoutMs, memoryMb, ...asked, scriptQuotaMs });
}

export const TimeoutState = ({ config }: { config: JsonObject }) => formatDuration(useLimits(config)().timeoutMs);
export const MemoryState = ({ config }: { config: JsonObject }) => `${useLimits(config)().memoryMb} MB`;

interface LimitProps extends ControlProps {
  limit: "timeoutMs" | "memoryMb";
  format(amount: number): string;
}

function Limit({ limit, format, ...props }: LimitProps) {
  const limits = useLimits(props.config);
  const given = (asked: number | undefined) => limits({ [limit]: asked })[limit];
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
