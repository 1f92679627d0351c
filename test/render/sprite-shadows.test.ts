// The quick ways of finding which sprites shade a patch give what the plain way does.

import { expect, test } from 'vitest';
import { drawColors } from '../../src/render/draw.ts';
import { SHADOW_FULL } from '../../src/render/kernels/layout.ts';
import { levelOf } from '../../src/render/level/level.ts';
import { SceneStore } from '../../src/render/level/scene-store.ts';
import { spritePatch } from '../../src/render/light/patches.ts';
import { SHADOW_BYTES, ShadowBaker } from '../../src/render/light/shadow-baker.ts';
import { SpriteShadows } from '../../src/render/light/sprite-shadows.ts';
import { threadMemory } from '../../src/render/wasm/memory.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { paint, plain, sceneOf, spriteOf, viewOf } from '../reference/sketch.ts';

const SUN = { angle: 150, elevation: 30, brightness: [1, 1, 1] };

/** Clear at the top, and then with holes, some of them half clear. */
function leaves(dice) {
  const clearRows = dice.whole(0, 3);
  const alphaIn = (row) => (row < clearRows ? 0 : dice.pick([0, 255, 255, dice.whole(0, 255)]));
  return { name: 'leaves', picture: paint(16, 16, (_, row) => [0, 200, 0, alphaIn(row)]) };
}

/** Sprites that cast shadows, in a square of this side at the map's corner. */
function thicket(dice, count, side) {
  const sprites = Array.from({ length: count }, () =>
    spriteOf(dice.whole(1, 2), {
      x: dice.between(0, side),
      y: dice.between(0, side),
      width: dice.between(0.5, 1),
      height: dice.pick([1, 1, dice.between(0.2, 1)]),
      castsShadow: true,
    }),
  );
  const textures = [plain([200, 200, 200]), leaves(dice), leaves(dice)];
  const tiles = { '.': { floor: 0, ambient: [0.1, 0.1, 0.1] } };
  return sceneOf({ map: Array(8).fill('........'), tiles, textures, sprites, sun: SUN });
}

test.each(seeds(4))(
  'a sprite in a crowd has the shadows of the whole crowd, from a part of it (%i)',
  (seed) => {
    const dice = new Dice(seed);
    const scene = thicket(dice, 300, 1);
    const memory = threadMemory();
    const baker = new ShadowBaker(memory, new SceneStore(memory));
    const toSun = [dice.between(-1, 1), dice.between(-1, 1), dice.between(0.2, 0.6)];
    const shadows = new SpriteShadows(levelOf(scene), toSun, baker);
    const out = memory.allocate(SHADOW_BYTES);
    function shadowMap(patch, sheets) {
      const share = baker.cast(patch, [], sheets, toSun);
      if (share !== undefined) return Buffer.alloc(SHADOW_BYTES, Math.round(share * SHADOW_FULL));
      baker.write(out);
      return Buffer.from(memory.bytesAt(out, SHADOW_BYTES));
    }

    const cell = shadows.over(0, 0, 0, undefined);
    // Every sprite at its full height, in the scene's order.
    const everySheet = cell.casters
      .toSorted((one, other) => one.index - other.index)
      .map((caster) => shadows.sheetOf({ ...caster, top: caster.z + caster.height }, 0, 0));
    let used = 0;
    for (const [index, sprite] of scene.sprites.entries()) {
      const patch = spritePatch(sprite);
      const sheets = shadows.sheetsOver(cell, patch);
      used += sheets.length;
      expect(shadowMap(patch, sheets).equals(shadowMap(patch, everySheet)), `sprite ${index}`).toBe(true);
    }
    // Half of the crowd stands between a sprite and the sun, on average.
    expect(used / scene.sprites.length).toBeLessThan(scene.sprites.length / 5);
  },
);

test.each(seeds(4))('a sprite that moves leaves no shadow behind, and misses none (%i)', (seed) => {
  const dice = new Dice(seed);
  const scene = thicket(dice, 12, 8);
  const view = viewOf({ x: 4, y: 11, z: 5, angle: 90, pitch: -35 }, { width: 96, height: 96 });
  const frames = new Set();
  for (let step = 0; step < 6; step++) {
    const index = dice.whole(0, scene.sprites.length - 1);
    const moved = {
      ...scene.sprites[index],
      x: dice.between(0, 8),
      y: dice.between(2, 6),
      z: dice.pick([0, 1]),
    };
    const drawn = Buffer.from(drawColors(scene, { ...view, sprites: new Map([[index, moved]]) }).data);
    const fresh = drawColors({ ...scene, sprites: scene.sprites.with(index, moved) }, view);
    expect(drawn.equals(fresh.data), `step ${step}`).toBe(true);
    frames.add(drawn.toString('latin1'));
  }
  expect(frames.size).toBe(6);
});

test.each([45, 135, 225, 315])(
  'with the sun at %i°, between two views, a sprite casts the later one wherever it stands',
  (angle) => {
    const dice = new Dice(angle);
    const later = Math.ceil(angle / 90) % 4;
    const textures = [plain([200, 200, 200]), { name: 'clear', picture: paint(1, 1, () => [0, 0, 0, 0]) }];
    const tiles = { '.': { floor: 0, ambient: [0.1, 0.1, 0.1] } };
    const view = viewOf(
      { x: 4, y: 4, z: 6, angle: 0 },
      { width: 48, height: 48, lens: 'panorama', fov: 360, verticalFov: 170 },
    );
    for (let turn = 0; turn < 20; turn++) {
      const place = { x: dice.between(2, 6), y: dice.between(2, 6), castsShadow: true };
      const drawn = (views) => {
        const sprites = [spriteOf(0, { ...place, views })];
        return drawColors(
          sceneOf({ map: Array(8).fill('........'), tiles, textures, sprites, sun: { ...SUN, angle } }),
          view,
        ).data;
      };
      // The two differ only in the view that must not be cast, which the eye may see as well.
      const earlier = (later + 3) % 4;
      const facing = Math.round(Math.atan2(place.y - 4, 4 - place.x) / (Math.PI / 2) + 4) % 4;
      if (facing !== earlier) expect(drawn([0, 0, 0, 0].with(earlier, 1))).toEqual(drawn([0, 0, 0, 0]));
    }
  },
);
