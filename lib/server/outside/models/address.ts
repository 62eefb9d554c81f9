/** By custom, the base address of Anthropic's API leaves out /v1 and that of OpenAI's includes it. Either is taken. */
export function pathUnder(baseUrl: string, endpoint: string, isAnthropic: boolean): string {
  const base = new URL(baseUrl).pathname.replace(/\/+$/, "");
  const lacksVersion = isAnthropic ? !base.endsWith("/v1") : base === "";
  return `${lacksVersion ? "/v1" : ""}${endpoint}`;
}

export const ANTHROPIC_VERSION = { "anthropic-version": "2023-06-01" };
