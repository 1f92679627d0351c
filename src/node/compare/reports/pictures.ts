// The pictures in a page: PNG files, in blocks that the browser keeps as text until asked.

import { statSync } from 'node:fs';
import { PNG_SIGNATURE } from '../../../core/image/png/encoder.ts';
import { LIMITS } from '../../../core/limits.ts';
import { readRegularFile } from '../../files/read.ts';
import { explainingFailure } from '../../files/system-error.ts';
import { FRAMING_BYTES, pixelChunks } from '../../image/png/chunks.ts';
import type { Outcome, WorldChange } from '../results.ts';
import { pictureId, SIDES, type Side } from './page/names.ts';

/** A multiple of three, so that the pieces' base64 joins up without padding. */
const PIECE_BYTES = 3 * 16 * 1024;
/** The chunks that pixels depend on, in the order that a browser insists on. */
const CHUNK_ORDER = ['IHDR', 'PLTE', 'tRNS', 'IDAT'];
const END_CHUNK = Buffer.from('\0\0\0\0IEND\xae\x42\x60\x82', 'latin1');

export interface Exhibit {
  readonly outcome: Outcome;
  /** One of the changes of an edited world, and its number among them. */
  readonly part?: { readonly change: WorldChange; readonly number: number };
  /** Its element's id. */
  readonly id: string;
  readonly pictures: readonly { readonly side: Side; readonly file: string }[];
  /** It has pictures, but the page has no room for them. */
  readonly tooBig: boolean;
}

/** Gives each failure, in order, all of its pictures or none. An edited world is followed by each of its changes. */
export function chooseExhibits(failures: readonly Outcome[]): Exhibit[] {
  let room: number = LIMITS.reportBytes;
  const shown = failures.flatMap((outcome): Pick<Exhibit, 'outcome' | 'part'>[] => {
    const changes = outcome.status === 'edited' ? outcome.changes : [];
    return [
      { outcome },
      ...changes.map((change, index) => ({ outcome, part: { change, number: index + 1 } })),
    ];
  });
  return shown.map(({ outcome, part }, index) => {
    const pictures = SIDES.flatMap((side) => {
      const file = (part?.change ?? outcome).pictures?.[side];
      return file === undefined ? [] : [{ side, file }];
    });
    let bytes = 0;
    for (const { file } of pictures) bytes += explainingFailure(file, 'read', () => statSync(file).size);
    const tooBig = bytes > Math.min(room, LIMITS.reportFailureBytes);
    if (!tooBig) room -= bytes;
    return { outcome, part, id: `failure-${index + 1}`, pictures: tooBig ? [] : pictures, tooBig };
  });
}

export function* pictureBlocks({ id, pictures }: Exhibit): Generator<string> {
  for (const { side, file } of pictures) {
    const bytes = barePng(readRegularFile(file, LIMITS.reportFailureBytes));
    yield `<script type="text/plain" id="${pictureId(id, side)}">`;
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      yield bytes.toString('base64', start, start + PIECE_BYTES);
    }
    yield '</script>\n';
  }
}

/**
 * A PNG with only what was compared. A browser would obey the rest: it would change the colours for a gamma or a
 * profile, turn the picture for its EXIF orientation, and play an animation.
 */
function barePng(png: Buffer): Buffer {
  try {
    const chunks = [...pixelChunks(png)]
      .sort((a, b) => CHUNK_ORDER.indexOf(a.type) - CHUNK_ORDER.indexOf(b.type))
      .map(({ data, end }) => png.subarray(end - data.length - FRAMING_BYTES, end));
    return Buffer.concat([Buffer.from(PNG_SIGNATURE, 'latin1'), ...chunks, END_CHUNK]);
  } catch {
    // A verdict that needed only the header stands. Given no bytes, the page says that the picture is damaged.
    return Buffer.alloc(0);
  }
}
