import { setTimeout as sleep } from 'node:timers/promises';
import robotsParser from 'robots-parser';
import {
  type HttpResponse,
  type RequestLimits,
  sendGetRequest,
  USER_AGENT_NAME,
  type Validators,
} from './http-client';

export interface FetchLimits extends RequestLimits {
  /** The minimum interval between two requests to one host. */
  readonly minIntervalMs: number;
}

export interface FetchedPage extends HttpResponse {
  /** The final URL, after redirects. */
  readonly url: URL;
}

/** The version of a page that the caller already has. */
export type PageVersion = Validators & Pick<FetchedPage, 'url'>;

export const NOT_MODIFIED = 304;
const TOO_MANY_REQUESTS = 429;
const SERVICE_UNAVAILABLE = 503;

const DEFAULT_FETCH_LIMITS: FetchLimits = { maxBodyBytes: 3_000_000, timeoutMs: 20_000, minIntervalMs: 1000 };
const MAX_REDIRECTS = 5;
const MAX_RETRIES = 2;
/** For status 429 without `Retry-After`. */
const DEFAULT_RETRY_AFTER_MS = 60_000;
const MAX_CACHED_HOSTS = 200;
const CACHE_TTL_MS = { robots: 24 * 3_600_000, failure: 10 * 60_000 };
/** A host with a longer crawl delay or `Retry-After` is postponed, so that it does not block the others. */
const MAX_WAIT_MS = 30_000;

/** The request was postponed, and can be retried from `retryTime`, in milliseconds since the epoch. */
export class CrawlDelayError extends Error {
  constructor(
    message: string,
    readonly retryTime: number,
  ) {
    super(message);
  }
}

type RobotsRules = ReturnType<typeof robotsParser>;

interface HostState {
  robots?: { readonly rules: RobotsRules; readonly expiresAt: number };
  /** Cached so that an unreachable host does not cost one timeout per link. */
  failure?: { readonly error: Error; readonly expiresAt: number };
  lastRequestTime: number;
  /** The delay that the last response requested. */
  retryAfterMs?: number;
}

/** Fetches pages subject to robots.txt, `Retry-After`, a per-host rate limit and the address rule. */
export class Fetcher {
  private readonly allowedHosts: ReadonlySet<string>;
  private readonly hostStates = new Map<string, HostState>();

  constructor(
    configuredUrls: readonly URL[],
    private readonly signal: AbortSignal,
    private readonly limits = DEFAULT_FETCH_LIMITS,
  ) {
    this.allowedHosts = new Set(configuredUrls.map(({ host }) => host));
  }

  /** Throws unless the final status is 2xx, or `NOT_MODIFIED` for `knownVersion`. */
  async fetchPage(initialUrl: URL, knownVersion?: PageVersion): Promise<FetchedPage> {
    const getValidators = (url: URL) => (url.href === knownVersion?.url.href ? knownVersion : undefined);
    const page = await followRedirects(initialUrl, async (url) => {
      const isHttp = url.protocol.startsWith('http');
      if (isHttp && !(await this.getRobotsRules(url)).isAllowed(url.href, USER_AGENT_NAME)) {
        throw new Error('disallowed by robots.txt');
      }
      return this.sendWithRetries(url, getValidators(url));
    });
    const isUnchanged = page.status === NOT_MODIFIED && getValidators(page.url);
    if (page.status >= 300 && !isUnchanged) throw new Error(`HTTP status ${page.status}`);
    return page;
  }

  /** RFC 9309: a missing robots.txt allows everything, and an unreachable one allows nothing. */
  private async getRobotsRules(url: URL): Promise<RobotsRules> {
    const host = this.getHostState(url);
    if (host.failure && host.failure.expiresAt > Date.now()) throw host.failure.error;
    if (host.robots && host.robots.expiresAt > Date.now()) return host.robots.rules;
    try {
      const robotsUrl = new URL('/robots.txt', url);
      const { status, body } = await followRedirects(robotsUrl, (target) => this.sendWithRetries(target));
      if (status >= 500 || status === TOO_MANY_REQUESTS) {
        throw new Error(`HTTP status ${status} for robots.txt`);
      }
      const rules = robotsParser(robotsUrl.href, body.toString());
      host.robots = { rules, expiresAt: Date.now() + CACHE_TTL_MS.robots };
      return rules;
    } catch (error) {
      if (!(error instanceof CrawlDelayError)) {
        host.failure = { error: error as Error, expiresAt: Date.now() + CACHE_TTL_MS.failure };
      }
      throw error;
    }
  }

  private async sendWithRetries(url: URL, validators?: Validators): Promise<HttpResponse> {
    for (let retryCount = 0; ; retryCount++) {
      const response = await this.sendThrottledRequest(url, validators);
      const isRetryable = response.status >= 400 && getRequestedDelayMs(response) !== undefined;
      if (!isRetryable || retryCount === MAX_RETRIES) return response;
    }
  }

  private async sendThrottledRequest(url: URL, validators?: Validators): Promise<HttpResponse> {
    const host = this.getHostState(url);
    const { retryAfterMs = 0 } = host;
    const crawlDelayMs = 1000 * (host.robots?.rules.getCrawlDelay(USER_AGENT_NAME) ?? 0);
    const intervalMs = Math.max(this.limits.minIntervalMs, crawlDelayMs, retryAfterMs);
    const retryTime = host.lastRequestTime + intervalMs;
    const waitMs = retryTime - Date.now();
    if (waitMs > MAX_WAIT_MS) {
      const cause =
        retryAfterMs > crawlDelayMs ? `${url.host} requires a delay` : 'robots.txt sets a crawl delay';
      throw new CrawlDelayError(
        `${cause} of ${Math.ceil(intervalMs / 1000)} s, so requests are postponed`,
        retryTime,
      );
    }
    if (waitMs > 0) await sleep(waitMs, undefined, { signal: this.signal });
    try {
      const response = await sendGetRequest(url, this.allowedHosts, this.limits, this.signal, validators);
      host.retryAfterMs = getRequestedDelayMs(response);
      return response;
    } finally {
      host.lastRequestTime = Date.now();
    }
  }

  /** Evicts the least recently used host when the cache is full. */
  private getHostState({ origin }: URL): HostState {
    const host = this.hostStates.get(origin) ?? { lastRequestTime: 0 };
    this.hostStates.delete(origin);
    if (this.hostStates.size >= MAX_CACHED_HOSTS) this.hostStates.delete([...this.hostStates.keys()][0]);
    this.hostStates.set(origin, host);
    return host;
  }
}

async function followRedirects(
  initialUrl: URL,
  sendRequest: (url: URL) => Promise<HttpResponse>,
): Promise<FetchedPage> {
  for (let url = initialUrl, redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
    const response = await sendRequest(url);
    if (!isRedirect(response) || !response.location) return { ...response, url };
    url = new URL(response.location, url);
  }
  throw new Error(`more than ${MAX_REDIRECTS} redirects`);
}

function isRedirect({ status }: HttpResponse): boolean {
  return status >= 300 && status < 400 && status !== NOT_MODIFIED;
}

/** `Retry-After` is defined for redirects and 503 by RFC 9110, and for 429 by RFC 6585. */
function getRequestedDelayMs(response: HttpResponse): number | undefined {
  const { status, retryAfterMs } = response;
  if (status === TOO_MANY_REQUESTS) return retryAfterMs ?? DEFAULT_RETRY_AFTER_MS;
  return status === SERVICE_UNAVAILABLE || isRedirect(response) ? retryAfterMs : undefined;
}
