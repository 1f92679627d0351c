/** Keys with values that have not been checked. */
export type Entries = Record<string, unknown>;

export function hasKeys(value: unknown): value is Entries {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Without the keys whose value is `undefined`. */
export function given<Values extends object>(values: Values | undefined): Partial<Values> {
  const entries = Object.entries(values ?? {}).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Partial<Values>;
}
