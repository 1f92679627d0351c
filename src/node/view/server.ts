// Serves the page and one scene to this machine. All that it sends is in memory, so no request can name a file.

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Fault, GridcastError } from '../../core/errors.ts';
import type { Update } from './contents.ts';
import { servedPage } from './document.ts';
import type { Pack } from './pack.ts';

const LOOPBACK = '127.0.0.1';
const TEXT = 'text/plain; charset=utf-8';

export class ViewServer {
  private readonly page = servedPage();
  private readonly listeners = new Set<ServerResponse>();
  private faults: readonly Fault[] = [];
  /** This server's own addresses. */
  private addresses: URL[] = [];

  constructor(private pack: Pack) {}

  /** Port 0 is any free one. Returns the page's address. */
  async listen(port: number): Promise<string> {
    const server = createServer((request, response) => this.answer(request, response));
    await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
      const cause =
        error.code === 'EADDRINUSE'
          ? `port ${port} is in use, perhaps by another gridcast view`
          : `port ${port} cannot be listened on (${error.code})`;
      const remedy = 'Choose another with --port, or leave the flag out to use any free port.';
      throw new GridcastError({ cause, remedy });
    });
    const taken = (server.address() as AddressInfo).port;
    this.addresses = [LOOPBACK, 'localhost'].map((host) => new URL(`http://${host}:${taken}`));
    return `http://${LOOPBACK}:${taken}/`;
  }

  /** Without a pack, the pages keep the last good one. */
  update({ pack = this.pack, faults = [] }: { pack?: Pack; faults?: readonly Fault[] }): void {
    this.pack = pack;
    this.faults = faults;
    for (const listener of this.listeners) this.sendUpdate(listener);
  }

  private sendUpdate(listener: ServerResponse): void {
    const update: Update = { manifest: this.pack.manifest, faults: this.faults };
    listener.write(`data: ${JSON.stringify(update)}\n\n`);
  }

  /** Any website can send requests to loopback. The Origin check stops those, and the Host check stops DNS rebinding. */
  private isOwn({ headers: { host, origin } }: IncomingMessage): boolean {
    const address = this.addresses.find((each) => each.host === host?.toLowerCase());
    return address !== undefined && (origin === undefined || origin === address.origin);
  }

  private answer(request: IncomingMessage, response: ServerResponse): void {
    const begin = (status: number, type: string): ServerResponse =>
      response.writeHead(status, {
        'Content-Type': type,
        'Content-Security-Policy': `${this.page.policy}; frame-ancestors 'none'`,
        'Cache-Control': 'no-store',
        'Cross-Origin-Resource-Policy': 'same-origin',
        'Referrer-Policy': 'no-referrer',
        'X-Content-Type-Options': 'nosniff',
      });
    const [path] = (request.url ?? '').split('?');
    const blob = this.pack.blobs.get(/^\/blobs\/(\w+)$/.exec(path)?.[1] ?? '');
    if (!this.isOwn(request))
      begin(403, TEXT).end('gridcast view answers only at the address that it printed.\n');
    else if (request.method !== 'GET' && request.method !== 'HEAD') {
      response.setHeader('Allow', 'GET, HEAD');
      begin(405, TEXT).end('gridcast view accepts only GET and HEAD.\n');
    } else if (path === '/') begin(200, 'text/html; charset=utf-8').end(this.page.html);
    else if (blob) begin(200, 'application/octet-stream').end(blob);
    else if (path === '/updates' && request.method === 'GET') {
      this.listeners.add(begin(200, 'text/event-stream'));
      response.on('close', () => this.listeners.delete(response));
      this.sendUpdate(response);
    } else begin(404, TEXT).end('There is nothing here.\n');
  }
}
