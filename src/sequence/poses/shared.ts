/** A copy that all threads read, rather than one for each. */
export function sharedNumbers(values: ArrayLike<number>): Float64Array {
  const copy = new Float64Array(new SharedArrayBuffer(8 * values.length));
  copy.set(values);
  return copy;
}
