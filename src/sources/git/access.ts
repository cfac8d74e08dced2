import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { DogearError } from "../../core/errors.ts";
import type { Grants } from "../../core/grants.ts";
import { allowedPath } from "../allowed-path.ts";
import { mayUseCredentials } from "../credentials.ts";
import { pathOfFileUrl } from "../paths.ts";
import type { SourceServices } from "../source.ts";

/** Where a local repository keeps its objects. A worktree's or submodule's .git is a file that names another folder. */
export function gitFolderOf(repository: string): string {
  const dotGit = join(repository, ".git");
  if (!existsSync(dotGit)) return repository;
  if (!statSync(dotGit).isFile()) return dotGit;
  return resolve(
    realpathSync(repository),
    readFileSync(dotGit, "utf8")
      .replace(/^gitdir:/, "")
      .trim(),
  );
}

/** The remote's host as an address that the network's guard can judge. */
export function targetOf(remote: string): string {
  const { protocol, hostname, port } = new URL(remote);
  return protocol === "ssh:" ? `http://${hostname}:${port || 22}/` : remote;
}

/** Refuses a remote that the grants do not cover. Gives what git is to be told in its place. */
export async function allowedRemote(
  remote: string,
  grants: Grants,
  network: SourceServices["network"],
): Promise<string> {
  if (remote.startsWith("file:")) {
    const path = pathOfFileUrl(remote);
    allowedPath(path, grants);
    return allowedPath(gitFolderOf(path), grants);
  }
  if (remote.startsWith("ssh:") && !mayUseCredentials(remote, grants)) {
    throw new DogearError(
      "forbidden",
      `${remote} would use the operator's ssh keys. Add it to DOGEAR_GIT_CREDENTIALS_FOR, or give its https URL.`,
    );
  }
  await network.checkTarget(targetOf(remote), grants);
  // Back to user@host:path, which is the only spelling of a home-relative path that every server takes.
  return remote.replace(/^ssh:\/\/([^/:]+)\/~\//, "$1:");
}
