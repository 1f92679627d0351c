import { execFileSync } from 'node:child_process';
import { rmSync, statSync, symlinkSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { BIN, foreignPng, ROOM, roomWith, sandbox } from './sandbox.ts';

const HALL = { ...ROOM, shots: { east: {}, north: { player: { angle: 90 } } } };

function accepted() {
  const box = sandbox({
    'scenes/room.json': ROOM,
    'scenes/sub/hall.json': HALL,
    'scenes/scene.schema.json': {},
  });
  expect(box.run('test --update').status).toBe(0);
  return box;
}

test('only goldens whose pixels changed are written', () => {
  const box = accepted();
  expect([box.list('snapshots'), box.list('snapshots/hall')]).toEqual([
    ['hall', 'room.png'],
    ['east.png', 'north.png'],
  ]);
  const recoded = PNG.sync.write(box.picture('snapshots/room.png'));
  box.write('snapshots/room.png', recoded);
  const { ino } = statSync(box.path('snapshots/hall/east.png'));
  box.write('scenes/sub/hall.json', { ...HALL, shots: { ...HALL.shots, north: { player: { angle: 91 } } } });
  const result = box.run('test');
  expect([result.status, result.stdout.toString()]).toEqual([
    1,
    expect.stringContaining('hall/north.png: changed'),
  ]);
  expect(box.run('test scenes/sub/hall.json --update').status).toBe(0);
  expect(box.run('test --update').stderr).toBe('');
  expect(box.read('snapshots/room.png')).toEqual(recoded);
  expect(statSync(box.path('snapshots/hall/east.png')).ino).toBe(ino);
});

test('only a full run in which every scene loaded finds obsolete goldens, and only ours', () => {
  const box = accepted();
  box.write('snapshots/photo.png', foreignPng());
  box.run('render scenes/room.json -o snapshots/still.png');
  rmSync(box.path('scenes/sub'), { recursive: true });
  expect(box.run('test scenes/room.json --update').status).toBe(0);
  box.write('scenes/broken.yaml', 'map: [');
  const broken = box.run('test --update');
  expect([broken.status, broken.stdout.toString()]).toEqual([2, expect.stringContaining('1 error, 1 same')]);
  rmSync(box.path('scenes/broken.yaml'));
  expect(box.run('test scenes/room.json --prune').stdout.toString()).toContain('2 obsolete');
  const update = box.run('test --update');
  expect([update.status, update.stdout.toString()]).toEqual([0, '1 golden now up to date\n']);
  expect(box.list('snapshots')).toEqual(['photo.png', 'room.png', 'still.png']);
});

test('an update spares foreign files and textures, and mends a damaged golden', () => {
  const box = accepted();
  const golden = box.read('snapshots/hall/east.png');
  box.write('snapshots/hall/east.png', golden.subarray(0, 200));
  box.write('snapshots/hall/north.png', foreignPng());
  box.write('snapshots/old.png', golden);
  box.write('scenes/room.json', roomWith('red'));
  box.write('scenes/z.json', { ...roomWith('../snapshots/room.png'), floor: '../snapshots/old.png' });
  const texture = box.read('snapshots/room.png');
  expect(box.run('test --update').status).toBe(2);
  expect(box.read('snapshots/hall/east.png')).toEqual(golden);
  expect(box.read('snapshots/hall/north.png')).toEqual(foreignPng());
  expect(box.read('snapshots/room.png')).toEqual(texture);
  expect(box.list('snapshots')).toContain('old.png');
});

test('a link does not lead goldens out of their folder', () => {
  const box = sandbox({ 'scenes/hall.json': HALL, 'snapshots/notes': 'x', 'away/notes': 'x' });
  symlinkSync('../away', box.path('snapshots/hall'), 'dir');
  expect(box.run('test --update').stderr).toContain('a link leads');
  expect(box.list('away')).toEqual(['notes']);
});

test.each(['test --update', 'test scenes/b/Room.json --update'])(
  '%s refuses scenes of one name',
  (command) => {
    const box = sandbox({ 'scenes/a/room.json': ROOM, 'scenes/b/Room.json': ROOM });
    expect(box.run(command)).toMatchObject({ status: 2, stderr: expect.stringContaining('would share') });
    expect(box.list()).toEqual(['scenes']);
  },
);

test('no scenes is trouble', () => {
  for (const files of [{}, { 'scenes/notes.txt': 'x' }]) {
    expect(sandbox(files).run('test')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no scenes'),
    });
  }
});

test.skipIf(process.platform === 'win32')('the printed command accepts the changes', () => {
  const scene = "-it's $HOME `x`.json";
  const box = sandbox({ [scene]: ROOM });
  const command = ['test', '--snapshots', 'my goldens', '--', scene];
  const result = box.run(command);
  expect(result.status).toBe(1);
  const [, words] = /To accept: (?:npx )?gridcast (.*)/.exec(result.stdout.toString());
  execFileSync('sh', ['-c', `"$0" "$1" ${words}`, process.execPath, BIN], {
    cwd: box.path('.'),
    stdio: 'ignore',
  });
  expect(box.run(command).status).toBe(0);
});
