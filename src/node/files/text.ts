import { type Fault, GridcastError } from '../../core/errors.ts';

/** UTF-8 as text with no byte-order mark, in which every line ends in \n. Any other encoding is refused. */
export function decodeText(bytes: Uint8Array, advice: Pick<Fault, 'file' | 'remedy'>): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new GridcastError({ ...advice, cause: 'the file is not UTF-8 text' });
  }
}
