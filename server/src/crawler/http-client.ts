import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { Agent, errors, interceptors, request } from 'undici';
import { name, version } from '../../../package.json';
import { getRejectionReason } from './address-rule';

export const USER_AGENT_NAME = name;

export interface RequestLimits {
  /** Applies to the body both before and after decompression. */
  readonly maxBodyBytes: number;
  /** From the DNS lookup to the last byte of the body. */
  readonly timeoutMs: number;
}

/** Identify a version of a resource in a conditional request. */
export interface Validators {
  readonly etag?: string;
  readonly lastModified?: string;
}

export interface HttpResponse extends Validators {
  readonly status: number;
  readonly location: string | undefined;
  /** Undefined if `Retry-After` is absent or malformed. */
  readonly retryAfterMs: number | undefined;
  readonly contentType: string;
  /** Empty unless the status is 2xx. */
  readonly body: Buffer;
}

/** Sends one GET request if the address rule allows it. Redirects are returned, so that each hop is checked. */
export async function sendGetRequest(
  url: URL,
  allowedHosts: ReadonlySet<string>,
  { maxBodyBytes, timeoutMs }: RequestLimits,
  cancellationSignal: AbortSignal,
  validators: Validators = {},
): Promise<HttpResponse> {
  // A socket makes no lookup for an IP literal, so that is checked here.
  const rejectionReason = getRejectionReason(url, [], allowedHosts);
  if (rejectionReason) throw new Error(rejectionReason);
  cancellationSignal.throwIfAborted();
  const timeoutSignal = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([cancellationSignal, timeoutSignal]);
  // One agent per request, because the rule depends on the port and `lookup` receives only the hostname.
  const agent = new Agent({
    // The request's own signal does not interrupt a pending connection.
    connect: { lookup: createGuardedLookup(url, allowedHosts), signal, timeout: 0 },
    maxResponseSize: maxBodyBytes,
  });
  try {
    const dispatcher = agent.compose(interceptors.decompress({ maxSize: maxBodyBytes }));
    const { statusCode, headers, body } = await request(url, {
      dispatcher,
      signal,
      headers: createHeaders(url, validators),
    });
    const getHeader = (headerName: string) => [headers[headerName]].flat().at(0);
    return {
      status: statusCode,
      location: encodeNonAsciiBytes(getHeader('location')),
      retryAfterMs: parseRetryAfter(getHeader('retry-after'), getHeader('date')),
      etag: getHeader('etag'),
      lastModified: getHeader('last-modified'),
      contentType: getHeader('content-type') ?? '',
      body: statusCode < 300 ? Buffer.from(await body.arrayBuffer()) : Buffer.alloc(0),
    };
  } catch (error) {
    if (timeoutSignal.aborted) throw new Error(`timeout after ${timeoutMs / 1000} s`, { cause: error });
    if (error instanceof errors.ResponseExceededMaxSizeError) {
      throw new Error(`the response is larger than ${maxBodyBytes.toLocaleString('en')} bytes`, {
        cause: error,
      });
    }
    throw error;
  } finally {
    await agent.destroy();
  }
}

/** Credentials are sent only if `url` itself contains them. undici would ignore them. */
function createHeaders(url: URL, { etag, lastModified }: Validators): Record<string, string | undefined> {
  const { auth } = urlToHttpOptions(url);
  return {
    'user-agent': `${USER_AGENT_NAME}/${version}`,
    'accept-encoding': 'gzip, br',
    'if-none-match': etag,
    'if-modified-since': lastModified,
    authorization: auth ? `Basic ${Buffer.from(auth).toString('base64')}` : undefined,
  };
}

/** undici decodes headers as Latin-1. Percent-encoding each byte preserves a URL in UTF-8 or any other encoding. */
function encodeNonAsciiBytes(location: string | undefined): string | undefined {
  return location?.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** `retryAfter` is a number of seconds or a date. A date is relative to `responseDate`, since clocks differ. */
function parseRetryAfter(retryAfter = '', responseDate = ''): number | undefined {
  const delayMs = /^\d+$/.test(retryAfter.trim())
    ? 1000 * Number(retryAfter)
    : parseHttpDate(retryAfter) - (parseHttpDate(responseDate) || Date.now());
  return Number.isNaN(delayMs) ? undefined : Math.max(0, delayMs);
}

/** Returns NaN unless `text` is a date. Of the three formats in RFC 9110, asctime's does not name its time zone. */
function parseHttpDate(text: string): number {
  return /\d\d:\d\d/.test(text)
    ? Date.parse(/\d{4}$/.test(text) && !text.includes(',') ? `${text} GMT` : text)
    : NaN;
}

/** The socket connects to the addresses that were checked, which prevents DNS rebinding. */
function createGuardedLookup(url: URL, allowedHosts: ReadonlySet<string>): LookupFunction {
  return (hostname, options, callback) =>
    lookup(hostname, { ...options, all: true }, (error, records) => {
      if (error) {
        callback(error, []);
        return;
      }
      const addresses = records.map(({ address }) => address);
      const rejectionReason = getRejectionReason(url, addresses, allowedHosts);
      if (rejectionReason) callback(new Error(rejectionReason), []);
      else if (options.all) callback(null, records);
      else callback(null, records[0].address, records[0].family);
    });
}
