// Classes, normals, flow, stereo and COCO objects as files, and poses beside a film and from stdin.

import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import {
  createScene,
  loadScene,
  render,
  renderClasses,
  renderFlow,
  renderLabels,
  renderNormals,
  writeSequence,
} from 'gridcast';
import { expect, test } from 'vitest';
import { expectFailure, isRecord, sandbox } from '../cli/sandbox.ts';
import { expectFaults, fault, worded } from '../faults.ts';
import { readGrey } from './grey-png.ts';
import { YARD } from './yard.ts';

const yard = () => sandbox({ 'yard.json': YARD });
const everything = (set, frames = 5) =>
  `animate yard.json --frames ${frames} -o ${set}/rgb --classes ${set}/classes --normals ${set}/n_#.npy --flow ${set}/flow --stereo 0.1 --coco ${set}/coco.json --transforms ${set}/t.json`;
const lastFloats = (bytes, count) => new Float32Array(Uint8Array.from(bytes.subarray(-count * 4)).buffer);
const levelsOf = (bytes) => [...readGrey(bytes).levels];
const PIXELS = 48 * 30;

function expectDone(box, command) {
  const { status, stderr } = box.run(command);
  expect(status, stderr).toBe(0);
  return stderr;
}

test("the files hold the API's arrays, for both eyes", async () => {
  const box = yard();
  expectDone(box, everything('set'));
  const scene = await createScene(YARD);
  const { frames } = JSON.parse(box.read('set/t.json'));
  for (const [prefix, baseline] of [
    ['', 0],
    ['right_', 0.1],
  ]) {
    const [view, next] = frames.slice(1).map(({ pose, camera, time }) => {
      const radians = (pose.angle * Math.PI) / 180;
      return {
        pose: { ...pose, x: pose.x + baseline * Math.sin(radians), y: pose.y + baseline * Math.cos(radians) },
        camera,
        time,
      };
    });
    const file = (key, frame = 1) => `set/${frames[frame][`${prefix}${key}file_path`]}`;
    const { data: flow, mask } = renderFlow(scene, { ...view, next });
    expect(frames[1][`${prefix}transform_matrix`][1][3]).toBeCloseTo(-view.pose.y, 9);
    expect(box.picture(file('')).data.equals(render(scene, view).data)).toBe(true);
    expect(levelsOf(box.read(file('class_')))).toEqual([...renderClasses(scene, view).data]);
    expect(lastFloats(box.read(file('normal_')), PIXELS * 3)).toEqual(renderNormals(scene, view).data);
    expect(lastFloats(box.read(file('flow_')), PIXELS * 2)).toEqual(flow);
    expect(levelsOf(box.read(file('flow_mask_')))).toEqual([...mask]);
    expect(new Set(levelsOf(box.read(file('flow_mask_', 4))))).toEqual(new Set([2]));
  }
  const { classes } = JSON.parse(box.read('set/classes/legend.json'));
  expect(classes.map(({ name }) => name)).toEqual(renderClasses(scene).names);
});

test('shards, threads, the API and a replay give the same bytes', async () => {
  const box = yard();
  expectDone(box, `${everything('whole')} --jobs 1`);
  expect(expectDone(box, `${everything('parts')} --shard 2/2`)).toContain(
    'will be written by the part that finishes last',
  );
  expectDone(box, `${everything('parts')} --shard 1/2`);
  const paths = {
    output: 'rgb',
    classes: 'classes',
    normals: 'n_#.npy',
    flow: 'flow',
    coco: 'coco.json',
    transforms: 't.json',
  };
  await writeSequence(await loadScene(box.path('yard.json')), {
    poses: { kind: 'path', frames: 5 },
    stereo: 0.1,
    ...Object.fromEntries(Object.entries(paths).map(([key, path]) => [key, box.path(`api/${path}`)])),
  });
  expectDone(
    box,
    everything('again').replace('--frames 5', '--poses whole/t.json').replace(' --stereo 0.1', ''),
  );
  for (const set of ['parts', 'api', 'again']) expect(box.digests(set), set).toEqual(box.digests('whole'));
});

test('--verify finds a damaged .flo file and stale classes, --resume mends them, and --clean removes flows', () => {
  const box = yard();
  expectDone(box, everything('set'));
  const whole = box.digests('set');
  box.write('set/flow/frame_0001.flo', box.read('set/flow/frame_0002.flo'));
  rmSync(box.path('set/flow/frame_0003.flo'));
  box.write('set/coco.json', box.read('set/coco.json').subarray(0, 900));
  expect(String(box.run(`${everything('set')} --verify`).stdout)).toMatch(
    /^damaged .*flo: 1\nmissing .*flo: 3\ndamaged .*coco.json\n$/,
  );
  expect(expectDone(box, `${everything('set')} --resume`)).toContain('wrote 2 frames and kept 3');
  expect(box.digests('set')).toEqual(whole);

  box.write('yard.json', { ...YARD, tiles: { ...YARD.tiles, E: { ...YARD.tiles.E, class: 'exit' } } });
  expect(String(box.run(`${everything('set')} --verify`).stdout)).toMatch(
    /^(stale set.(classes|coco).*\n){4}$/,
  );
  expectDone(box, `${everything('set', 2)} --clean`);
  expect(box.list('set/flow/right')).toEqual([
    'frame_0000.flo',
    'frame_0000_mask.png',
    'frame_0001.flo',
    'frame_0001_mask.png',
  ]);
});

test('a flow is stale when the next pose changes, and a .flo file without its mask is not replaced', () => {
  const box = yard();
  const command = 'animate yard.json --poses p.csv -o rgb --flow flow';
  box.write('p.csv', 'x,y\n1.5,3\n1.6,3\n1.7,3');
  expectDone(box, command);
  box.write('p.csv', 'x,y\n1.5,3\n1.6,3\n1.8,3');
  expect(String(box.run(`${command} --verify`).stdout)).toMatch(/png: 2\n.*mask\.png: 1-2\n.*flo: 1-2\n$/);
  renameSync(box.path('flow/frame_0000.flo'), box.path('flow/kept.flo'));
  box.write('flow/frame_0000.flo', 'PIEH of my own');
  rmSync(box.path('flow/frame_0000_mask.png'));
  expectFailure(box.run(command), fault('replaces-foreign-file', 'frame_0000.flo'));
});

test('the right eye of --next-pose may not be in a wall', () => {
  const box = sandbox();
  const still = 'render room.json --flow f.npy --next-pose 2.5,5.9,0';
  expectFailure(box.run(`${still} --stereo 0.2`), fault('in-wall', 'right'));
  expect(box.run(`${still} --stereo 0.05`).status).toBe(0);
});

test("a still's flow leads to --next-pose, in pixels of the enlarged picture", async () => {
  const box = yard();
  expectDone(box, 'render yard.json --flow f.npy --next-pose 1.6,3,5 --scale 2 --normals n.png --stereo 0.1');
  const { data } = renderFlow(await createScene(YARD), {
    next: { pose: { x: 1.6, y: 3, angle: 5 }, time: 1 / 30 },
  });
  const [small, large] = [(20 * 48 + 7) * 2, (41 * 96 + 15) * 2];
  expect(lastFloats(box.read('f.npy'), PIXELS * 8).slice(large, large + 2)).toEqual(
    data.slice(small, small + 2).map((part) => part * 2),
  );
  expect([...box.picture('n.png').data.subarray(-4)]).toEqual([128, 128, 255, 255]);
  expect(
    box
      .list()
      .filter((name) => !isRecord(name))
      .join(' '),
  ).toBe('f.npy f_mask.png f_right.npy f_right_mask.png n.png n_right.png yard.json yard.png yard_right.png');
});

test('each sprite and each door is an object, whose share is of what it would show alone', async () => {
  const box = yard();
  expectDone(box, 'render yard.json --coco coco.json');
  const { annotations, categories } = JSON.parse(box.read('coco.json'));
  const nameOf = ({ category_id }) => categories.find(({ id }) => id === category_id).name;
  expect(annotations.map((each) => `${nameOf(each)} ${each.sprite ?? each.cell}`)).toEqual([
    'panel door 5,2',
    'panel door 5,3',
    'sprite urn 0',
    'sprite urn (2) 1',
  ]);
  const scene = await createScene(YARD);
  const pixelsOf = (isWanted, hidden) => {
    const { data, legend } = renderLabels(scene, {
      sprites: Object.fromEntries(hidden.map((at) => [at, { hidden: true }])),
    });
    return data.filter((label) => isWanted(legend[label])).length;
  };
  const [left, right, front, behind] = annotations;
  const isBehind = ({ sprite }) => sprite === 1;
  expect([front.visible_share, behind.area]).toEqual([1, pixelsOf(isBehind, [])]);
  expect(behind.visible_share).toBeCloseTo(behind.area / pixelsOf(isBehind, [0]), 5);
  expect(Math.max(behind.visible_share, right.visible_share)).toBeLessThan(0.9);
  expect(left.area / left.visible_share + right.area / right.visible_share).toBeCloseTo(
    pixelsOf(({ kind }) => kind === 'panel', [0, 1]),
    2,
  );
});

test.each([
  ['render yard.json --stereo 2.2', worded('in-wall', 'right', '(1, 5)')],
  ['render yard.json --next-pose 2,2', worded('needless-option', '--next-pose', '--flow')],
  ['render yard.json --flow f.png', fault('wrong-extension', '--flow', '.flo', '.npy')],
  ['render yard.json --coco yard.json', fault('replaces-input', 'yard.json')],
  ['animate yard.json -o a.gif --stereo 0.1', worded('conflicting-options', '--stereo', 'video')],
  ['animate yard.json -o a.gif --coco c.json', fault('conflicting-options', '--coco', 'video')],
  ['animate yard.json --poses - -o - --depth d', worded('conflicting-options', '--depth', '--poses -')],
])('%s is refused', (command, expected) => {
  const box = yard();
  expectFailure(box.run(command), expected);
  expect(box.list()).toEqual(['yard.json']);
});

test.each(['flat', 'panorama'])(
  'the poses beside a %s film make it again, and are not left to describe another',
  (lens) => {
    const box = sandbox({ 'yard.json': { ...YARD, camera: { ...YARD.camera, lens } } });
    expectDone(box, 'animate yard.json -o a.gif --transforms a.json');
    expectDone(box, 'animate yard.json --poses a.json -o b.gif');
    expect(box.read('b.gif').equals(box.read('a.gif'))).toBe(true);
    expectDone(box, 'animate yard.json -o a.gif');
    expectFailure(box.run('turntable yard.json -o a.gif'), fault('mixed-dataset', /^a\.json/));
  },
);

test.each(['render', 'animate'])('%s writes the poses beside a stream', (command) => {
  const box = yard();
  expectDone(box, `${command} yard.json -o - --transforms t.json`);
  expect(JSON.parse(box.read('t.json')).frames[0].pose).toMatchObject(YARD.player);
});

test.each([
  ['JSON Lines', '', (x) => `{"x": ${x}, "y": 3}\n`],
  ['CSV', '\ufeffx;y\r\n\r\n', (x) => `${x};3\r\n`],
])('each line of %s on stdin gives its frame at once', async (_, header, lineFor) => {
  const box = yard();
  const places = [1.5, 2, 2.5];
  box.write('poses', header + places.map(lineFor).join(''));
  const expected = box.run('animate yard.json --poses poses -o - --raw').stdout;
  const running = box.start('animate yard.json --poses - -o - --raw');
  const { stdin, stdout } = running.child;
  stdin.write(header);
  let frames = Buffer.alloc(0);
  for (const [index, x] of places.entries()) {
    stdin.write(lineFor(x));
    while (frames.length < (index + 1) * PIXELS * 4)
      frames = Buffer.concat([frames, ...(await once(stdout, 'data'))]);
  }
  expect(frames.equals(expected)).toBe(true);
  stdin.write(lineFor(0.5));
  expect(await running.ended).toEqual([2, null]);
  expectFaults(running.stderr, fault('in-wall', `standard input: line ${header ? 6 : 4}`, 'frame 3'));

  const whole = box.start('animate yard.json --poses - -o rgb');
  whole.child.stdin.end(box.read('poses'));
  expect([await whole.ended, box.list('rgb').length]).toEqual([[0, null], 3]);
});
