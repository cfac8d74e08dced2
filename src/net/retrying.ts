import { inStep } from "../core/in-step.ts";
import { pause } from "./abort.ts";
import type { Reply } from "./exchange.ts";
import type { Turn } from "./pacer.ts";
import { RequestError } from "./request-error.ts";

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 8000;
const PASSING_STATUSES = new Set([408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524]);

export function retryAfterMs({ headers }: Pick<Reply, "headers">): number | undefined {
  const value = headers["retry-after"]?.trim();
  if (!value) return undefined;
  // A date is measured against the server's own clock.
  const ms = /^[\d.]+$/.test(value)
    ? Number(value) * 1000
    : Date.parse(value) - (Date.parse(headers.date ?? "") || Date.now());
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/**
 * Sends, and sends again after a fault that may pass. A request for a pause uses half a retry, since the page is not at
 * fault; a time-out uses two, since it has cost so much.
 */
export async function withRetries(
  takeTurn: () => Promise<Turn>,
  send: () => Promise<Reply>,
  retries: number,
  signals: (AbortSignal | undefined)[],
): Promise<Reply> {
  for (let left = retries, attempt = 0; ; attempt++) {
    const backoffMs = Math.min(FIRST_BACKOFF_MS * 3 ** attempt, MAX_BACKOFF_MS) * (1 + Math.random() / 2);
    const turn = await takeTurn();
    let reply: Reply;
    try {
      reply = await send();
    } catch (error) {
      const isTimeout = error instanceof RequestError && error.kind === "timeout";
      isTimeout ? turn.answered() : turn.release();
      if (left <= 0 || !(error instanceof RequestError && error.mayPass)) throw error;
      left -= isTimeout ? 2 : 1;
      await pause(backoffMs, ...signals);
      continue;
    }
    await inStep();
    const { status } = reply;
    const askedMs = status >= 403 ? retryAfterMs(reply) : undefined;
    const mayPass = PASSING_STATUSES.has(status) || (status === 403 && askedMs !== undefined);
    const pauseMs = mayPass ? (askedMs ?? (status === 429 ? backoffMs : 0)) : 0;
    pauseMs > 0 || status === 429 || status === 503 ? turn.refused(pauseMs) : turn.answered();
    if (!mayPass || left <= 0) return reply;
    left -= pauseMs > 0 ? 0.5 : 1;
    if (pauseMs === 0) await pause(backoffMs, ...signals);
  }
}
