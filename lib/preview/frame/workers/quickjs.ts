import { createQuickJsSandbox } from "@/lib/sandbox/quickjs";
import { instrument } from "@/lib/script/trace/instrument";
import { servePort } from "../serve-port";

servePort((assets) => createQuickJsSandbox(assets, instrument));
