// The secret in the viewer's address. It comes from the port and a key that only this user can read, so it is the same
// after a restart.

import { createHmac, randomBytes } from 'node:crypto';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { GridcastError } from '../../base/errors.ts';
import { entryAt } from '../../io/identity.ts';
import { readRegularFile } from '../../io/read.ts';
import { explainingFailure } from '../../io/system-error.ts';

const SECRET_BYTES = 32;
const GROUP_AND_OTHERS = 0o077;

export function randomSecret(): string {
  return randomBytes(SECRET_BYTES).toString('hex');
}

/** HMAC-SHA256, in hexadecimal. */
export function sign(secret: string, text: string): string {
  return createHmac('sha256', secret).update(text).digest('hex');
}

/** This user's key, which the first call makes. Throws if it cannot be stored, or if others may know it. */
export function storedKey(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  const folder =
    XDG_STATE_HOME || LOCALAPPDATA || join(explainingFailure('~', 'read', homedir), '.local', 'state');
  const file = join(folder, 'gridcast', 'view-key');
  if (!entryAt(file)) {
    explainingFailure(file, 'write', () => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, randomSecret(), { flag: 'wx', mode: 0o600 });
    });
  }
  const { uid, mode } = explainingFailure(file, 'read', () => statSync(file));
  const remedy = 'Delete it, and gridcast makes a new one.';
  // Windows has no modes, and keeps a user's folders private.
  if (process.getuid && (uid !== process.getuid() || mode & GROUP_AND_OTHERS))
    throw new GridcastError({
      file,
      code: 'bad-viewer-key',
      cause: 'other users have access to this key',
      remedy,
    });
  const key = String(readRegularFile(file, 1024));
  if (key.length !== 2 * SECRET_BYTES)
    throw new GridcastError({ file, code: 'bad-viewer-key', cause: 'this key is damaged', remedy });
  return key;
}
