import { isTemporary } from '../outputs/temporary.ts';

/** What tools and operating systems leave in folders. macOS keeps a file's metadata in a `._` file. */
const OF_OTHERS = /^(\._.*|\.git|node_modules|\.DS_Store|Thumbs\.db|desktop\.ini)$/;
const OWN_RECORDS = /^\.gridcast(-.*\.(json|stamps))?$/;

/** Whether a file or folder of this name is left out of every comparison, without a warning. */
export function isJunk(name: string): boolean {
  return OF_OTHERS.test(name) || OWN_RECORDS.test(name) || isTemporary(name);
}
