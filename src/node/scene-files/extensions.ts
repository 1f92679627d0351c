import { extname } from 'node:path';
import { importerFor } from '../importers/formats.ts';

const SCENE_EXTENSIONS = ['.json', '.jsonc', '.yaml', '.yml'];

/** Whether a file's name says that it is a scene, for commands that look through folders or also take images. */
export function isSceneFile(file: string): boolean {
  return SCENE_EXTENSIONS.includes(extname(file).toLowerCase()) || importerFor(file) !== undefined;
}
