// The page's connection to the command, which it makes again after a restart. ../server.ts explains the tokens.

import { CHALLENGE_HEADER, type Update } from '../contents.ts';

const RETRY_MS = 1000;

/** The same as the server's `sign`. */
async function sign(secret: string, text: string): Promise<string> {
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey(
    'raw',
    bytes.encode(secret),
    { name: 'HMAC', hash: 'SHA-256' },
    false,
    ['sign'],
  );
  const signature = new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes.encode(text)));
  return Array.from(signature, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export class Connection {
  private readonly secret = new URLSearchParams(location.search).get('token') ?? '';
  private query = '';
  private updates?: EventSource;
  private retry = 0;

  /** `onLost` is told whether a command is running, and refuses this page. */
  constructor(
    private challenge: string,
    private readonly onUpdate: (update: Update) => void,
    private readonly onLost: (isRefused: boolean) => void,
  ) {}

  async open(): Promise<void> {
    this.query = `?token=${await sign(this.secret, this.challenge)}`;
    this.close();
    this.updates = new EventSource(`/updates${this.query}`);
    this.updates.onmessage = ({ data }) => this.onUpdate(JSON.parse(data));
    this.updates.onerror = () => this.recover();
  }

  close(): void {
    clearTimeout(this.retry);
    this.updates?.close();
  }

  async readBlob(name: string): Promise<ArrayBuffer> {
    const response = await fetch(`/blobs/${name}${this.query}`);
    if (!response.ok) throw new Error(`the server has no blob ${name}`);
    return response.arrayBuffer();
  }

  /** Asks why the updates stopped. A new run of the command answers with a new challenge. */
  private async recover(): Promise<void> {
    this.close();
    const response = await fetch(`/${this.query}`, { method: 'HEAD' }).catch(() => undefined);
    const challenge = response?.headers.get(CHALLENGE_HEADER);
    this.onLost(challenge === this.challenge);
    this.challenge = challenge ?? this.challenge;
    this.retry = window.setTimeout(() => this.open(), RETRY_MS);
  }
}
