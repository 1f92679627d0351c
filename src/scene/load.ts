import { resolve } from 'node:path';
import { GridcastError } from '../errors.ts';
import { assembleScene } from './assemble.ts';
import { followTiled, type ImportOptions } from './importers/formats.ts';
import type { LoadOptions, WorldOptions } from './options.ts';
import { Report, SceneError } from './report.ts';
import type { Scene } from './scene.ts';
import type { SceneInput } from './schema/scene.ts';
import type { SceneSource } from './source.ts';
import { readSceneFile } from './text/scene-file.ts';
import { withView } from './view/view.ts';

export { SceneError };

/**
 * Reads a scene, or a level of another program, and its images, or throws a SceneError with all of its faults.
 * The options replace the scene's own values before anything is checked, or else those of the shot that they name.
 */
export async function loadScene(file: string, options: LoadOptions = {}): Promise<Scene> {
  const report = new Report();
  const source = await readSource(file, report, options);
  if (options.shot === undefined) return assembleScene(source, report, options);
  const { seed, seedNeedsMaze, ceiling, ...overrides } = options;
  const scene = await assembleScene(source, report, { seed, seedNeedsMaze, ceiling });
  try {
    return withView(scene, overrides);
  } catch (error) {
    throw error instanceof GridcastError ? new SceneError(error.faults, scene.inputs) : error;
  }
}

/** An importer throws a SceneError of its own for a fault in another file, and names that among its inputs. */
export function readSource(file: string, report: Report, options: ImportOptions): Promise<SceneSource> {
  return readSceneFile(file, report, options).catch((error: unknown) => {
    if (!(error instanceof GridcastError)) throw error;
    throw new SceneError(
      error.faults.map((fault) => ({ ...fault, file: fault.file ?? file })),
      [resolve(file), ...(error instanceof SceneError ? error.inputs : [])],
    );
  });
}

/** Makes a scene from what a scene file would hold. Image paths are relative to `folder`, or else the working folder. */
export async function createScene(
  data: SceneInput,
  { folder = '.', seed, ceiling }: WorldOptions & { folder?: string } = {},
): Promise<Scene> {
  return assembleScene(await followTiled({ data, folder }), new Report(), { seed, ceiling });
}
