import { mkdirSync } from 'node:fs';
import { explainingFailure } from '../files/system-error.ts';

/** Makes an output folder and its parents, where they are missing. */
export function makeFolder(folder: string): void {
  explainingFailure(folder, 'write', () => mkdirSync(folder, { recursive: true }));
}
