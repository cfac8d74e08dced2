import type { Session } from "../api.ts";

interface Snippet {
  client: string;
  where: string;
  language: string;
  code: string;
}

const json = (value: unknown): string => JSON.stringify(value, null, 2);

export function snippetsFor({ origin, needsToken }: Session): Snippet[] {
  const url = `${origin}/mcp`;
  const headers = needsToken ? { Authorization: "Bearer YOUR_TOKEN" } : undefined;
  const headerFlag = headers ? ` --header "Authorization: ${headers.Authorization}"` : "";
  return [
    {
      client: "Claude Code",
      where: "Run this in a terminal.",
      language: "bash",
      code: `claude mcp add --transport http dogear ${url}${headerFlag}`,
    },
    {
      client: "Claude Desktop",
      where:
        "Add this to claude_desktop_config.json (Settings, Developer, Edit Config). It starts the dogear command of your own computer, which reads that computer's store. If Claude cannot find the command, give its full path.",
      language: "json",
      code: json({ mcpServers: { dogear: { command: "dogear", args: ["mcp"] } } }),
    },
    {
      client: "Cursor",
      where: "Add this to ~/.cursor/mcp.json, or to .cursor/mcp.json in one project.",
      language: "json",
      code: json({ mcpServers: { dogear: { url, headers } } }),
    },
    {
      client: "VS Code",
      where: "Add this to the mcp.json of your user profile, or to .vscode/mcp.json in one project.",
      language: "json",
      code: json({ servers: { dogear: { type: "http", url, headers } } }),
    },
    {
      client: "Codex",
      where: `Add this to ~/.codex/config.toml${needsToken ? ", and set DOGEAR_TOKEN to your token where Codex starts" : ""}.`,
      language: "toml",
      code: `[mcp_servers.dogear]\nurl = "${url}"${needsToken ? '\nbearer_token_env_var = "DOGEAR_TOKEN"' : ""}`,
    },
  ];
}
