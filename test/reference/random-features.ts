// Each of these adds one feature to a scene of boxes.

import { greatestWidthOf } from '../../src/render/level/sprite-sizes.ts';
import type {
  Brightness,
  Light,
  Panel,
  Scene,
  Sprite,
  Texture,
  TextureId,
} from '../../src/render/model/scene.ts';
import { SLIDES } from '../../src/render/model/scene.ts';
import { Boxes } from './boxes.ts';
import type { Dice } from './dice.ts';
import { randomPicture } from './random-scene.ts';

export type Feature = (dice: Dice, scene: Scene) => Scene;

const several = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** Often round, so that things meet exactly. */
const place = (dice: Dice, low: number, high: number): number =>
  dice.chance(0.5) ? dice.whole(low * 2, high * 2) / 2 : dice.between(low, high);

const anyTexture = (dice: Dice, { textures }: Scene): TextureId => dice.whole(0, textures.length - 1);

/** Half of the textures get holes. */
function withHoles(dice: Dice, scene: Scene): Scene {
  const holed = ({ picture, ...rest }: Texture): Texture => ({
    ...rest,
    picture: randomPicture(dice, picture.width, picture.height, true),
  });
  return {
    ...scene,
    textures: scene.textures.map((texture) => (dice.chance(0.5) ? holed(texture) : texture)),
  };
}

export const panels: Feature = (dice, scene) => {
  const share = (): number => dice.pick([0, 0, 0.5, 1, dice.between(0, 1)]);
  const panel = (): Panel => ({
    texture: anyTexture(dice, scene),
    along: dice.pick([undefined, undefined, 'x', 'y'] as const),
    offset: share(),
    open: several(dice.whole(1, 3), (index) => ({ time: index * 2 - place(dice, 1, 2), open: share() })),
  });
  const tiles = scene.tiles.map((tile, index) =>
    index > 0 && dice.chance(0.5) ? { ...tile, panel: panel() } : tile,
  );
  return withHoles(dice, { ...scene, tiles });
};

/** It comes after `panels`. */
export const slides: Feature = (dice, scene) => {
  const slid = (panel: Panel): Panel => {
    const slide = dice.pick([...SLIDES, 'apart', 'apart'] as const);
    const isFree = ['up', 'down', 'apart'].includes(slide);
    return { ...panel, slide, along: isFree ? panel.along : undefined };
  };
  return { ...scene, tiles: scene.tiles.map((tile) => ({ ...tile, panel: tile.panel && slid(tile.panel) })) };
};

export const sprites: Feature = (dice, scene) => {
  const size = (): number => dice.pick([1, 1, 0.5, dice.between(0.1, 3), dice.pick([0.001, 0.05, 8, 200])]);
  const sprite = (): Sprite => ({
    views: several(dice.pick([1, 1, 4, 8]), () => anyTexture(dice, scene)),
    x: place(dice, -2, scene.grid.width + 2),
    y: place(dice, -2, scene.grid.height + 2),
    z: dice.pick([0, 0, scene.wallHeight, place(dice, -2, 3)]),
    width: size(),
    height: size(),
    angle: dice.pick([0, dice.whole(-16, 16) * 22.5, dice.between(-360, 720)]),
  });
  const alone = several(dice.pick([1, 8, 30]), sprite);
  const twins = alone.filter(() => dice.chance(0.2)).map(({ x, y }) => ({ ...sprite(), x, y }));
  return withHoles(dice, { ...scene, sprites: [...alone, ...twins] });
};

export const sky: Feature = (dice, scene) => ({ ...scene, sky: anyTexture(dice, scene) });

/** It comes after `sky`. */
export const turnedSky: Feature = (dice, scene) => ({
  ...scene,
  textures: scene.textures.with(scene.sky, { ...scene.textures[scene.sky], showsSun: dice.chance(0.5) }),
  skyPlacing: {
    offset: dice.pick([undefined, 90, dice.between(-720, 720)]),
    repeat: dice.pick([1, 4, dice.whole(2, 360)]),
  },
});

export const animation: Feature = (dice, scene) => {
  const animated = ({ name, picture }: Texture): Texture => {
    const later = several(dice.whole(0, 4), () => randomPicture(dice, dice.whole(1, 9), dice.whole(1, 9)));
    return {
      name,
      picture,
      animation: { frames: [picture, ...later], rate: dice.pick([1, 10, 30, dice.between(0.1, 60)]) },
    };
  };
  return {
    ...scene,
    textures: scene.textures.map((texture) => (dice.chance(0.5) ? animated(texture) : texture)),
  };
};

function brightness(dice: Dice, most: number): Brightness {
  return [dice.between(0, most), dice.between(0, most), dice.pick([0, dice.between(0, most)])];
}

export const ambient: Feature = (dice, scene) => {
  const usual = dice.chance(0.8) ? brightness(dice, 0.5) : undefined;
  return {
    ...scene,
    tiles: scene.tiles.map((tile, index) => ({
      ...tile,
      ambient: index > 0 && dice.chance(0.4) ? dice.pick([undefined, brightness(dice, 1)]) : usual,
    })),
    textures: scene.textures.map((texture) => ({ ...texture, glows: dice.chance(0.15) })),
  };
};

export const lights: Feature = (dice, scene) => {
  const light = (): Light => ({
    x: place(dice, -1, scene.grid.width + 1),
    y: place(dice, -1, scene.grid.height + 1),
    z: scene.wallHeight * dice.pick([0.5, dice.between(0, 1), dice.between(-1, 2.5)]),
    brightness: brightness(dice, dice.pick([1, 1, 2, 8])),
    radius: dice.pick([4, dice.between(0.2, 3), dice.between(3, 16)]),
  });
  const boxes = new Boxes(scene);
  return {
    ...scene,
    lights: several(dice.whole(1, 8), light).filter(({ x, y, z }) => !boxes.touch(x, y, z)),
  };
};

export const placing: Feature = (dice, scene) => {
  const size = (): number => dice.pick([1, 1, 2, 8, 0.5, dice.between(0.1, 5)]);
  const offset = (): number => dice.pick([0, 0, place(dice, -3, 3), dice.between(-100, 100)]);
  const placed = (texture: Texture): Texture => ({
    ...texture,
    placing: { size: [size(), size()], offset: [offset(), offset()], fit: dice.chance(0.4) },
  });
  return {
    ...scene,
    textures: scene.textures.map((texture) => (dice.chance(0.7) ? placed(texture) : texture)),
  };
};

export const smooth: Feature = (_, scene) => ({ ...scene, camera: { ...scene.camera, filter: 'smooth' } });

export const sun: Feature = (dice, scene) => ({
  ...scene,
  sprites: scene.sprites?.map((sprite, index) => ({
    ...sprite,
    castsShadow: index % 3 === 0 && greatestWidthOf(scene.textures, sprite) <= 32,
  })),
  sun: {
    angle: dice.pick([dice.whole(0, 7) * 45, dice.between(-360, 720)]),
    elevation: dice.pick([45, 90, dice.between(1, 20), dice.between(20, 90), dice.between(20, 60)]),
    brightness: brightness(dice, dice.pick([1, 1, 2, 4])),
  },
});

export const occlusion: Feature = (dice, scene) => ({
  ...scene,
  occlusion: dice.pick([1, dice.between(0, 1)]),
});

/** It comes after `ambient` and `lights`, some of which it makes very bright. */
export const exposure: Feature = (dice, scene) => ({
  ...scene,
  exposure: dice.pick([1, 4, dice.between(0.05, 4)]),
  textures: scene.textures.map((texture) => ({
    ...texture,
    glows: texture.glows && dice.pick([true, 16, dice.between(0.1, 5)]),
  })),
  lights: scene.lights?.map((light) =>
    dice.chance(0.2) ? { ...light, brightness: brightness(dice, 16) } : light,
  ),
});

/** It comes after `lights`. */
export const flicker: Feature = (dice, scene) => ({
  ...scene,
  lights: scene.lights.map((light) => ({ ...light, flicker: dice.pick([undefined, 1, dice.between(0, 1)]) })),
});

/** It comes after `sprites`. */
export const added: Feature = (dice, scene) => ({
  ...scene,
  sprites: scene.sprites.map((sprite) => (dice.chance(0.5) ? { ...sprite, blend: 'add' } : sprite)),
});

export const mirrors: Feature = (dice, scene) => ({
  ...scene,
  tiles: scene.tiles.map((tile) => ({
    ...tile,
    reflect: dice.pick([undefined, 1, 0.5, dice.between(0, 1)]),
  })),
});

/** All that a plain scene can have, but for the filter, which changes how fine textures are lit. */
export const EVERYTHING = [panels, sprites, sky, animation, ambient, lights, placing, sun];
/** These may follow. An exposure is left out, since it takes other paths through the painters. */
export const FINISHES = [slides, turnedSky, occlusion, flicker, added, mirrors];
