// The values of settings: colours, and paths of textures.

import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Fault } from '../../../core/errors.ts';
import { quote } from '../../../core/scene/report.ts';
import type { TextureInput } from '../../../core/scene/schema/textures.ts';
import { statOf } from '../../files/identity.ts';
import type { Setting } from './lines.ts';

const COLOR = /^(\d+)\s*,\s*(\d+)\s*,\s*(\d+)$/;
const MEANT_AS_COLOR = /^[-+\d][^/\\]*,|^[-+\d\s,.]*$/;

/** Names a texture for each setting that is used, so that a line that nothing uses needs no file. */
export class TextureReader {
  readonly textures: Record<string, TextureInput> = {};
  /** By texture name. */
  readonly settings = new Map<string, Setting>();
  /** Where a texture that was not found may yet appear. */
  readonly missing: string[] = [];

  constructor(
    private readonly folder: string,
    private readonly faults: Fault[],
  ) {}

  use(setting: Setting, name = setting.name): string {
    if (!this.settings.has(name)) {
      this.settings.set(name, setting);
      const texture = MEANT_AS_COLOR.test(setting.value) ? this.color(setting) : this.image(setting);
      if (texture) this.textures[name] = texture;
    }
    return name;
  }

  private color({ name, value, valuePlace: place }: Setting): string | undefined {
    const levels = COLOR.exec(value)?.slice(1).map(Number);
    if (levels?.every((level) => level <= 255)) return `#${Buffer.from(levels).toString('hex')}`;
    this.faults.push({
      place,
      cause: value === '' ? `${quote(name)} has no value` : `${quote(value)} is not a colour`,
      remedy: 'Give a texture path, or red, green and blue from 0 to 255, such as 220,100,0.',
    });
    return undefined;
  }

  /** Paths are relative to wherever the author ran the program, which is most often a folder above the map. */
  private image({ value, valuePlace: place }: Setting): TextureInput | undefined {
    const typed = value.replaceAll('\\', '/');
    const folders = [...withAncestors(resolve(this.folder)), '.'];
    const candidates = [...new Set(folders.map((folder) => resolve(folder, typed)))];
    const found = candidates.find((file) => statOf(file)?.isFile());
    if (found) return { file: isAbsolute(typed) ? typed : relative(this.folder, found).replaceAll(sep, '/') };
    this.missing.push(...candidates);
    this.faults.push({
      place,
      cause: `there is no image ${quote(value)}${isAbsolute(typed) ? '' : " in the map's folder, any above it, or the working folder"}`,
      remedy: 'Correct the path, or run gridcast in the folder that it starts from.',
    });
    return undefined;
  }
}

function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}
