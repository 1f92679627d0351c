/** The size of a long sweep: `quick` in `npm test`, and `full` with GRIDCAST_TESTS=full, which .ci/run sets. */
export function sweep<T>(quick: T, full: T): T {
  return process.env.GRIDCAST_TESTS === 'full' ? full : quick;
}
