// The values of settings: colours, and paths of textures.

import { basename, dirname, isAbsolute, parse, relative, resolve } from 'node:path';
import type { Bitmap } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { clamp } from '../../base/math/clamp.ts';
import { hex, quote } from '../../base/words.ts';
import { IMAGE_EXTENSIONS, openImage } from '../../formats/decode.ts';
import { attempt, pathFrom, statOf } from '../../io/identity.ts';
import { namesIn } from '../../io/walk.ts';
import type { AnimationInput, TextureInput } from '../../scene/schema/textures.ts';
import type { ImportLog } from '../log.ts';
import { STAND_INS } from '../stand-ins.ts';
import type { Setting } from './lines.ts';

export type Use = keyof typeof STAND_INS;
type FrameInput = AnimationInput['frames'][number];

const COLOR = /^(\d+)\s*,\s*(\d+)\s*,\s*(\d+)$/;
const MEANT_AS_COLOR = /^[-+\d][^/\\]*,|^[-+\d\s,.]*$/;
/** cub3D has no side shading, so east and west get a different pattern to make corners visible. */
const WALL_STAND_INS: Readonly<Record<string, string>> = { EA: 'mossy', WE: 'mossy' };

/** The words of a value that are paths of images. */
export function imagesIn(value: string): string[] {
  const words = value.split(/[\s,;"]+/);
  return words.filter((word) => IMAGE_EXTENSIONS.includes(parse(word).ext.toLowerCase()));
}

/** Defines textures only for the settings that are used, so an unused line needs no file. */
export class TextureReader {
  readonly textures: Record<string, TextureInput> = {};
  /** By texture name. */
  readonly settings = new Map<string, Setting>();
  /** The paths that were tried for missing textures, for --watch. */
  readonly missing: string[] = [];
  private readonly sprites: { file: string; transparent?: string }[] = [];
  /** Paths are relative to wherever the author ran the program, which is most often a folder above the map. */
  private readonly bases: string[];

  constructor(
    private readonly folder: string,
    private readonly log: ImportLog,
  ) {
    this.bases = [...withAncestors(resolve(folder)), '.'];
  }

  /** Several lines, or several files on a line, are the frames of an animation. */
  use(lines: readonly Setting[], use: Use, name = lines[0].name): string {
    if (this.settings.has(name)) return name;
    this.settings.set(name, lines[0]);
    const frames = lines.flatMap((line): FrameInput[] =>
      MEANT_AS_COLOR.test(line.value) && imagesIn(line.value).length === 0
        ? this.color(line)
        : this.images(line, use),
    );
    const standIn = WALL_STAND_INS[name] ?? STAND_INS[use];
    this.textures[name] = frames.length > 1 ? { frames } : (frames[0] ?? standIn);
    return name;
  }

  /** MiniLibX, the graphics library of cub3D, has no alpha, so programs treat a sprite's black pixels as transparent. */
  async makeBlackTransparent(): Promise<void> {
    const keyed = new Map<string, boolean>();
    for (const sprite of this.sprites) {
      if (!keyed.has(sprite.file)) {
        keyed.set(sprite.file, await isOnBlack(resolve(this.folder, sprite.file)));
        if (keyed.get(sprite.file))
          this.log.notes.push(`sprite ${quote(sprite.file)}: black is treated as transparent`);
      }
      if (keyed.get(sprite.file)) sprite.transparent = 'black';
    }
  }

  private color({ name, value, valuePlace: place }: Setting): string[] {
    const levels = COLOR.exec(value)?.slice(1).map(Number);
    if (levels?.every((level) => level <= 255)) return [hex(levels)];
    const numbers = (value.match(/-?\d+/g) ?? []).slice(0, 3).map((level) => clamp(Number(level), 0, 255));
    this.log.guessOrReject(
      {
        place,
        code: 'bad-value',
        cause: value === '' ? `${quote(name)} has no value` : `${quote(value)} is not a colour`,
        remedy: 'Give a texture path, or red, green and blue from 0 to 255, such as 220,100,0.',
      },
      numbers.length === 3 ? `it is taken to be ${numbers.join()}` : 'a pattern is used instead',
    );
    return numbers.length === 3 ? [hex(numbers)] : [];
  }

  private images({ value, line, valuePlace: place }: Setting, use: Use): FrameInput[] {
    const listed = imagesIn(value);
    const isOnePath =
      listed.length === 0 || this.find(value) || (listed.length === 1 && value.endsWith(listed[0]));
    if (!isOnePath && /[^\s,;"]/.test(listed.reduce((rest, path) => rest.replace(path, ''), value)))
      this.log.warnings.push(`line ${line.line}: everything except the image paths is ignored`);
    return (isOnePath ? [value] : listed).flatMap((typed) => {
      let found = this.find(typed);
      if (!found) {
        found = this.log.mayGuess ? this.findAlike(typed) : undefined;
        this.missing.push(...this.bases.map((base) => resolve(base, typed.replaceAll('\\', '/'))));
        this.log.guessOrReject(
          {
            place,
            code: 'file-not-found',
            cause: `there is no image ${quote(typed)}${isAbsolute(typed) ? '' : " in the map's folder, any above it, or the working folder"}`,
            remedy: 'Correct the path, or run gridcast in the folder that it starts from.',
          },
          `${found ? quote(relative('.', found)) : 'a pattern'} is used instead`,
        );
      }
      if (!found) return [];
      const image = { file: found === typed ? typed : pathFrom(this.folder, found) };
      if (use === 'sprite') this.sprites.push(image);
      return [image];
    });
  }

  private find(typed: string): string | undefined {
    return this.bases
      .map((base) => resolve(base, typed.replaceAll('\\', '/')))
      .find((file) => statOf(file)?.isFile());
  }

  /** The same name in another case or format, or with fewer of its folders. */
  private findAlike(typed: string): string | undefined {
    const steps = typed.split(/[/\\]/).slice(-4);
    const stem = parse(basename(steps.pop() ?? '')).name.toLowerCase();
    const isAlike = (name: string): boolean =>
      parse(name).name.toLowerCase() === stem && IMAGE_EXTENSIONS.includes(parse(name).ext.toLowerCase());
    const folders = steps.flatMap((_, first) =>
      this.bases.map((base) => resolve(base, ...steps.slice(first))),
    );
    for (const folder of new Set([...folders, resolve(this.folder)])) {
      const name = attempt(() => [...namesIn(folder)])
        ?.sort()
        .find(isAlike);
      if (name) return resolve(folder, name);
    }
    return undefined;
  }
}

function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

/** An image that cannot be read is reported later, as a texture. */
async function isOnBlack(file: string): Promise<boolean> {
  try {
    const image = openImage(file);
    return (
      Math.max(image.width, image.height) <= LIMITS.textureSide && hasBlackBackground(await image.decode())
    );
  } catch (error) {
    if (error instanceof GridcastError) return false;
    throw error;
  }
}

/** True if the image is opaque, both top corners are pure black, and it is not all black. */
function hasBlackBackground({ width, data }: Bitmap): boolean {
  const isBlack = (at: number): boolean => data[at] + data[at + 1] + data[at + 2] === 0;
  let isDrawn = false;
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] < 255) return false;
    isDrawn ||= !isBlack(at);
  }
  return isDrawn && isBlack(0) && isBlack(4 * (width - 1));
}
