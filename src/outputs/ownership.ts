// gridcast knows its own pictures by their stamp.

import { entryAt } from '../files/identity.ts';
import { readStamp, type Stamp } from '../image/png/stamp.ts';

/** Whether gridcast wrote this very file, which is no link, in one of these roles. */
export function isOurs(file: string, roles: readonly Stamp['role'][]): boolean {
  const stamp = entryAt(file)?.isFile() && readStamp(file);
  return stamp ? roles.includes(stamp.role) : false;
}
