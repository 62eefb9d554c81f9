import { createQuickJsSandbox } from "@/lib/sandbox/quickjs";
import { servePipes } from "../serve-pipes";

await servePipes(createQuickJsSandbox);
