// Serves the page and one scene to whoever has its address. All that it sends is in memory, so no request can name a file.
//
// Every request needs a token. The address has one that outlasts a restart. While the command is stopped another user
// could listen on its port, so an open page never sends that one: it signs this run's random challenge with it, and sends
// the signature. There is no cookie, because browsers send a cookie to every port of a host.

import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Fault, GridcastError } from '../../base/errors.ts';
import { CHALLENGE_HEADER, type Update } from './contents.ts';
import { servedPage } from './document.ts';
import type { Pack } from './pack.ts';
import { randomSecret, sign } from './token.ts';

const LOOPBACK = '127.0.0.1';
const TEXT = 'text/plain; charset=utf-8';

export class ViewServer {
  private readonly challenge = randomSecret();
  private readonly page = servedPage(this.challenge);
  private readonly listeners = new Set<ServerResponse>();
  private faults: readonly Fault[] = [];
  /** This server's own addresses. */
  private addresses: URL[] = [];
  private tokens: Buffer[] = [];

  constructor(private pack: Pack) {}

  /** Port 0 is any free one. Returns the page's address, whose token is made from the key. */
  async listen(port: number, readKey: () => string): Promise<string> {
    const server = createServer((request, response) => this.answer(request, response));
    await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
      const cause =
        error.code === 'EADDRINUSE'
          ? `port ${port} is in use, perhaps by another gridcast view`
          : `port ${port} cannot be listened on (${error.code})`;
      const remedy = 'Choose another with --port, or leave the flag out to use any free port.';
      throw new GridcastError({ code: 'cannot-listen', cause, remedy });
    });
    const taken = (server.address() as AddressInfo).port;
    this.addresses = [LOOPBACK, 'localhost'].map((host) => new URL(`http://${host}:${taken}`));
    const token = sign(readKey(), String(taken));
    this.tokens = [token, sign(token, this.challenge)].map((text) => Buffer.from(text));
    return `http://${LOOPBACK}:${taken}/?token=${token}`;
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

  private hasToken(query: string): boolean {
    const given = Buffer.from(new URLSearchParams(query).get('token') ?? '');
    return this.tokens.some((token) => token.length === given.length && timingSafeEqual(token, given));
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
    const [path, query = ''] = (request.url ?? '').split('?');
    const blob = this.pack.blobs.get(/^\/blobs\/(\w+)$/.exec(path)?.[1] ?? '');
    if (!this.isOwn(request))
      begin(403, TEXT).end('gridcast view answers only at the address that it printed.\n');
    else if (!this.hasToken(query)) {
      response.setHeader(CHALLENGE_HEADER, this.challenge);
      begin(403, TEXT).end('Open the whole address that gridcast view printed, with its token.\n');
    } else if (request.method !== 'GET' && request.method !== 'HEAD') {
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
