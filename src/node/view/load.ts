// Loads a level for the viewer. For an exported page, it also removes every file path.

import type { Origins } from '../../core/scene/assemble.ts';
import { importOptionsOf, type LoadOptions } from '../../core/scene/options.ts';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import { resolveState } from '../../core/scene/view/view.ts';
import { loadScene } from '../scene-files/load.ts';
import type { Contents } from './contents.ts';
import { type Redaction, sourceLinesOf } from './lines.ts';

export interface Loaded {
  readonly scene: Scene;
  readonly origins: Origins;
  readonly start: FrameState;
}

/** --shot and --look-at only set the starting view, so they are not applied to the scene itself. */
export async function loadLevel(file: string, options: LoadOptions): Promise<Loaded> {
  const { shot, seed, ceiling } = options;
  const loading =
    shot === undefined ? { ...options, lookAt: undefined } : { seed, ceiling, ...importOptionsOf(options) };
  let origins: Origins | undefined;
  const scene = await loadScene(file, loading, (taken) => {
    origins = taken;
  });
  return { scene, origins: origins as Origins, start: resolveState(scene, options) };
}

/** Whatever follows the last slash of either kind, since a scene may have been written on another system. */
export function withoutFolders(name: string): string {
  return name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
}

const EVERYTHING: Redaction = { name: (name) => name, showsLine: () => true };
/** A line with a slash may hold a path, even in a comment, so only its number is kept. */
const NO_PATHS: Redaction = { name: withoutFolders, showsLine: (text) => !/[/\\]/.test(text) };

export function contentsOf(
  { scene, origins, start }: Loaded,
  settings: Pick<Contents, 'scale' | 'command' | 'givenFlags'>,
  audience: 'author' | 'others',
): Contents {
  const isAuthor = audience === 'author';
  return {
    ...settings,
    name: withoutFolders(scene.file ?? ''),
    scene: isAuthor ? scene : withoutPaths(scene),
    start,
    lines: sourceLinesOf(scene, origins, isAuthor ? EVERYTHING : NO_PATHS),
  };
}

function withoutPaths(scene: Scene): Scene {
  const { file: _file, notes: _notes, warnings: _warnings, leftOut: _leftOut, ...rest } = scene;
  const { tiles, textures, path, spriteRoster } = scene;
  return {
    ...rest,
    inputs: [],
    tiles: tiles.map((tile) => ({ ...tile, title: tile.title && withoutFolders(tile.title) })),
    textures: textures.map((texture) => ({ ...texture, name: withoutFolders(texture.name) })),
    path: path && { ...path, places: undefined },
    spriteRoster: spriteRoster && { ...spriteRoster, named: new Map() },
  };
}
