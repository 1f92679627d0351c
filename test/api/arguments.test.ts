import { pathToFileURL } from 'node:url';
import * as api from 'gridcast';
import * as core from 'gridcast/core';
import { expect, test } from 'vitest';
import { foreignPng, ROOM, roomWith, sandbox } from '../cli/sandbox.ts';

const { compare, createScene, encodePng, loadScene, render, renderDepth, renderLabels, testScenes } = api;
const scene = await createScene(ROOM);

async function messageOf(call) {
  const error = await (async () => call())().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(api.GridcastError);
  return error.message;
}

test.each([
  [() => render(scene, { angle: 90 }), /no option "angle"\n.*pose: \{ angle \}/],
  [() => renderDepth(scene, { width: 9 }), /camera: \{ width \}/],
  [() => renderLabels(scene, { player: {} }), /Write it as pose/],
  [() => render(scene, { camrea: {} }), /Did you mean "camera"/],
  [() => render(scene, { ceiling: false }), /already loaded/],
  [() => render(scene, { pose: [2.5, 2.5] }), /pose cannot be \[2.5, 2.5\]/],
  [() => render(scene, { pose: { yaw: 2 } }), /unknown key "yaw"/],
  [() => render(scene, { pose: Promise.resolve({}) }), /pose cannot be a promise\n.*await/],
  [() => createScene({ ...ROOM, camera: new Map([['fov', 90]]) }), /camera cannot be a Map/],
  [() => render(scene, { camera: 64 }), /camera cannot be 64/],
  [() => render(scene, { camera: { fov: 200 } }), /with the flat lens/],
  [() => render(scene, 'north'), /its options in an object/],
  [() => render(createScene(ROOM)), /was given a promise\n.*await/],
  [() => render(ROOM), /a scene's data.*createScene/],
  [() => render('room.json'), /loadScene/],
  [() => render(scene, { into: new Uint8Array(4) }), /length of 4, and the 64×40 frame needs 10240/],
  [() => render(scene, { into: { width: 40, height: 64, data: new Uint8Array(10240) } }), /into is 40×64/],
  [() => renderDepth(scene, { into: new Uint32Array(2560) }), /needs a Float32Array/],
  [() => encodePng(renderDepth(scene)), /not a Uint8Array/],
  [() => encodePng(scene), /needs a bitmap/],
  [() => core.encodePng({ width: 16_385, height: 1, data: new Uint8Array(65_540) }), /within 16384/],
  [() => loadScene(ROOM), /use createScene/],
  [() => loadScene(new URL('https://example.com/a.yaml')), /does not name a file/],
  [() => loadScene('a.yaml', { fov: 90 }), /camera: \{ fov \}/],
  [() => loadScene('a.yaml', { pose: 5 }), /pose cannot be 5/],
  [() => loadScene('a.yaml', { ceiling: 'false' }), /true or false/],
  [() => loadScene('a.cub', { treat: { D: 'dor' } }), /Did you mean "door"/],
  [() => loadScene('a.yaml', { sprites: {} }), /Give it to render/],
  [() => createScene('a.yaml'), /use loadScene/],
  [() => createScene(Promise.resolve(ROOM)), /await/],
  [() => createScene(scene), /already made/],
  [() => createScene(ROOM, { pose: {} }), /no option "pose"/],
  [() => core.createScene(ROOM, { folder: '.' }), /reads no files/],
  [
    () => core.createScene(roomWith('wall.png')),
    /"wall.png": gridcast\/core reads no files\n.*Pass a Bitmap/,
  ],
  [() => core.createScene({ map: 'level.tmx' }), /reads no Tiled maps/],
  [() => core.createScene({ map: { tiled: 'level.tmx' } }), /reads no Tiled maps/],
  [() => compare(scene, createScene(ROOM)), /await/],
  [() => compare(scene, ROOM), /a scene's data/],
  [() => compare(scene, scene, { threshold: 1 }), /Its options are tolerance/],
  [() => compare(scene, scene, { angle: 1 }), /view: \{ pose: \{ angle \} \}/],
  [() => compare(scene, scene, { view: { seed: 1 } }), /already loaded/],
  [() => compare(scene, scene, { view: { doors: {} } }), /Give it to render/],
  [() => compare(scene, scene, { view: { camera: 64 } }), /camera cannot be 64/],
  [() => testScenes('scenes'), /its options in an object/],
  [() => testScenes({ updat: true }), /Did you mean "update"/],
  [() => testScenes({ update: 'false' }), /true or false/],
  [() => api.writeSequence(createScene(ROOM), {}), /await/],
  [() => api.writeSequence(scene, 'frames'), /its options in an object/],
  [() => api.describeFailures(Promise.resolve()), /await/],
  [() => api.canStand(scene, 2.5, 2.5), /point cannot be 2.5/],
  [() => api.findRoute(scene, scene.player, { x: 2 }), /to has no "y"/],
  [() => api.randomPoses(scene, { count: 3 }), /count cannot be/],
  [() => api.cameraMatrices(scene, { x: 2 }), /pose: \{ x \}/],
])('%s is refused', async (call, message) => {
  expect(await messageOf(call)).toMatch(message);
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
  expect(outcomes).toEqual([{ name: 'room.png', status: 'same' }]);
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
