// Reads the header of any .npy file, in versions 1 to 3 of the format. See NumPy's `numpy.lib.format`.

import { MIB } from '../../base/limits.ts';
import { type Contents, Malformed } from './contents.ts';

export interface ArrayHeader {
  /** As NumPy spells it, without the byte order: `f4`. For a record, its list of fields. */
  readonly type: string;
  readonly isBigEndian: boolean;
  readonly shape: readonly number[];
  /** Whether the first index varies fastest, instead of the last. */
  readonly isFortran: boolean;
  /** The bytes of one value. Absent for Python objects, which are stored as one pickle. */
  readonly itemBytes?: number;
}

const MAGIC = '\x93NUMPY';
const LONGEST_HEADER = MIB;

/** Leaves `contents` at the first value, and checks that exactly the array's values are left. */
export async function readHeader(contents: Contents): Promise<ArrayHeader> {
  const malformed = (cause: string): Error => new Malformed(contents.file, cause);
  const start = await contents.read(MAGIC.length + 2);
  const version = start[MAGIC.length];
  if (start.toString('latin1', 0, MAGIC.length) !== MAGIC || version < 1 || version > 3)
    throw malformed('it has no NumPy header of version 1, 2 or 3');
  const lengthBytes = version === 1 ? 2 : 4;
  const length = (await contents.read(lengthBytes)).readUIntLE(0, lengthBytes);
  if (length > LONGEST_HEADER) throw malformed('its header is damaged');
  const text = (await contents.read(length)).toString(version === 3 ? 'utf8' : 'latin1');

  // The header is a Python dictionary, whose keys may come in any order.
  const [, order, simple, fields] =
    /["']descr["']\s*:\s*(?:["']([<>|=]?)([a-zA-Z]\d*(?:\[\w+\])?)["']|(\[.*\]))/s.exec(text) ?? [];
  const [, fortran] = /["']fortran_order["']\s*:\s*(True|False)/.exec(text) ?? [];
  const [, sides] = /["']shape["']\s*:\s*\(([\d\s,L]*)\)/.exec(text) ?? [];
  const type = simple ?? fields;
  if (!type || !fortran || sides === undefined) throw malformed('its header is damaged');
  const shape = (sides.match(/\d+/g) ?? []).map(Number);
  const count = shape.reduce((product, side) => product * side, 1);
  const header = {
    type,
    isBigEndian: order === '>',
    shape,
    isFortran: fortran === 'True' && count > 0 && shape.filter((side) => side > 1).length > 1,
  };
  if (/^O|'\|O\d*'/.test(type)) return header;
  // A record's size is not spelled out, and a character of text takes four bytes.
  const itemBytes = simple
    ? Number.parseInt(simple.slice(1), 10) * (simple[0] === 'U' ? 4 : 1)
    : Math.floor(contents.left / Math.max(count, 1));
  if (contents.left === count * itemBytes) return { ...header, itemBytes };
  throw malformed(
    contents.left > count * itemBytes ? 'it has more data than its header says' : 'it is cut short',
  );
}
