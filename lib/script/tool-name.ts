/** The global by which a script calls a tool. */
export const toolFunctionName = (tool: string): string => tool.replace(/[^\w$]/g, "_").replace(/^\d/, "_$&");
