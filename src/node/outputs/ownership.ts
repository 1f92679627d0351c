// gridcast knows its own pictures by their stamp.

import { entryAt } from '../files/identity.ts';
import { readStamp, type Stamp } from '../image/png/stamp.ts';

/** The stamp of this very file. A link has none. */
export function stampOf(file: string): Stamp | undefined {
  return entryAt(file)?.isFile() ? readStamp(file) : undefined;
}

/** Whether gridcast wrote this very file in one of these roles. */
export function isOurs(file: string, roles: readonly Stamp['role'][]): boolean {
  const stamp = stampOf(file);
  return stamp !== undefined && roles.includes(stamp.role);
}
