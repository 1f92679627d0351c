import { listErrors } from '../base/errors.ts';
import { RepeatedErrors } from '../base/repeated-errors.ts';
import type { Guard } from '../outputs/executor.ts';
import type { Scene } from '../render/model/scene.ts';
import type { LoadOptions } from '../scene/options.ts';
import { levelTitle } from './classify.ts';
import { loadScene } from './load.ts';

/** What the work of a command needs from its caller, since it prints nothing and handles no signals itself. */
export interface CommandHost {
  readonly guard: Guard;
  /** Tells what was done. */
  say(message: string): void;
  /** The same warning comes each time that a scene is loaded. */
  warn(message: string): void;
  /** Takes an error that does not stop the rest of the work. */
  fail(error: unknown): void;
}

export async function loadAndWarn(file: string, options: LoadOptions, host: CommandHost): Promise<Scene> {
  const scene = await loadScene(file, options);
  sayWarnings(file, scene, host);
  return scene;
}

/** Takes the error of one scene in a run of many. `level` is one of the file's several. */
export type FailScene = (file: string, level: string | undefined, error: unknown) => void;

export function sceneFailures(host: CommandHost): FailScene {
  const repeated = new RepeatedErrors();
  return (file, level, error) => {
    const title = levelTitle(file, level);
    const instead = repeated.lineFor(title, listErrors(error));
    if (instead) return host.warn(instead);
    if (level !== undefined) host.warn(`${title}:`);
    host.fail(error);
  };
}

export function sayWarnings(file: string, scene: Scene, host: CommandHost): void {
  for (const warning of scene.warnings ?? []) host.warn(`${file}: ${warning}`);
}

/** Says a line, with a scene's notes and likely mistakes indented under it. Mistakes make it a warning. */
export function sayWithNotes(line: string, { notes = [], mistakes = [] }: Scene, host: CommandHost): void {
  const lines = [line, ...notes, ...mistakes.map((mistake) => `warning: ${mistake}`)];
  host[mistakes.length > 0 ? 'warn' : 'say'](lines.join('\n  '));
}
