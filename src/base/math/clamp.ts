/** The nearest number to `value` from `low` to `high`. If those two cross, `low` wins. */
export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}
