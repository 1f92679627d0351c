// Any scene file or level, as the data of a native scene that lives in another folder.

import { relative, resolve, sep } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { realPath } from '../io/identity.ts';
import type { ImportOptions } from '../options/importing.ts';
import type { Scene } from '../render/model/scene.ts';
import { assembleScene } from '../scene/assemble.ts';
import { Problems } from '../scene/problems.ts';
import type { SceneInput } from '../scene/schema/scene.ts';
import type { Path } from '../scene/source.ts';
import type { ImageUse } from '../scene/textures/images.ts';
import { readSource } from './load.ts';

type Branch = Record<string | number, unknown>;

/** The scene is loaded in full, so data that would not render is never given. */
export async function exportScene(
  file: string,
  folder: string,
  options: ImportOptions,
): Promise<{ scene: Scene; data: SceneInput }> {
  const report = new Problems();
  const standIns: [Path, string][] = [];
  const source = await readSource(file, report, options, (path, pattern) => standIns.push([path, pattern]));
  let images: readonly ImageUse[] = [];
  const scene = await assembleScene(source, report, {}, (origins) => {
    images = origins.images;
  });
  // A copy, in which no two places share an object. A relative $schema would lead nowhere.
  const { $schema: _schema, ...data } = JSON.parse(JSON.stringify(source.data));
  const parentOf = (path: Path): Branch =>
    path.slice(0, -1).reduce((branch: Branch, step) => branch[step] as Branch, data);
  for (const [path, pattern] of standIns) {
    const whole = path.at(-1) === 'file' ? path.slice(0, -1) : path;
    parentOf(whole)[whole[whole.length - 1]] = { pattern };
  }
  for (const { file: image, path } of images) {
    const parent = parentOf(path);
    const key = path[path.length - 1];
    const moved = pathFrom(folder, image);
    // A bare word could be taken for a name or a colour.
    parent[key] = key === 'file' || moved.includes('/') ? moved : `./${moved}`;
  }
  // Of sprites that look alike, only the first is mentioned.
  const firsts = new Map<string, Branch>();
  for (const [index, { texture, views, glow }] of ((source.data as SceneInput).sprites ?? []).entries()) {
    const [look, sprite] = [JSON.stringify({ texture, views, glow }), data.sprites[index]];
    const first = firsts.get(look) ?? sprite;
    firsts.set(look, first);
    for (const key of ['texture', 'views']) if (key in first) sprite[key] = structuredClone(first[key]);
  }
  return { scene, data };
}

function pathFrom(folder: string, image: string): string {
  const relativePath = relative(folder, image);
  // Inside a symlinked folder, where `..` leads depends on how the scene is reached. The path is then kept absolute.
  const isSure = realPath(resolve(realPath(resolve(folder)), relativePath)) === realPath(image);
  const path = (isSure ? relativePath : image).replaceAll(sep, '/');
  if (!path.includes('\\')) return path;
  throw new GridcastError({
    file: image,
    code: 'bad-file-name',
    cause: 'the path to this image has a backslash in a name, which a scene reads as a slash',
    remedy: 'Rename that folder, or write the scene inside it.',
  });
}
