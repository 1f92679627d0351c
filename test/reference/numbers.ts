export const fraction = (value: number): number => value - Math.floor(value);
export const modulo = (value: number, count: number): number => ((value % count) + count) % count;
export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);
export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;
export const radians = (angle: number): number => (angle * Math.PI) / 180;
export const degrees = (angle: number): number => (angle * 180) / Math.PI;

/** Works a value out once for each key. */
export function remembered<Key, Value>(known: Map<Key, Value>, key: Key, workOut: () => Value): Value {
  if (!known.has(key)) known.set(key, workOut());
  return known.get(key);
}
