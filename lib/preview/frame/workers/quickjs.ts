import { createQuickJsSandbox } from "@/lib/sandbox/quickjs";
import { servePort } from "../serve-port";

servePort(createQuickJsSandbox);
