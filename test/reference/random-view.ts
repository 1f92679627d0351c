import {
  type Camera,
  type FrameState,
  LENSES,
  type Pose,
  type Scene,
  type Sprite,
} from '../../src/render/model/scene.ts';
import { Boxes } from './boxes.ts';
import type { Dice } from './dice.ts';
import { degrees } from './numbers.ts';

/** Proposes a view. It need not care whether the eye is in a box. */
export type ViewMaker = (dice: Dice, scene: Scene) => FrameState;

function anyCamera(dice: Dice): Camera {
  const lens = dice.pick(LENSES);
  const widest = lens === 'panorama' ? 360 : 179;
  return {
    width: dice.whole(17, 48),
    height: dice.whole(13, 36),
    lens,
    fov: dice.pick([60, 90, widest, dice.between(5, widest), dice.between(40, 120)]),
    verticalFov: dice.chance(0.3) ? dice.pick([90, dice.between(5, 170)]) : undefined,
  };
}

function anyPose(dice: Dice, { grid, wallHeight }: Scene): Pose {
  return {
    x: dice.between(0, grid.width),
    y: dice.between(0, grid.height),
    z: dice.chance(0.9) ? wallHeight * dice.between(0, 1) : wallHeight * dice.between(1, 2.5),
    angle: dice.between(-360, 720),
    pitch: dice.pick([0, dice.between(-30, 30)]),
  };
}

function roundPose(dice: Dice, { grid, wallHeight }: Scene): Pose {
  return {
    x: dice.whole(-2, grid.width * 2 + 2) / 2,
    y: dice.whole(-2, grid.height * 2 + 2) / 2,
    z: dice.pick([0.5, 0.5, 0.5, 0.25, 0, wallHeight, 2]),
    angle: dice.pick([0, 45, 90, 135, 180, 225, 270, 315]),
    pitch: dice.pick([0, 0, 0, 45, -45]),
  };
}

/** From this far off, on a bearing and at a height of its own, with the map about filling the frame. */
function lookingAtMap(dice: Dice, { grid }: Scene, distance: number): FrameState {
  const angle = dice.pick([dice.whole(0, 7) * 45, dice.between(0, 360)]);
  const rise = dice.pick([0, dice.between(-0.5, 1)]);
  const pose = {
    x: grid.width / 2 - distance * Math.cos((angle * Math.PI) / 180),
    y: grid.height / 2 + distance * Math.sin((angle * Math.PI) / 180),
    z: 0.5 + rise * distance,
    angle,
    pitch: -degrees(Math.atan(rise)),
  };
  const fov = degrees(Math.atan(Math.max(grid.width, grid.height) / distance));
  return { pose, camera: { ...anyCamera(dice), fov, verticalFov: undefined } };
}

function changing(change: (dice: Dice, scene: Scene) => Partial<Pose>): ViewMaker {
  return (dice, scene) => ({
    camera: anyCamera(dice),
    pose: { ...anyPose(dice, scene), ...change(dice, scene) },
  });
}

function sized(size: (dice: Dice) => Pick<Camera, 'width' | 'height'>): ViewMaker {
  return (dice, scene) => ({
    camera: { ...anyCamera(dice), ...size(dice), verticalFov: dice.pick([undefined, 60, 90]) },
    pose: dice.pick([anyPose, roundPose])(dice, scene),
  });
}

export const VIEWS = {
  'any pose': changing(() => ({})),
  'round poses, on grid lines and corners': changing(roundPose),
  'an eye a hair from a wall or floor': changing((dice, scene) => {
    const { x, y, z, angle } = roundPose(dice, scene);
    const hair = (): number => dice.pick([-1, 1]) * dice.pick([1e-2, 1e-4, 1e-6, 1e-9]);
    return { x: x + hair(), y: y + hair(), z: z + hair(), angle: angle + dice.pick([0, hair(), 20]) };
  }),
  'a steep pitch': changing((dice) => ({
    pitch: dice.pick([-1, 1]) * dice.pick([dice.between(45, 89), 89, 89.9]),
  })),
  'an eye above the roofs': changing((dice, { wallHeight }) => ({
    z: wallHeight + dice.between(0, 6),
    pitch: dice.between(-70, 0),
  })),
  'an eye under the map': changing((dice) => ({ z: dice.between(-6, 0), pitch: dice.between(0, 70) })),
  'an eye outside the map': (dice, scene) => lookingAtMap(dice, scene, dice.between(6, 20)),
  'an eye far outside the map': (dice, scene) => lookingAtMap(dice, scene, dice.pick([100, 1000, 10_000])),
  'an eye at or by a sprite': changing((dice, { sprites }) => {
    if (!sprites?.length || dice.chance(0.1)) return {};
    const { x, y } = dice.pick(sprites);
    const gap = (): number => dice.pick([0, 0, 1e-6, -0.01, 0.5, -1]);
    return { x: x + gap(), y: y + gap(), angle: dice.pick([dice.whole(0, 3) * 90, dice.between(0, 360)]) };
  }),
  'several samples': (dice, scene) => ({
    camera: {
      ...anyCamera(dice),
      width: dice.whole(1, 11),
      height: dice.whole(1, 9),
      samples: dice.whole(2, 8),
    },
    pose: dice.pick([anyPose, roundPose])(dice, scene),
  }),
  'frames down to 1×1': sized((dice) => ({ width: dice.pick([1, 1, 2, 3, 5]), height: dice.whole(1, 4) })),
  'tall frames': sized((dice) => ({ width: dice.whole(1, 5), height: dice.whole(300, 1100) })),
  'wide frames': sized((dice) => ({ width: dice.whole(300, 1100), height: dice.whole(1, 5) })),
} satisfies Record<string, ViewMaker>;

function randomTime(dice: Dice): number | undefined {
  return dice.pick([undefined, dice.whole(-90, 90) / 30, dice.between(-3, 3), dice.between(0, 1e6)]);
}

/** Some of the cells that have a panel, so that cells of one tile differ. */
function randomDoors(dice: Dice, { grid, tiles }: Scene): FrameState['doors'] {
  const cells = [...grid.cells.keys()].filter((cell) => tiles[grid.cells[cell]].panel && dice.chance(0.5));
  return new Map(cells.map((cell) => [cell, dice.pick([0, 0.5, 1, dice.between(0, 1)])]));
}

/** Some are hidden. Others are turned, lifted, or moved to anywhere or to another's place. */
function randomSprites(dice: Dice, { grid, sprites = [] }: Scene): FrameState['sprites'] {
  const moved = (sprite: Sprite): Sprite => {
    const anywhere = { x: dice.between(-2, grid.width + 2), y: dice.between(-2, grid.height + 2) };
    const { x, y } = dice.pick([anywhere, anywhere, sprite, dice.pick(sprites)]);
    const z = dice.pick([sprite.z, dice.between(-1, 2)]);
    return { ...sprite, x, y, z, angle: dice.pick([sprite.angle, dice.between(0, 360)]) };
  };
  const chosen = [...sprites.entries()].filter(() => dice.chance(0.5));
  return new Map(chosen.map(([index, sprite]) => [index, dice.chance(0.3) ? undefined : moved(sprite)]));
}

/** The first proposed view whose eye is clear of every box, with the scene's filter. */
export function randomView(dice: Dice, scene: Scene, propose: ViewMaker): FrameState {
  const boxes = new Boxes(scene);
  for (;;) {
    const view = propose(dice, scene);
    if (boxes.touch(view.pose.x, view.pose.y, view.pose.z)) continue;
    return { ...view, camera: { ...view.camera, filter: scene.camera.filter }, time: randomTime(dice) };
  }
}

/** Such a view, of a world in which doors and sprites may have moved. */
export function randomState(dice: Dice, scene: Scene, propose: ViewMaker): FrameState {
  return {
    ...randomView(dice, scene, propose),
    doors: dice.chance(0.6) ? randomDoors(dice, scene) : undefined,
    sprites: dice.chance(0.6) ? randomSprites(dice, scene) : undefined,
  };
}

/** The next frame of a film with a still camera: only time, doors and sprites have moved. */
export function nextState(dice: Dice, scene: Scene, { camera, pose }: FrameState): FrameState {
  return randomState(dice, scene, () => ({ camera, pose }));
}
