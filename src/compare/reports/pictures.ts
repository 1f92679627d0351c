// The images in the HTML report. Each is a base64 PNG in a text block, which the browser decodes only when it is shown.

import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { LIMITS } from '../../base/limits.ts';
import { FRAMING_BYTES, readableChunks } from '../../formats/png/chunks.ts';
import { PNG_SIGNATURE } from '../../formats/png/encoder.ts';
import { readRegularFile } from '../../io/read.ts';
import { explainingFailure } from '../../io/system-error.ts';
import type { Outcome, WorldChange } from '../results.ts';
import { pictureId, SIDES, type Side } from './page/names.ts';

/** A multiple of three, so that the pieces' base64 joins up without padding. */
const PIECE_BYTES = 3 * 16 * 1024;
/** The chunks that pixels depend on, in the order that a browser insists on. */
const CHUNK_ORDER = ['IHDR', 'PLTE', 'tRNS', 'IDAT'];
const END_CHUNK = Buffer.from('\0\0\0\0IEND\xae\x42\x60\x82', 'latin1');

export interface Entry {
  readonly outcome: Outcome;
  /** One of the changes of an edited world, and its number among them. */
  readonly part?: { readonly change: WorldChange; readonly number: number };
  /** Its element's id. */
  readonly id: string;
  readonly pictures: readonly { readonly side: Side; readonly file: string }[];
  /** It has images, but the page has no room for them. */
  readonly tooBig: boolean;
}

/** One entry for each failure, with all of its images or none. An edited world is followed by an entry for each change. */
export function chooseEntries(failures: readonly Outcome[]): Entry[] {
  let room: number = LIMITS.reportBytes;
  const shown = failures.flatMap((outcome): Pick<Entry, 'outcome' | 'part'>[] => {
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

/** An image is stored once, however many of a review's changes share it. Its later blocks name the first. */
export function* pictureBlocks(entries: readonly Entry[]): Generator<string> {
  const stored = new Map<string, string>();
  for (const entry of entries) {
    for (const { side, file } of entry.pictures) {
      const bytes = barePng(readRegularFile(file, LIMITS.reportFailureBytes));
      const [id, digest] = [pictureId(entry.id, side), hash('sha256', bytes)];
      if (stored.has(digest)) {
        yield `<script type="text/plain" id="${id}" data-same="${stored.get(digest)}"></script>\n`;
        continue;
      }
      stored.set(digest, id);
      yield `<script type="text/plain" id="${id}">`;
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        yield bytes.toString('base64', start, start + PIECE_BYTES);
      }
      yield '</script>\n';
    }
  }
}

/**
 * Strips a PNG down to the pixels that were compared. A browser would otherwise apply its gamma, colour profile and
 * EXIF orientation, and play its animation.
 */
function barePng(png: Buffer): Buffer {
  const { chunks } = readableChunks(png);
  // The verdict may have needed only the header, so it stands. Given no bytes, the page says that the image is damaged.
  if (!chunks.some(({ type }) => type === 'IDAT')) return Buffer.alloc(0);
  const pieces = chunks
    .sort((a, b) => CHUNK_ORDER.indexOf(a.type) - CHUNK_ORDER.indexOf(b.type))
    .map(({ data, end }) => png.subarray(end - data.length - FRAMING_BYTES, end));
  return Buffer.concat([Buffer.from(PNG_SIGNATURE, 'latin1'), ...pieces, END_CHUNK]);
}
