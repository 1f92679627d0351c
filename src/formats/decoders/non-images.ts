import type { Fault } from '../../base/errors.ts';

export const ASEPRITE = [
  /^.{4}\xe0\xa5/s,
  'this is an Aseprite file',
  'Export it from Aseprite as a PNG, and use that in its place.',
] as const;

/** Files that people mistake for a supported image, known by their first bytes. The default remedy is to convert them. */
const LOOKALIKES: readonly (readonly [start: RegExp, cause: string, remedy?: string])[] = [
  [/^$/, 'the file is empty', 'Fetch or save the image again.'],
  [
    /^(\xef\xbb\xbf)?version https:\/\/git-lfs/,
    'this is a Git LFS pointer, not the image itself',
    'Run `git lfs pull` to fetch the image.',
  ],
  [
    /^.{1,3}PNG[\r\n]/s,
    'this PNG is damaged: it was copied or saved as text',
    'Fetch it again in binary mode. In Git, add `*.png binary` to .gitattributes.',
  ],
  [
    /^\W*<(!doctype html|html)/i,
    'this is a web page, not an image',
    'Download the image itself, not the page that shows it.',
  ],
  [/^\W*<(.*<)?(!doctype )?svg/is, 'this is an SVG drawing'],
  [/^.{4}ftypavi[fs]/s, 'this is an AVIF image'],
  [/^.{4}ftyp(hei[cx]|mif1)/s, 'this is a HEIF image'],
  [/^(II\*\0|MM\0\*)/, 'this is a TIFF image'],
  [/^P[12457]\s/, 'this is a PBM, PGM or PAM image'],
  [
    /^(\xff\xfe|\xfe\xff)?\0?P\0[36]/,
    'this PPM was saved as UTF-16 text, as `>` does in Windows PowerShell',
    'Have your program write the file itself, or redirect its output in cmd.exe.',
  ],
  [
    /^(\xff\xfe|\xfe\xff)?\0?(\/\0\*\0 |!)\0X\0P\0M/,
    'this XPM was saved as UTF-16 text',
    'Save it as UTF-8.',
  ],
  [
    /^(! XPM2|#define \w+_format 1)/,
    'this is an XPM of version 1 or 2',
    'Save it again from an image editor.',
  ],
  [/^8BPS/, 'this is a Photoshop document'],
  [/^DDS /, 'this is a DDS texture'],
  ASEPRITE,
];

/** Says what a file is that has none of the `readable` formats, from its first bytes as Latin-1. */
export function explainNonImage(start: string, readable: string): Fault {
  const known = LOOKALIKES.find(([pattern]) => pattern.test(start));
  if (!known) {
    return {
      code: 'not-an-image',
      cause: `this is not a ${readable} image`,
      remedy: `Check that this is the file you meant, or convert it to ${readable}.`,
    };
  }
  const [, cause, remedy = `Convert it to ${readable}; renaming it is not enough.`] = known;
  return { code: 'not-an-image', cause, remedy };
}
