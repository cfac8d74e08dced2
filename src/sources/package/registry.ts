import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse as parseIni } from "ini";
import { lenientTextOf } from "../../convert/formats/text-of.ts";
import { DogearError } from "../../core/errors.ts";
import { pathEnd } from "../../net/http-url.ts";
import type { Network, Reply } from "../../net/network.ts";
import { basicAuthOf } from "../../net/proxy.ts";
import { mayUseCredentials } from "../credentials.ts";
import type { SourceRequest } from "../source.ts";

const MAX_BYTES = 256 * 2 ** 20;
const DOWNLOAD_TIMEOUT_MS = 300_000;

export interface Registry {
  /** Ends with a slash, and holds no login. */
  url: string;
  authorization?: string;
}

export interface Fetcher {
  network: Network;
  request: Pick<SourceRequest, "grants" | "stop">;
}

function iniFile(path: string): ReturnType<typeof parseIni> {
  return existsSync(path) ? parseIni(lenientTextOf({ bytes: readFileSync(path) })) : {};
}

function registryAt(setting: string): Registry {
  const url = URL.parse(setting.trim().replace(/\/*$/, "/"));
  if (!url)
    throw new DogearError("validation", "The package registry in the environment or its config file is not a URL.");
  return { url: url.origin + url.pathname, authorization: basicAuthOf(url) };
}

/** From the environment, then the user's .npmrc. A project's own .npmrc is not the operator's choice, and is not read. */
export function npmRegistryOf(name: string, env = process.env): Registry {
  const variable = (key: string): string | undefined =>
    env[`npm_config_${key}`] || env[`NPM_CONFIG_${key.toUpperCase()}`];
  const npmrc = iniFile(variable("userconfig") ?? join(homedir(), ".npmrc"));
  const setting = (key: string): string | undefined =>
    variable(key) || (npmrc[key] && String(npmrc[key]).replace(/\$\{(\w+)\}/g, (_, name) => env[name] ?? ""));
  const registry = registryAt(
    setting(`${name.split("/")[0]}:registry`) || setting("registry") || "https://registry.npmjs.org",
  );
  // npm takes the login of the longest path that leads to the registry.
  for (let place = registry.url.replace(/^\w+:/, ""); place.length > 2; place = place.replace(/[^/]+\/$|\/$/, "")) {
    const [token, basic] = [setting(`${place}:_authToken`), setting(`${place}:_auth`)];
    if (token || basic) return { ...registry, authorization: token ? `Bearer ${token}` : `Basic ${basic}` };
  }
  return registry;
}

export function pypiRegistryOf(env = process.env): Registry {
  const files = [
    env.PIP_CONFIG_FILE,
    join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "pip/pip.conf"),
    env.APPDATA ? join(env.APPDATA, "pip/pip.ini") : join(homedir(), "Library/Application Support/pip/pip.conf"),
    join(homedir(), ".pip/pip.conf"),
    "/etc/pip.conf",
  ];
  const configured = files.map((file) => (file ? iniFile(file) : {})).flatMap((ini) => [ini.install, ini.global]);
  const fromFile = configured.map((section) => section?.["index-url"] ?? section?.index_url).find(Boolean);
  return registryAt(
    env.PIP_INDEX_URL || env.UV_DEFAULT_INDEX || env.UV_INDEX_URL || fromFile || "https://pypi.org/simple",
  );
}

/** The registry's own host is trusted. A file that it names elsewhere passes the address guard, and gets no login. */
export async function fetchFrom(
  registry: Registry,
  url: string,
  accept: string,
  fetcher: Fetcher,
): Promise<Reply & { url: string }> {
  const { grants, stop } = fetcher.request;
  const { host, origin } = new URL(registry.url);
  const mayLogIn = new URL(url).origin === origin && mayUseCredentials(registry.url, grants);
  const authorization = mayLogIn && registry.authorization;
  const reply = await fetcher.network.follow(url, {
    grants: { ...grants, hosts: [...grants.hosts, host] },
    headers: { accept, ...(authorization && { authorization }) },
    maxBytes: MAX_BYTES,
    timeoutMs: accept === "*/*" ? DOWNLOAD_TIMEOUT_MS : undefined,
    stop,
    abandon: stop,
  });
  if (reply.status === 200) return reply;
  const advice =
    registry.authorization && !mayLogIn
      ? ` To use the operator's login, add ${registry.url} to DOGEAR_GIT_CREDENTIALS_FOR.`
      : "";
  const place = pathEnd(url);
  if (reply.status === 404)
    throw new DogearError("not_found", `The registry has nothing at ${place}. Check the package's name.${advice}`);
  throw new DogearError("fetch_failed", `The registry answered ${reply.status} for ${place}.${advice}`);
}

export interface Digest {
  algorithm: string;
  hex: string;
}

/** Checks the file against the strongest digest that the registry gave. */
export async function download(
  registry: Registry,
  url: string,
  digests: Digest[],
  fetcher: Fetcher,
): Promise<Uint8Array> {
  const { body } = await fetchFrom(registry, url, "*/*", fetcher);
  const [digest] = ["sha512", "sha384", "sha256", "sha1", "md5"].flatMap((name) =>
    digests.filter(({ algorithm }) => algorithm === name),
  );
  if (digest && hash(digest.algorithm, body) !== digest.hex.toLowerCase()) {
    throw new DogearError("fetch_failed", `${pathEnd(url)} does not match the registry's ${digest.algorithm} digest.`);
  }
  return body;
}

export function noSuchVersion(name: string, wanted: string, newestFirst: string[]): DogearError {
  return new DogearError(
    "not_found",
    `${name} has no version ${wanted}. The newest are ${newestFirst.slice(0, 8).join(", ") || "none"}.`,
  );
}
