import type { LoadOptions } from '../core/scene/options.ts';
import type { Scene } from '../core/scene/scene.ts';
import { say } from './messages.ts';

const said = new Set<string>();

/** Loads a scene and says its warnings, once however often it is loaded. */
export async function loadAndWarn(file: string, options: LoadOptions): Promise<Scene> {
  const { loadScene } = await import('../node/scene-files/load.ts');
  const scene = await loadScene(file, options);
  for (const warning of scene.warnings ?? []) {
    const message = `${file}: ${warning}`;
    if (!said.has(message)) say(message);
    said.add(message);
  }
  return scene;
}
