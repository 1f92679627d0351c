/** Matches a message that names a setting, then its old value, then its new one. */
export function changed(setting, before, after) {
  const value = (text) => `[^;|]* ${String(text).replaceAll('.', '\\.')}(?!\\.?\\w)`;
  return new RegExp(setting + value(before) + value(after));
}
