import { pathToFileURL } from 'node:url';
import * as api from 'gridcast';
import * as core from 'gridcast/core';
import { expect, test } from 'vitest';
import { foreignPng, ROOM, roomWith, sandbox } from '../cli/sandbox.ts';
import { expectRefusal, fault, worded } from '../faults.ts';

const { compare, createScene, encodePng, loadScene, render, renderDepth, renderLabels, testScenes } = api;
const scene = await createScene(ROOM);

test.each([
  [() => render(scene, { angle: 90 }), worded('unknown-option', '"angle"', 'pose: { angle }')],
  [() => renderDepth(scene, { width: 9 }), fault('unknown-option', 'camera: { width }')],
  [() => renderLabels(scene, { player: {} }), fault('unknown-option', '"player"', 'pose')],
  [() => render(scene, { camrea: {} }), fault('unknown-option', '"camrea"', '"camera"')],
  [() => render(scene, { ceiling: false }), worded('unknown-option', '"ceiling"', 'loadScene')],
  [() => render(scene, { pose: [2.5, 2.5] }), fault('bad-value', 'pose', '[2.5, 2.5]')],
  [() => render(scene, { pose: { yaw: 2 } }), fault('unknown-key', '"yaw"')],
  [() => render(scene, { pose: Promise.resolve({}) }), worded('bad-value', 'pose', 'await')],
  [() => createScene({ ...ROOM, camera: new Map([['fov', 90]]) }), fault('bad-value', 'camera', 'Map')],
  [() => render(scene, { camera: 64 }), fault('bad-value', 'camera', 64)],
  [() => render(scene, { camera: { fov: 200 } }), fault('bad-value', 200, 'flat')],
  [() => render(scene, 'north'), worded('wrong-argument', '"north"')],
  [() => render(createScene(ROOM)), worded('wrong-argument', 'await')],
  [() => render(ROOM), worded('wrong-argument', 'createScene')],
  [() => render('room.json'), worded('wrong-argument', 'loadScene')],
  [() => render(scene, { into: new Uint8Array(4) }), worded('size-mismatch', 4, '64×40', 10240)],
  [
    () => render(scene, { into: { width: 40, height: 64, data: new Uint8Array(10240) } }),
    worded('size-mismatch', '40×64'),
  ],
  [() => renderDepth(scene, { into: new Uint32Array(2560) }), worded('wrong-argument', 'Float32Array')],
  [() => encodePng(renderDepth(scene)), worded('bad-bitmap', 'Uint8Array')],
  [() => encodePng(scene), worded('wrong-argument', 'bitmap')],
  [
    () => core.encodePng({ width: 16_385, height: 1, data: new Uint8Array(65_540) }),
    worded('over-limit', 16384),
  ],
  [() => loadScene(ROOM), worded('wrong-argument', 'createScene')],
  [
    () => loadScene(new URL('https://example.com/a.yaml')),
    worded('wrong-argument', 'https://example.com/a.yaml'),
  ],
  [() => loadScene('a.yaml', { fov: 90 }), fault('unknown-option', 'camera: { fov }')],
  [() => loadScene('a.yaml', { pose: 5 }), fault('bad-value', 'pose', 5)],
  [() => loadScene('a.yaml', { ceiling: 'false' }), fault('bad-value', 'ceiling', 'true', 'false')],
  [() => loadScene('a.cub', { treat: { D: 'dor' } }), worded('bad-value', '"dor"', '"door"')],
  [() => loadScene('a.yaml', { sprites: {} }), worded('unknown-option', '"sprites"', 'render')],
  [() => createScene('a.yaml'), worded('wrong-argument', 'loadScene')],
  [() => createScene(Promise.resolve(ROOM)), fault('wrong-argument', 'await')],
  [() => createScene(scene), worded('wrong-argument', 'createScene')],
  [() => createScene(ROOM, { pose: {} }), fault('unknown-option', '"pose"')],
  [() => core.createScene(ROOM, { folder: '.' }), worded('unknown-option', '"folder"', 'gridcast/core')],
  [() => core.createScene(roomWith('wall.png')), worded('needs-node', '"wall.png"', 'Bitmap')],
  [() => core.createScene({ map: 'level.tmx' }), worded('needs-node', 'Tiled')],
  [() => core.createScene({ map: { tiled: 'level.tmx' } }), fault('needs-node', 'Tiled')],
  [() => compare(scene, createScene(ROOM)), fault('wrong-argument', 'await')],
  [() => compare(scene, ROOM), fault('wrong-argument', 'createScene(data)')],
  [() => compare(scene, scene, { threshold: 1 }), worded('unknown-option', '"threshold"', 'tolerance')],
  [() => compare(scene, scene, { angle: 1 }), worded('unknown-option', 'view: { pose: { angle } }')],
  [() => compare(scene, scene, { view: { seed: 1 } }), fault('unknown-option', '"seed"', 'loadScene')],
  [() => compare(scene, scene, { view: { doors: {} } }), fault('unknown-option', '"doors"', 'render')],
  [() => compare(scene, scene, { view: { camera: 64 } }), fault('bad-value', 'camera', 64)],
  [() => testScenes('scenes'), fault('wrong-argument', 'testScenes', '"scenes"')],
  [() => testScenes({ updat: true }), fault('unknown-option', '"updat"', '"update"')],
  [() => testScenes({ update: 'false' }), fault('bad-value', 'update', 'true', 'false')],
  [() => api.writeSequence(createScene(ROOM), {}), fault('wrong-argument', 'await')],
  [() => api.writeSequence(scene, 'frames'), worded('wrong-argument', 'writeSequence', '"frames"')],
  [() => api.describeFailures(Promise.resolve()), fault('wrong-argument', 'await')],
  [() => api.canStand(scene, 2.5, 2.5), fault('bad-value', 'point', 2.5)],
  [() => api.findRoute(scene, scene.player, { x: 2 }), fault('missing-key', 'to', '"y"')],
  [() => api.randomPoses(scene, { count: 3 }), fault('bad-value', 'count')],
  [() => api.cameraMatrices(scene, { x: 2 }), fault('unknown-option', 'pose: { x }')],
])('wrong call %# is refused', async (call, expected) => {
  await expectRefusal(call, expected);
});

test('nonsense in any place gives a result or a GridcastError', async () => {
  const box = sandbox();
  const circular = { ...ROOM, tiles: {} };
  Object.assign(circular.tiles, { a: circular, b: circular });
  const nonsense = [
    null,
    7,
    true,
    [],
    [7],
    { data: null },
    () => {},
    7n,
    new Map(),
    Promise.resolve(),
    circular,
  ];
  const view = { shot: undefined, pose: {}, camera: {}, time: 0 };
  const drawing = [scene, { ...view, sprites: {}, doors: {}, into: undefined }];
  const calls = {
    render: drawing,
    renderLabels: drawing,
    renderClasses: drawing,
    renderNormals: drawing,
    renderFlow: [scene, { next: view, into: undefined, maskInto: undefined }],
    encodePng: [render(scene)],
    loadScene: [box.path('room.json'), { ...view, seed: undefined, ceiling: true, treat: {} }],
    createScene: [ROOM, { folder: '.', seed: undefined }],
    compare: [scene, render(scene), { view: {}, maxPixels: 0, shift: 0 }],
    testScenes: [{ scenes: box.path('room.json'), snapshots: box.path('goldens') }],
    describeFailures: [{ outcomes: [] }],
    writeSequence: [
      scene,
      {
        poses: { kind: 'turntable', frames: 1 },
        output: box.path('turn'),
        depth: undefined,
        range: undefined,
      },
    ],
    mapCells: [scene],
    canStand: [scene, { x: 1.5, y: 1.5 }],
    findRoute: [scene, { x: 1.5, y: 1.5 }, { x: 2.5, y: 1.5 }],
    randomPoses: [scene, 2, { seed: 0, pose: {} }],
    cameraMatrices: [scene, view],
  };
  const crashes = [];
  for (const [name, sound] of Object.entries(calls)) {
    for (const [at, argument] of sound.entries()) {
      const keys =
        argument.constructor === Object && argument !== scene && !argument.outcomes
          ? Object.keys(argument)
          : [];
      for (const wrong of nonsense.flatMap((value) => [
        value,
        ...keys.map((key) => ({ ...argument, [key]: value })),
      ])) {
        try {
          await Reflect.get(api, name)(...sound.with(at, wrong));
        } catch (error) {
          if (!(error instanceof api.GridcastError)) crashes.push(`${name} ${at}: ${error}`);
        }
      }
    }
  }
  expect(crashes).toEqual([]);
});

test('a file: URL is a path, and one path is a list', async () => {
  const box = sandbox({ 'my art/room.json': roomWith('wall.png'), 'my art/wall.png': foreignPng() });
  const url = (name) => pathToFileURL(box.path(name));
  const made = await createScene(roomWith('wall.png'), { folder: url('my art') });
  expect(render(await loadScene(url('my art/room.json').href))).toEqual(render(made));
  expect(render(await createScene(roomWith(url('my art/wall.png'))))).toEqual(render(made));
  expect(await compare(url('my art/room.json'), made)).toEqual({ status: 'same' });
  await testScenes({ scenes: url('my art/room.json'), snapshots: url('goldens'), update: true });
  const { outcomes } = await testScenes({ scenes: box.path('my art'), snapshots: box.path('goldens') });
  expect(outcomes).toEqual([
    { name: 'my art/room.png', scene: box.path('my art/room.json'), status: 'same' },
  ]);
});

test('a scene cannot be edited, directly or through its data', async () => {
  const data = { ...structuredClone(ROOM), sprites: [{ texture: 'urn', x: 3.5, y: 3.2 }], shots: { a: {} } };
  const expected = render(await createScene(data));
  const making = createScene(data);
  data.sprites[0].x = 1;
  data.map[3] = '#########';
  const made = await making;
  expect(render(made)).toEqual(expected);
  for (const part of [made, made.sprites, made.sprites[0], made.tiles[1], made.shots.get('a').player])
    expect(() => Object.assign(part, { x: 2 })).toThrow(TypeError);
  expect(Object.isFrozen(data.sprites[0])).toBe(false);
  expect(render(structuredClone(made))).toEqual(expected);
});

test("a frame is drawn into the caller's memory, and nowhere beside it", () => {
  for (const [draw, Type, length] of [
    [render, Uint8ClampedArray, 10_240],
    [render, Uint8Array, 10_240],
    [renderDepth, Float32Array, 2560],
    [renderLabels, Uint16Array, 2560],
  ]) {
    for (const wrap of [(data) => data, (data) => ({ width: 64, height: 40, data })]) {
      const all = new Type(length + 2).fill(9);
      const frame = draw(scene, { into: wrap(all.subarray(1, -1)) });
      expect(frame.data.buffer).toBe(all.buffer);
      expect([...all]).toEqual([9, ...draw(scene).data, 9]);
    }
  }
});
