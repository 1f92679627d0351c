// The files in stored/ were written by the releases that their folders are named after, with the commands below.

import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { encodeChunk, pixelChunks } from '../src/formats/png/chunks.ts';
import { expectFailure, sandbox } from './cli/sandbox.ts';
import { changed } from './datasets/changed.ts';
import { readNpz } from './datasets/episodes/npz.ts';
import { fault, worded } from './faults.ts';

function stored(release) {
  const box = sandbox({});
  cpSync(join(import.meta.dirname, 'stored'), box.path('.'), { recursive: true });
  cpSync(box.path(release), box.path('.'), { recursive: true });
  return box;
}

function expectStatus(box, command, status, message = /^/) {
  const result = box.run(command);
  expect(result.stderr).toMatch(message);
  expect(result.status, result.stderr).toBe(status);
  return result.stdout.toString();
}

describe('a dataset of 0.1.0', () => {
  const TURN = 'turntable room.yaml --frames 2 -o rgb';
  const WHOLE = `${TURN} --depth z/%04d.npy --transforms t.json`;

  test('is stale, is brought up to date by parts with the same pixels, and is then guarded', () => {
    const box = stored('0.1.0');
    expect(expectStatus(box, `${WHOLE} --verify`, 1)).toMatch(/^(stale .*: 0-1\n){2}stale t\.json\n$/);
    expectStatus(box, `${WHOLE} --resume --shard 1/2`, 0, /another version/);
    expectStatus(box, `${WHOLE} --resume --shard 2/2`, 0, /^wrote 1 frame.*\n$/);
    expectStatus(box, `${WHOLE} --verify`, 0);
    expect(box.picture('rgb/frame_0001.png').data).toEqual(box.picture('0.1.0/rgb/frame_0001.png').data);
    expectFailure(box.run(`${TURN} --fov 80`), fault('mixed-dataset', changed('--fov', 60, 80)));
  });

  test('is replayed from its matrices', () => {
    const box = stored('0.1.0');
    expectStatus(box, 'animate room.yaml --poses t.json -o again', 0, /records only the cameras/);
    for (const name of box.list('rgb'))
      expect(box.picture(`again/${name}`).data).toEqual(box.picture(`rgb/${name}`).data);
  });

  test('loses its own frames beyond the end to --clean, and not those that may be of another pattern', () => {
    const box = stored('0.1.0');
    box.write('rgb/frame_10000.png', box.read('rgb/frame_0000.png'));
    expectStatus(box, `${WHOLE.replace('--frames 2', '--frames 1')} --clean`, 0);
    expect([box.list('rgb'), box.list('z')]).toEqual([['frame_0000.png', 'frame_10000.png'], ['0000.npy']]);
  });
});

describe('a dataset of 0.2.0', () => {
  const RANDOM = 'animate room.yaml --random 2';
  const LAYERS = '--depth z/%04d.npy --labels ids --classes classes --normals normals --flow flow';
  const WHOLE = `${RANDOM} -o rgb ${LAYERS} --transforms t.json --coco c.json`;

  test.each([WHOLE, 'turntable crypt.yaml --frames 2 --size 12x8 -o crypt'])(
    'is fresh, and is kept as it is: %s',
    (command) => {
      const box = stored('0.2.0');
      const before = box.digests('.');
      expectStatus(box, `${command} --verify`, 0);
      expectStatus(box, `${command} --resume`, 0, /^kept 2 frames.*\n$/);
      expect(box.digests('.')).toMatchObject(before);
    },
  );

  test('is stale where its sky did not turn with the sun, until it is drawn again', () => {
    const [box, command] = [stored('0.2.0'), 'turntable courtyard.yaml --frames 2 --size 12x8 -o courtyard'];
    expect(expectStatus(box, `${command} --verify`, 1)).toMatch(/^stale .*: 0-1\n$/);
    expectStatus(box, `${command} --resume`, 0, /wrote 2 frames/);
    expectStatus(box, `${command} --verify`, 0);
  });

  test('warns of its other layers, where a path now opens a door in the middle of it', () => {
    const command = 'animate tour.yaml --frames 3 -o tour/rgb --resume';
    expectStatus(
      stored('0.2.0'),
      command,
      0,
      /^tour.rgb.frame_0001.png has no record.*\nwrote 1 frame and kept 2/,
    );
  });

  test('is drawn as before, once the door on its path has two keys', () => {
    const box = stored('0.2.0');
    const shut = 'gate, open: [{ time: 0, open: 0 }, { time: 1, open: 0 }]';
    box.write('tour.yaml', box.read('tour.yaml').toString().replace('gate', shut));
    expectStatus(box, 'animate tour.yaml --frames 3 -o shut', 0);
    expect(expectStatus(box, 'diff tour/rgb shut', 0)).toMatch(/3 same/);
  });

  test('gains its record when it is next written', () => {
    const box = stored('0.2.0');
    expectStatus(box, `${WHOLE} --resume`, 0);
    expectFailure(box.run(`${RANDOM} -o rgb --seed 3`), fault('mixed-dataset', changed('--seed', 0, 3)));
  });

  test('has its layers told apart without a record, and says that it has none', () => {
    const box = stored('0.2.0');
    expectFailure(box.run(`${RANDOM} -o ids`), worded('mixed-dataset', 'layer'));
    for (const flags of ['-o new --classes ids', '-o classes', '-o new --depth normals'])
      expectFailure(box.run(`${RANDOM} ${flags}`), fault('mixed-dataset', 'kind'));
    expectStatus(box, `${RANDOM} -o rgb --seed 3`, 0, /^rgb.frame_0000.png has no record/);
  });

  test('has a damaged array found and mended, with the same floats under a standard header', () => {
    const box = stored('0.2.0');
    const old = box.read('z/0001.npy');
    box.write('z/0001.npy', old.subarray(0, -1));
    expect(expectStatus(box, `${WHOLE} --verify`, 1)).toMatch(/^damaged z.%04d.npy: 1\n$/);
    expectStatus(box, `${WHOLE} --resume`, 0, /^wrote 1 frame and kept 1/);
    expect(box.read('z/0001.npy').subarray(128)).toEqual(old.subarray(-12 * 8 * 4));
  });
});

describe('a set of episodes of 0.2.0', () => {
  const set = (seed, count, folder = `seed${seed}`) =>
    `episodes maze.yaml --count ${count} --steps 2 --seed ${seed} --with depth -o ${folder}`;

  test.each([0, 1])('with the seed %i is fresh, and is kept', (seed) => {
    const box = stored('0.2.0');
    for (let round = 0; round < 2; round++) {
      expectStatus(box, `${set(seed, 2)} --verify`, 0);
      expectStatus(box, `${set(seed, 2)} --resume`, 0, /^kept 2 episodes/);
    }
    expectFailure(
      box.run(`${set(7, 2, `seed${seed}`)} --resume`),
      fault('mixed-dataset', changed('--seed', seed, 7)),
    );
  });

  test('with the default seed is what the same command writes today, and can be extended', () => {
    const box = stored('0.2.0');
    expectStatus(box, set(0, 3, 'new'), 0);
    expectStatus(box, `${set(0, 3)} --resume`, 0, /^wrote 1 episode .* and kept 2/);
    expect(box.digests('seed0')).toEqual(box.digests('new'));
  });

  test('with another seed cannot be extended, repaired or joined by a part, and can be replaced', () => {
    const box = stored('0.2.0');
    const why = ['old-episodes', '0.2.0', '--seed 1'];
    const before = box.digests('.');
    for (const flags of ['--resume', '--range 2', '--range 2 --resume'])
      expectFailure(box.run(`${set(1, 3)} ${flags}`), fault(...why));
    expect(box.digests('.')).toEqual(before);
    rmSync(box.path('seed1/episode_0000.npz'));
    expectFailure(box.run(`${set(1, 2)} --resume`), worded(...why));
    expectStatus(box, set(1, 2), 0);
    expectStatus(box, `${set(1, 3)} --resume`, 0, /and kept 2/);
  });

  test('with another seed is stale where its sky did not turn with the sun, until it is replaced', () => {
    const box = stored('0.2.0');
    const command = 'episodes courtyard.yaml --count 1 --steps 1 --size 12x8 --seed 1 -o sky';
    expect(expectStatus(box, `${command} --verify`, 1)).toMatch(/^stale .*npz: 0\n$/);
    expectFailure(box.run(`${command} --resume`), fault('old-episodes', '0.2.0', '--seed 1'));
    expectStatus(box, `${command} --clean`, 0, /^wrote 1 episode/);
    expectStatus(box, `${command} --verify`, 0);
  });

  test('with a JPEG is not continued, and the error says that JPEGs are now read differently', () => {
    const box = stored('0.2.0');
    const command = 'episodes photo.yaml --count 1 --steps 1 --size 12x8 -o photo';
    expectFailure(box.run(`${command} --resume`), fault('mixed-dataset', 'since 0.3.0, a JPEG'));
    expectStatus(box, `${command} --clean`, 0, /^wrote 1 episode/);
    expectStatus(box, `${command} --verify`, 0);
  });
});

describe('files of 0.2.0 that record no doors or choices', () => {
  const set = (count, folder = 'doors') =>
    `episodes doors.yaml --count ${count} --steps 2 --with labels -o ${folder}`;
  const recorded = (box, index) => {
    const { doors, legend } = readNpz(box.read(`doors/episode_000${index}.npz`));
    return [doors !== undefined, Buffer.from(legend.values).includes('choices')];
  };

  test('a set is fresh, and is mended and extended in its own form, with a warning', () => {
    const box = stored('0.2.0');
    const { 'episodes.json': _, ...before } = box.digests('doors');
    expectStatus(box, `${set(2)} --verify`, 0);
    rmSync(box.path('doors/episode_0001.npz'));
    for (const flags of ['--range 3', '--resume', '--resume', '--verify'])
      expectStatus(box, `${set(4)} ${flags}`, 0, /none of its episodes records its doors or choices/);
    expect(box.digests('doors')).toMatchObject(before);
    expect([2, 3].flatMap((index) => recorded(box, index))).not.toContain(true);
    expectFailure(box.run(`${set(4)} --resume --split test`), fault('mixed-dataset', '--split'));
  });

  test.each(['', '--resume --with depth'])(
    'a set gains them when every file is written again: %s',
    (flags) => {
      const box = stored('0.2.0');
      expectStatus(box, `${set(3)} ${flags}`.trim(), 0, /^wrote 3 episodes/);
      expect([0, 1, 2].flatMap((index) => recorded(box, index))).not.toContain(false);
    },
  );

  test('a mixture of old and new episodes is found, and mended with the new form', () => {
    const box = stored('0.2.0');
    expectStatus(box, set(3, 'new'), 0);
    box.write('doors/episode_0002.npz', box.read('new/episode_0002.npz'));
    expect(expectStatus(box, `${set(3)} --verify`, 1)).toMatch(/^stale .*npz: 0-1\n/);
    expectStatus(box, `${set(3)} --resume`, 0, /^wrote 2 episodes .* and kept 1/);
    expect(box.digests('doors')).toEqual(box.digests('new'));
  });

  test('frames, legends and COCO are fresh, and --resume adds the choices and keeps the frames', () => {
    const box = stored('0.2.0');
    const command =
      'turntable doors.yaml --frames 2 --pose 3.5,1.5 -o chosen/rgb --labels chosen/ids --coco chosen/c.json';
    expectStatus(box, `${command} --verify`, 0);
    expectStatus(box, `${command} --resume`, 0, /^kept 2 frames/);
    for (const file of ['ids/legend.json', 'c.json'])
      expect(box.read(`chosen/${file}`).toString()).toContain('"choices"');
    expectStatus(box, `${command} --verify`, 0);
  });
});

test.each(['0.1.0', '0.2.0'])(
  'a golden of %s passes, names no cause, and gains a record that does',
  (release) => {
    const box = stored(release);
    const check = `test room.yaml --snapshots ${release}/snapshots`;
    const scene = box.read('room.yaml').toString();
    const failure = () => {
      box.write('room.yaml', scene.replace('floor: stone', 'floor: planks'));
      const lines = expectStatus(box, check, 1);
      box.write('room.yaml', scene);
      return lines;
    };
    expectStatus(box, check, 0);
    expect(failure()).not.toContain('→');
    expectStatus(box, `${check} --update`, 0, /with the same pixels/);
    expect(failure()).toContain('stone → planks');
  },
);

describe('files that another release compressed in another way', () => {
  /** Gives a PNG the unfiltered rows that releases up to 0.2.0 wrote, and keeps its other chunks. */
  function unfilter(box, name) {
    const file = box.read(name);
    const { width, data } = box.picture(name);
    const rows = [];
    for (let at = 0; at < data.length; at += 4) {
      if (at % (4 * width) === 0) rows.push(0);
      rows.push(data[at], data[at + 1], data[at + 2]);
    }
    const end = [...pixelChunks(file)].at(-1).end;
    const pixels = encodeChunk('IDAT', [deflateSync(Buffer.from(rows))]);
    box.write(
      name,
      Buffer.concat([file.subarray(0, file.indexOf('IDAT') - 4), ...pixels, file.subarray(end)]),
    );
  }

  test('are fresh frames, and the same as new ones', () => {
    const box = stored('0.2.0');
    const turn = 'turntable crypt.yaml --frames 2 --size 480x270 -o';
    for (const folder of ['old', 'new']) expectStatus(box, `${turn} ${folder}`, 0);
    for (const name of box.list('old')) if (name.endsWith('.png')) unfilter(box, `old/${name}`);
    const before = box.digests('old');
    expectStatus(box, `${turn} old --verify`, 0);
    expectStatus(box, `${turn} old --resume`, 0, /^kept 2 frames/);
    expect(box.digests('old')).toEqual(before);
    expect(expectStatus(box, 'diff old new', 0)).toMatch(/2 same/);
  });

  test('are goldens that pass, and that --update leaves alone', () => {
    const box = stored('0.2.0');
    box.write(
      'room.yaml',
      box.read('room.yaml').toString().replace('width: 12, height: 8', 'width: 480, height: 270'),
    );
    const check = 'test room.yaml --snapshots goldens';
    expectStatus(box, `${check} --update`, 0);
    unfilter(box, 'goldens/room.png');
    const before = box.digests('goldens');
    expectStatus(box, check, 0);
    expectStatus(box, `${check} --update`, 0);
    expect(box.digests('goldens')).toEqual(before);
  });
});
