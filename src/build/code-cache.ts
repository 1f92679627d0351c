import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import pngjs from 'pngjs';
import { STARTER_SCENE } from '../cli/starter-scene.ts';

const IMAGE_SCENE = {
  map: [
    [1, 1, 1],
    [1, 0, 1],
    [1, 1, 1],
  ],
  tiles: { 0: {}, 1: { wall: 'wall' } },
  textures: { wall: 'wall.png' },
  player: { x: 1.5, y: 1.5 },
};

/** The launcher has one file of bytecode for each of these. */
const TYPICAL_COMMANDS = [
  'render patterns.yaml images.json --size 64x40',
  'diff patterns.png images.png --max-pixels 100%',
];

const SAVE_ON_EXIT = `
const { script, cacheFile } = require(${JSON.stringify(resolve('bin/gridcast.cjs'))});
process.on('exit', () => require('node:fs').writeFileSync(cacheFile, script.createCachedData()));
`;

/** Saves the bytecode that the launcher starts from. V8 compiles only functions that run, so this runs typical commands. */
export function buildCodeCache(): void {
  const folder = mkdtempSync(join(tmpdir(), 'gridcast-build-'));
  const files = {
    'train.cjs': SAVE_ON_EXIT,
    'patterns.yaml': STARTER_SCENE,
    'images.json': JSON.stringify(IMAGE_SCENE),
    'wall.png': pngjs.PNG.sync.write(new pngjs.PNG({ width: 8, height: 8 })),
  };
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    for (const command of TYPICAL_COMMANDS)
      execFileSync(process.execPath, ['train.cjs', ...command.split(' ')], { cwd: folder, stdio: 'pipe' });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
