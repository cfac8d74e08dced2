import { hash } from "node:crypto";
import { EncryptJWT } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { openStore } from "../../store/store.ts";
import { addToken, markRevoked } from "../../store/tokens.ts";
import { sealToken, unsealToken } from "./sealed-token.ts";

const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000);

async function storeWithToken() {
  const store = await openStore({ storePath: scratch() });
  onTestFinished(() => store.close());
  return { db: store.db, token: await addToken(store.db, "Zoë's laptop", "read") };
}

test("a sealed token opens until it expires, and not for a later token of the same name", async () => {
  const { db, token } = await storeWithToken();
  const sealed = await sealToken(db, token, inSeconds(60));
  expect(await unsealToken(db, sealed)).toBe(token);
  expect(await unsealToken(db, await sealToken(db, token, inSeconds(-1)))).toBeUndefined();

  await markRevoked(db, "Zoë's laptop");
  expect(await unsealToken(db, sealed)).toBeUndefined();
  await addToken(db, "Zoë's laptop", "write");
  expect(await unsealToken(db, sealed)).toBeUndefined();
});

test("nothing else opens", async () => {
  const { db, token } = await storeWithToken();
  const underOtherKey = (kid) =>
    new EncryptJWT({ token })
      .setProtectedHeader({ alg: "dir", enc: "A256GCM", kid })
      .encrypt(hash("sha256", "other", "buffer"));
  const others = await Promise.all(["Zoë's laptop", "nobody", "\0", undefined, {}].map(underOtherKey));
  for (const sealed of [token, "a.b.c.d.e", "....", "%", ...others])
    expect(await unsealToken(db, sealed), sealed).toBeUndefined();
});
