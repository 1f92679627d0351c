// A path's doors and cuts, through the commands and the API.

import { expect, test } from 'vitest';
import { loadScene, render } from '../../src/api/index.ts';
import { sandbox } from './sandbox.ts';

const HALL = {
  map: ['#######', '#..#..#', '#..D..#', '#..#..#', '#######'],
  tiles: { D: { panel: { texture: 'gate' } } },
  floor: 'flagstones',
  player: { x: 1.5, y: 2.5 },
  camera: { width: 48, height: 30 },
  path: {
    keys: [{ time: 0 }, { time: 2, x: 5.5 }, { time: 2, x: 1.5, y: 1.5, cut: true }, { time: 3, angle: -20 }],
  },
  shots: { ajar: { path: 0.25 } },
};

function hall(changes = {}) {
  const box = sandbox({ 'hall.json': { ...HALL, ...changes } });
  const run = (command) => {
    const { status, stdout, stderr } = box.run(command);
    expect(status, stderr).toBe(0);
    return `${stdout}${stderr}`;
  };
  const still = (flags) => {
    run(`render hall.json -o still.png ${flags}`);
    return box.picture('still.png').data;
  };
  return { box, run, still };
}

test("a shot on the path has its frame's doors, unless others are given", async () => {
  const { box, run, still } = hall();
  run('animate hall.json --fps 4 -o frames');
  const ajar = box.picture('frames/frame_0001.png').data;
  const shut = still('--pose 2,2.5,0');
  expect(ajar).not.toEqual(shut);
  expect(still('--shot ajar')).toEqual(ajar);
  expect(still('--shot ajar --door 3,2,0')).toEqual(shut);
  const scene = await loadScene(box.path('hall.json'));
  expect(Buffer.from(render(scene, { shot: 'ajar', sprites: {} }).data)).toEqual(ajar);
  run('animate hall.json --shot ajar --random 1 -o random --transforms random.json');
  expect(box.read('random.json').includes('doors')).toBe(false);
});

test('a frame with the door shut, as a list of the same poses gives, is stale only where the path opens it', () => {
  const { box, run } = hall();
  const poses = [0, 1, 2].map((time) => ({ time, x: time === 1 ? 3.5 : 1.5, y: time < 2 ? 2.5 : 1.5 }));
  box.write('poses.json', JSON.stringify(poses));
  run('animate hall.json --poses poses.json -o frames');
  expect(box.run('animate hall.json --fps 1 --range 0-2 -o frames --verify').stdout.toString()).toMatch(
    /^stale frames.frame_%04d.png: 1$/m,
  );
});

test('flow ends at a cut, and a replay gives the same doors and flow', () => {
  const { box, run } = hall();
  run('animate hall.json --fps 4 -o a/rgb --flow a/flow --transforms t.json');
  const { frames } = JSON.parse(box.read('t.json'));
  expect(frames.flatMap(({ cut }, index) => (cut ? index : []))).toEqual([8]);
  expect(frames[4].doors).toEqual({ '3,2': 1 });
  const isEnd = (index) =>
    box
      .read(`a/flow/frame_000${index}.flo`)
      .subarray(12, 12 + 48 * 30 * 8)
      .every((byte) => byte === 0);
  expect([6, 7, 8].map(isEnd)).toEqual([false, true, false]);
  run('animate hall.json --poses t.json -o b/rgb --flow b/flow');
  const files = (folder) => Object.entries(box.digests(folder)).filter(([name]) => name.includes('frame_'));
  expect(files('b')).toEqual(files('a'));
});

test('check passes a door and a cut, and warns of a window', () => {
  expect(hall().run('check hall.json')).toBe('hall.json: ok\n');
  const { run } = hall({ tiles: { D: { panel: { texture: 'window' } } } });
  expect(run('check hall.json')).toMatch(/warning: line 1: .*\(3, 2\), symbol "D", at 1 s.*door: true/);
});

test('the map draws no line along a cut', () => {
  const middle = (keys) => {
    const { box, run } = hall({
      shots: undefined,
      player: { x: 1.5, y: 1.5, angle: 90 },
      path: keys && { keys },
    });
    run('map hall.json -o map.png --cell 64');
    const { data, width, height } = box.picture('map.png');
    return Array.from({ length: height >> 1 }, (_, row) =>
      data.readUInt32LE(4 * (row * width + (width >> 1))),
    );
  };
  const none = middle();
  expect(middle([{ time: 0 }, { time: 1, x: 5.5, cut: true }])).toEqual(none);
  expect(middle([{ time: 0 }, { time: 1, x: 5.5 }])).not.toEqual(none);
});

test('diff names an edit of a cut, and a golden blames an edit of the door that its shot holds open', () => {
  const { box, run } = hall();
  const keys = HALL.path.keys.with(3, { ...HALL.path.keys[3], cut: true });
  box.write('cut.json', { ...HALL, path: { keys } });
  expect(box.run('diff hall.json cut.json').stdout.toString()).toMatch(/path: keys\[3\].cut none → true/);
  run('test hall.json --update');
  box.write('hall.json', { ...HALL, tiles: { D: { panel: { texture: 'planks' } } } });
  const failed = box.run('test hall.json').stdout.toString();
  expect(failed).toMatch(
    /ajar.png: changed: ([\d,]+) px.*\n.*scene: .*\n.*panel.texture gate → planks: \1 px/,
  );
});
