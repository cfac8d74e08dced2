const BARE_HOST = /^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:[/?#]|$)/i;
const LOCAL_HOST = /^(?:(?:[\w.-]+\.)?localhost|[\d.]+)(?:[:/?#]|$)/i;

/** `example.com/docs` is taken as https; localhost and IP addresses, which seldom have a certificate, as http. */
export function withScheme(typed: string): string {
  return BARE_HOST.test(typed) ? `${LOCAL_HOST.test(typed) ? "http" : "https"}://${typed}` : typed;
}
