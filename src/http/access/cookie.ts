import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Db } from "../../store/tables.ts";
import type { HttpContext } from "../context.ts";
import { sealToken, unsealToken } from "./sealed-token.ts";

const LIFETIME_S = 7 * 24 * 3600;
const ATTRIBUTES = { httpOnly: true, sameSite: "Strict" } as const;

/** Browsers share cookies between a host's ports, so two servers on localhost need two names. */
function cookieNameOf({ req }: HttpContext): string {
  const { port } = new URL(req.url);
  return port ? `dogear_token_${port}` : "dogear_token";
}

/** A cookie that no longer opens is taken away. */
export async function rememberedToken(db: Db, context: HttpContext): Promise<string | undefined> {
  const sealed = getCookie(context, cookieNameOf(context));
  if (!sealed) return undefined;
  const token = await unsealToken(db, sealed);
  if (!token) forgetToken(context);
  return token;
}

/** False for an OAuth issuer's token, for which the store has no key. */
export async function rememberToken(db: Db, context: HttpContext, token: string, secure: boolean): Promise<boolean> {
  const sealed = await sealToken(db, token, new Date(Date.now() + LIFETIME_S * 1000));
  if (sealed) setCookie(context, cookieNameOf(context), sealed, { ...ATTRIBUTES, secure, maxAge: LIFETIME_S });
  return sealed !== undefined;
}

export function forgetToken(context: HttpContext): void {
  deleteCookie(context, cookieNameOf(context), ATTRIBUTES);
}
