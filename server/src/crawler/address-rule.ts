// Protection against server-side request forgery: a link or a redirect must not reach the user's private network.
import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6_RANGE = ipaddr.parseCIDR('2000::/3');

/**
 * Returns why `url` must not be fetched when its hostname resolves to `resolvedAddresses`, or undefined if it may be.
 * `allowedHosts` holds the `URL.host` values, port included, that the user configured.
 */
export function getRejectionReason(
  url: URL,
  resolvedAddresses: readonly string[],
  allowedHosts: ReadonlySet<string>,
): string | undefined {
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    return `unsupported protocol "${url.protocol}": expected http or https`;
  }
  if (allowedHosts.has(url.host)) return undefined;
  const hostname = url.hostname.replace(/^\[|\]$/g, '');
  const addresses = ipaddr.isValid(hostname) ? [hostname, ...resolvedAddresses] : resolvedAddresses;
  return addresses.every(isPublicAddress)
    ? undefined
    : `host ${url.host} has a local or private address, and is not a configured source`;
}

function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_IPV6_RANGE));
}
