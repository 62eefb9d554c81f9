const NAMED_SO = /auth(?!or\b|ority)|cookie|key\b|token|secret|passw|credential|session|signature|hmac|jwt|appid/i;
/** These tell a request from others, or say where a list goes on. */
const NAMED_OTHERWISE = /idempoten|websocket|(page|next|cursor|continuation|sync)[-_]?token$/i;
const HOLDS_DATA =
  /^(accept|content-|if-|range$|sec-|user-agent$|referer$|origin$|trace)|(id|version|date|time|beta|target|action)$/i;
const OPAQUE = /^(?=.*\d)[\w+/=.-]{16,}$/;

/** By its name, or by a value that could only be a key, whatever an API calls its header. */
export const isCredentialHeader = (name: string, value: string): boolean =>
  !NAMED_OTHERWISE.test(name) && (NAMED_SO.test(name) || (!HOLDS_DATA.test(name) && OPAQUE.test(value)));
