import { download } from "@/components/ui";
import { flowText } from "@/lib/engine/flow-text";
import type { Flow } from "@/lib/flow/schema";
import { flowFileName } from "./flow-file";

export const exportFlow = (flow: Flow): void => download(flowFileName(flow.name), flowText(flow), "application/json");
