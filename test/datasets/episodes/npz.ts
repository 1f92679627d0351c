// Reads a .npz file by its central directory, as any ZIP reader would. test/outside/ has NumPy read the same files.

const ARRAYS = { u1: Uint8Array, u2: Uint16Array, u4: Uint32Array, f4: Float32Array, f8: Float64Array };

/** Each array's `shape`, its `values`, and `at(index)` for those of one frame. */
export function readNpz(bytes) {
  const number = (at) => Number(bytes.readBigUInt64LE(at));
  const arrays = Object.create(null);
  let entry = number(bytes.lastIndexOf('PK\x06\x06') + 48);
  while (bytes.toString('latin1', entry, entry + 4) === 'PK\x01\x02') {
    const extra = entry + 46 + bytes.readUInt16LE(entry + 28);
    const [size, local] = [number(extra + 4), number(extra + 20)];
    const start = local + 30 + bytes.readUInt16LE(local + 26) + bytes.readUInt16LE(local + 28);
    const first = start + 10 + bytes.readUInt16LE(start + 8);
    const [, type, sides] = /'descr': '.(\w+)'.*\((.*)\)/.exec(bytes.toString('latin1', start, first));
    const shape = (sides.match(/\d+/g) ?? []).map(Number);
    const values = new (ARRAYS[type] ?? Uint8Array)(
      new Uint8Array(bytes.subarray(first, start + size)).buffer,
    );
    const each = values.length / shape[0];
    const at = (index) => values.slice(index * each, (index + 1) * each);
    arrays[bytes.toString('latin1', entry + 46, extra - '.npy'.length)] = { shape, values, at };
    entry = extra + bytes.readUInt16LE(entry + 30);
  }
  return arrays;
}
