import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pngjs from 'pngjs';
import { inTemporaryFolder, runNode } from './subprocess.ts';

const BYTECODE = 'dist/cli.bytecode';

const IMAGE_SCENE = {
  map: [
    [1, 1, 1],
    [1, 0, 1],
    [1, 1, 1],
  ],
  tiles: { 0: {}, 1: { wall: 'wall' } },
  textures: { wall: 'wall.png' },
  player: { x: 1.5, y: 1.5 },
  floor: 'grass',
  sky: 'day',
  sun: { angle: 135, elevation: 35 },
};

/** V8 compiles only the functions that run. Each of these starts from the last one's bytecode, and adds its own. */
const TYPICAL_COMMANDS = [
  'render scene.yaml images.json --size 64x40',
  'diff scene.png images.png --max-pixels 100%',
];

const SAVE_ON_EXIT = `
const { bytecodeToSave } = require(${JSON.stringify(resolve('bin/gridcast.cjs'))});
process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(resolve(BYTECODE))}, bytecodeToSave()));
`;

async function train(folder: string): Promise<void> {
  const { STARTER_SCENE } = await import('../cli/starter-scene.ts');
  const files = {
    'train.cjs': SAVE_ON_EXIT,
    'scene.yaml': STARTER_SCENE,
    'images.json': JSON.stringify(IMAGE_SCENE),
    'wall.png': pngjs.PNG.sync.write(new pngjs.PNG({ width: 8, height: 8 })),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  for (const command of TYPICAL_COMMANDS)
    await runNode(['train.cjs', ...command.split(' ')], { cwd: folder, timeout: 30_000 });
}

/** Saves the bytecode that the launcher starts from. Returns its path, if there is any. */
export async function buildBytecode(): Promise<string[]> {
  rmSync(BYTECODE, { force: true });
  // A bug in a command must not fail the build, or no test could be run to find it.
  await inTemporaryFolder(train).catch(({ message }: Error) =>
    console.error(`warning: a command failed while its bytecode was being saved:\n${message}`),
  );
  return existsSync(BYTECODE) ? [BYTECODE] : [];
}
