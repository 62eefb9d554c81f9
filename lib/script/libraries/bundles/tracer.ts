export { createTracer } from "@/lib/script/trace/guest/tracer";
