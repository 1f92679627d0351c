// The pictures in a page: the PNG files as they are, in blocks that the browser keeps as text until asked.

import { statSync } from 'node:fs';
import { readRegularFile } from '../../files/read.ts';
import { explainingFailure } from '../../files/system-error.ts';
import { LIMITS } from '../../limits.ts';
import type { Outcome } from '../results.ts';
import { pictureId, SIDES, type Side } from './page/names.ts';

/** A multiple of three, so that the pieces' base64 joins up without padding. */
const PIECE_BYTES = 3 * 16 * 1024;

export interface Exhibit {
  readonly outcome: Outcome;
  /** Its element's id. */
  readonly id: string;
  readonly pictures: readonly { readonly side: Side; readonly file: string }[];
  /** It has pictures, but the page has no room for them. */
  readonly tooBig: boolean;
}

/** Gives each failure, in order, all of its pictures or none. */
export function chooseExhibits(failures: readonly Outcome[]): Exhibit[] {
  let room: number = LIMITS.reportBytes;
  return failures.map((outcome, index) => {
    const pictures = SIDES.flatMap((side) => {
      const file = outcome.pictures?.[side];
      return file === undefined ? [] : [{ side, file }];
    });
    let bytes = 0;
    for (const { file } of pictures) bytes += explainingFailure(file, 'read', () => statSync(file).size);
    const tooBig = bytes > Math.min(room, LIMITS.reportFailureBytes);
    if (!tooBig) room -= bytes;
    return { outcome, id: `failure-${index + 1}`, pictures: tooBig ? [] : pictures, tooBig };
  });
}

export function* pictureBlocks({ id, pictures }: Exhibit): Generator<string> {
  for (const { side, file } of pictures) {
    const bytes = readRegularFile(file, LIMITS.reportFailureBytes);
    yield `<script type="text/plain" id="${pictureId(id, side)}">`;
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      yield bytes.toString('base64', start, start + PIECE_BYTES);
    }
    yield '</script>\n';
  }
}
