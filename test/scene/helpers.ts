import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished } from 'vitest';
import { createScene, loadScene, SceneError } from '../../src/loading/load.ts';
import { expectFaults } from '../faults.ts';

export const ROOM = { map: ['####', '#..#', '#..#', '####'], player: { x: 1.5, y: 1.5 } };
export const PLAYER = 'player: { x: 1.5, y: 1.5 }\n';
export const YAML_ROOM = `map: ["###", "#.#", "###"]\n${PLAYER}`;

/** Writes the files into a new folder, and gives the path of the first. */
export function write(files) {
  const folder = mkdtempSync(join(tmpdir(), 'gridcast-scene-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, Object.keys(files)[0]);
}

export const yaml = (text, others = {}) => loadScene(write({ 'scene.yaml': text, ...others }));
export const json = (text) => loadScene(write({ 'scene.json': text }));
export const room = (changes) => createScene({ ...ROOM, ...changes });

export function png(width, height) {
  const image = new PNG({ width, height });
  image.data.fill(200);
  return PNG.sync.write(image);
}

export async function failure(loading) {
  const error = await loading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SceneError);
  return error;
}

/** The scene fails to load, with just these faults. */
export async function expectSceneFaults(loading, ...expected) {
  expectFaults(await failure(loading), ...expected);
}

export function rowsOf({ grid, tiles }, between = '') {
  const symbols = Array.from(grid.cells, (cell) => tiles[cell].symbol);
  return Array.from({ length: grid.height }, (_, j) =>
    symbols.slice(j * grid.width, (j + 1) * grid.width).join(between),
  );
}

export const tileOf = (scene, symbol) => scene.tiles.find((tile) => tile.symbol === symbol);
export const colorOf = (scene, id) => [...scene.textures[id].picture.bitmap.data];
