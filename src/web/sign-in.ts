import { createHash } from "node:crypto";
import { securityHeaders } from "./headers.ts";

// The page carries its own style, since the app's assets are served only after signing in.
const STYLE = `
:root { color-scheme: light dark; --paper: #f7f4ed; --sheet: #fffefb; --ink: #23201b; --soft: #645d51; --rule: #ddd6c7; --accent: #a8400f; --bad: #ab2323; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #181715; --sheet: #211f1c; --ink: #ede8dd; --soft: #aaa293; --rule: #3b3731; --accent: #f0996a; --bad: #f59a92; }
}
* { box-sizing: border-box; }
body { display: grid; place-items: center; min-height: 100vh; margin: 0; padding: 1rem; background: var(--paper); color: var(--ink); font: 15px/1.55 -apple-system, "Segoe UI", Roboto, Arial, sans-serif; }
main { position: relative; width: min(26rem, 100%); padding: 2rem; border: 1px solid var(--rule); border-radius: 10px; background: var(--sheet); }
main::after { content: ""; position: absolute; top: -1px; right: -1px; width: 2.5rem; height: 2.5rem; border-bottom-left-radius: 8px; background: linear-gradient(45deg, var(--accent) 50%, var(--paper) 50%); }
h1 { margin: 0 0 1.25rem; font: 600 1.75rem/1.2 "Iowan Old Style", Charter, Georgia, serif; }
label { font-weight: 600; }
input, button { width: 100%; margin-top: .4rem; padding: .6rem .75rem; border: 1px solid var(--soft); border-radius: 7px; background: none; color: inherit; font: inherit; }
button { margin-top: .75rem; border: 0; background: var(--ink); color: var(--sheet); font-weight: 600; cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
p { margin: 1.25rem 0 0; color: var(--soft); }
[role="alert"] { margin-top: .5rem; color: var(--bad); }
code { display: block; margin-top: .4rem; color: var(--ink); font: .9em ui-monospace, Menlo, Consolas, monospace; }
`;

export function signInPage({ hasFailed, hasIssuer }: { hasFailed: boolean; hasIssuer: boolean }): Response {
  const failure = `<p role="alert">That token is not valid here. It may be mistyped, revoked, or not one of Dogear's own.</p>`;
  const oauth =
    "<p>Your OAuth login works in MCP and REST clients. This page takes only one of Dogear's own tokens.</p>";
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · Dogear</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<main>
<h1>Sign in to Dogear</h1>
<form method="post" action="/sign-in">
<label for="token">Access token</label>
<input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
${hasFailed ? failure : ""}
<button>Sign in</button>
</form>
${hasIssuer ? oauth : ""}
<p>To get a token, ask whoever looks after the server, or run there: <code>dogear token create &lt;name&gt; --scope write</code></p>
</main>
</html>`;
  const styleHash = createHash("sha256").update(STYLE).digest("base64");
  return new Response(html, {
    status: hasFailed ? 401 : 200,
    headers: {
      ...securityHeaders(`style-src 'sha256-${styleHash}'; img-src data:`),
      "content-type": "text/html; charset=utf-8",
      "cache-control": "no-store",
    },
  });
}
