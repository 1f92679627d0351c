// Loads a level for the viewer.

import { loadScene } from '../../loading/load.ts';
import { importOptionsOf } from '../../options/importing.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import type { LoadOptions } from '../../scene/options.ts';
import type { Origins } from '../../scene/origins.ts';
import { resolveState } from '../../scene/view/view.ts';
import type { Contents } from './contents.ts';
import { sourceLinesOf } from './lines.ts';
import { publicScene, withoutFolders } from './public-scene.ts';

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

export function contentsOf(
  { scene, origins, start }: Loaded,
  settings: Pick<Contents, 'scale' | 'command' | 'givenFlags'>,
  audience: 'author' | 'others',
): Contents {
  const name = withoutFolders(scene.file ?? '');
  return audience === 'author'
    ? { ...settings, name, scene, start, lines: sourceLinesOf(scene, origins) }
    : { ...settings, name, scene: publicScene(scene), start };
}
