import { createServer, type RequestListener } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/**
 * Starts a server that is closed when the test ends: HTTPS with `credentials`, and otherwise HTTP.
 * A string route is an HTML page; other paths are 404.
 */
export async function startLoopbackServer(
  routes: Record<string, string | RequestListener>,
  credentials?: { key: string; cert: string },
) {
  const requests: { path: string; method?: string; headers: string[] }[] = [];
  const handleRequest: RequestListener = (request, response) => {
    const { url: path = '', method, headers } = request;
    requests.push({ path, method, headers: Object.keys(headers) });
    const route = routes[path] as (typeof routes)[string] | undefined;
    if (typeof route === 'function') route(request, response);
    else response.writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html' }).end(route);
  };
  const server = credentials ? createHttpsServer(credentials, handleRequest) : createServer(handleRequest);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  const origin = `${credentials ? 'https' : 'http'}://127.0.0.1:${port}`;
  return { port, requests, url: (path: string) => new URL(path, origin) };
}

export function createRedirectHandler(location: string): RequestListener {
  return (_, response) => response.writeHead(302, { location }).end();
}

export function createArticleHtml(text: string): string {
  const menu = '<nav><p>Home, news and sport are all here.</p></nav>';
  return `<!doctype html><html><head><title>News</title></head><body>${menu}<article><p>${text}</p></article></body></html>`;
}

export function createRssFeed(...links: string[]): string {
  const items = links.map((link) => `<item><title>News</title><link>${link}</link></item>`);
  return `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>${items.join('')}</channel></rss>`;
}
