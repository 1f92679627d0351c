import type { Bitmap, Size } from '../../base/bitmap.ts';
import type { ErrorCode } from '../../base/error-codes.ts';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import type { Problems } from '../problems.ts';
import type { ImageSource, OpenImage, Path, Problem } from '../source.ts';
import { type Retouching, retouchedSize } from './retouch.ts';

/** One mention of an image file in a scene. */
export interface ImageUse {
  readonly typed: string;
  /** As `ImageSource.resolve` names it. */
  readonly file: string;
  readonly path: Path;
  readonly rect?: { readonly area: readonly [number, number, number, number]; readonly path: Path };
  readonly retouching?: Retouching;
}

const BYTES_A_TEXEL = 4;
const GIB = 1024 * 1024 * 1024;

/** A scene's image files. Each is opened once, and none is decoded until all are known to fit. */
export class ImageSet {
  private readonly uses = new Map<string, ImageUse[]>();

  constructor(
    private readonly source: ImageSource,
    private readonly report: Problems,
  ) {}

  get files(): string[] {
    return [...this.uses.keys()].filter((file) => this.source.isFile(file));
  }

  get mentions(): ImageUse[] {
    return [...this.uses.values()].flat();
  }

  add(use: ImageUse): void {
    const uses = this.uses.get(use.file) ?? [];
    uses.push(use);
    this.uses.set(use.file, uses);
  }

  /** Checks the header of every file, and decodes the wanted ones. */
  async load(wanted: ReadonlySet<string>): Promise<Map<string, Bitmap>> {
    const opened = new Map<ImageUse, OpenImage>();
    let bytes = 0;
    for (const [file, uses] of this.uses) {
      const image = await this.attempt(uses[0], () => this.source.open(file, uses[0].typed));
      if (!image || !this.fits(image, uses) || !wanted.has(file)) continue;
      bytes += texelsHeld(image, uses) * BYTES_A_TEXEL;
      if (bytes > LIMITS.textureBytes) {
        const cause = `the scene's images come to more than ${LIMITS.textureBytes / GIB} GiB, at 4 bytes a pixel`;
        this.reportImage(uses[0], 'over-limit', cause, 'Use fewer or smaller images.');
        return new Map();
      }
      opened.set(uses[0], image);
    }
    const bitmaps = new Map<string, Bitmap>();
    for (const [use, image] of opened) {
      const bitmap = await this.attempt(use, () => image.decode());
      if (bitmap) bitmaps.set(use.file, bitmap);
    }
    return bitmaps;
  }

  private fits({ width, height }: Size, uses: readonly ImageUse[]): boolean {
    const side = LIMITS.textureSide;
    if (width > side || height > side) {
      this.reportImage(
        uses[0],
        'over-limit',
        `it is ${width}×${height}`,
        `Scale it down to ${side}×${side} or less.`,
      );
      return false;
    }
    for (const use of uses) {
      const { typed, rect } = use;
      const size = sizeInUse({ width, height }, use);
      if (Math.max(size.width, size.height) > side) {
        this.reportImage(
          use,
          'over-limit',
          `with its pad it is ${size.width}×${size.height}`,
          `Keep it within ${side}×${side}.`,
        );
      }
      if (!rect || (rect.area[0] + rect.area[2] <= width && rect.area[1] + rect.area[3] <= height)) continue;
      this.report.add({
        path: rect.path,
        kind: 'rect',
        code: 'rect-outside-image',
        cause: `the rect [${rect.area.join(', ')}] reaches outside ${quote(typed)}, which is ${width}×${height}`,
        remedy: 'Keep it within the image. A rect is [x, y, width, height], in pixels from the top left.',
      });
    }
    return true;
  }

  /** Moves an error in an image file to the line of the scene that names it. */
  private async attempt<Result>(
    use: ImageUse,
    step: () => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
      const [{ place, code, cause, remedy }] = error.faults;
      this.reportImage(
        use,
        code,
        place ? `line ${place.line}, column ${place.column}: ${cause}` : cause,
        () => {
          const meant = this.source.suggest?.(use.typed, use.path);
          return meant ? `Did you mean ${quote(meant)}?` : remedy;
        },
      );
      return undefined;
    }
  }

  private reportImage(
    { typed, path }: ImageUse,
    code: ErrorCode,
    cause: string,
    remedy: Problem['remedy'],
  ): void {
    if (/\p{Cc}/u.test(typed)) {
      const escapes = 'Inside double quotes a backslash starts an escape. Write / or \\\\ instead.';
      this.report.add({
        path,
        kind: 'image',
        code: 'bad-file-name',
        cause: `the path ${quote(typed)} contains a control character`,
        remedy: escapes,
      });
    } else {
      this.report.add({ path, kind: 'image', code, cause: `image ${quote(typed)}: ${cause}`, remedy });
    }
  }
}

/** The size of the texture that one mention makes of an image. */
function sizeInUse(image: Size, { rect, retouching = {} }: ImageUse): Size {
  return retouchedSize(rect ? { width: rect.area[2], height: rect.area[3] } : image, retouching);
}

/** Each retouched part of an image is a copy. */
function texelsHeld({ width, height }: Size, uses: readonly ImageUse[]): number {
  const copies = new Map<string, number>();
  for (const use of uses) {
    if (!use.retouching) continue;
    const size = sizeInUse({ width, height }, use);
    copies.set(
      JSON.stringify([use.rect?.area ?? [0, 0, width, height], use.retouching]),
      size.width * size.height,
    );
  }
  return [...copies.values()].reduce((sum, texels) => sum + texels, width * height);
}
