/** Two names that are one file on Windows or macOS fold to the same text. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

const LONGEST_NAME_BYTES = 200;

/** Why some operating system would reject this as a file name, or undefined if all accept it. */
export function nameProblem(name: string): string | undefined {
  if (name === '') return 'it is empty';
  if (/[/\\]/.test(name)) return 'a slash would lead to another folder';
  if (/[\p{Cc}\p{Cs}]/u.test(name)) return 'it contains an invisible character';
  if (/[<>:"|?*]/.test(name)) return 'Windows allows none of < > : " | ? *';
  if (/^[. ]|[. ]$/.test(name)) return 'it begins or ends with a dot or a space';
  if (/^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i.test(name))
    return 'Windows reserves that name for a device';
  if (new TextEncoder().encode(name).length > LONGEST_NAME_BYTES)
    return `it is over ${LONGEST_NAME_BYTES} bytes long`;
  return undefined;
}
