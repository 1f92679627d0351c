// The releases that draw some scenes differently from the release before. Add one whenever a scene's pixels, depths or
// any other layer change; test/render/revisions.test.ts fails until you do.

import { hasResizedSprites } from './level/sprite-sizes.ts';
import { alphaAt } from './light/panel-watch.ts';
import type { Picture, Scene, TextureId, Tile } from './model/scene.ts';
import { skyOffsetOf } from './model/sky.ts';

/** One way in which a release changed the picture. */
interface DrawingChange {
  /** Completes "since 0.2.0, …". */
  readonly what: string;
  /** It must be true of every scene whose picture changed, and should be of few others. */
  readonly affects: (scene: Scene) => boolean;
}

interface Revision {
  readonly release: string;
  /**
   * Eight hexadecimal digits, which frames store in their fingerprints. They stay the same if only the reading of files
   * changes, since a fingerprint covers what was read.
   */
  readonly version: string;
  readonly changes: readonly DrawingChange[];
}

/** Scenes, images, and the files of Tiled and LDtk. Any other file that a scene reads is a grid or a cub3D level. */
const HOLDS_NO_GRID = /\.(ya?ml|jsonc?|png|jpe?g|jfif|gif|webp|bmp|tga|ppm|xpm\d*|t[ms]?[xj]|ldtkl?)$/i;

/** Oldest first. */
const REVISIONS: readonly Revision[] = [
  {
    release: '0.2.0',
    version: '526113ba',
    changes: [
      {
        what: 'a panel blocks light, as far as it is closed and opaque',
        affects: (scene) => Boolean(scene.lights?.length) && panelTiles(scene).length > 0,
      },
      {
        what: 'a partly transparent sprite or panel is blended, instead of being cut off at an alpha of 128',
        affects: (scene) =>
          hasAlpha(
            scene,
            [...spriteTextures(scene), ...panelTextures(scene)],
            (alpha) => alpha > 0 && alpha < 255,
          ),
      },
      {
        what: "a panel's texture starts at its bottom edge, even if its cell's height is not a whole number",
        affects: (scene) => panelTiles(scene).some(({ height }) => !Number.isInteger(height)),
      },
      {
        what: 'black is transparent in a cub3D sprite that has no alpha and black top corners',
        affects: (scene) =>
          /\.cub$/i.test(scene.file ?? '') && hasAlpha(scene, spriteTextures(scene), (alpha) => alpha === 0),
      },
      {
        what: 'the layers, tilesets, classes and starts of some Tiled maps are read differently, as the changelog lists',
        affects: isFromTiled,
      },
    ],
  },
  {
    release: '0.3.0',
    version: '526113ba',
    changes: [
      {
        what: 'a JPEG has the pixels that browsers show',
        affects: ({ inputs }) => inputs.some((file) => /\.(jpe?g|jfif)$/i.test(file)),
      },
      {
        what: 'large tiles and overlapping objects of a Tiled map lie as Tiled draws them',
        affects: isFromTiled,
      },
      {
        what: 'the tiles, doors and layers of some LDtk levels are read differently, as the changelog lists',
        affects: ({ inputs }) => inputs.some((file) => /\.ldtkl?$/i.test(file)),
      },
      {
        what: 'some grids and cub3D files that were misread are read rightly, as the changelog lists',
        affects: ({ summary, inputs }) =>
          summary !== undefined || inputs.some((file) => !HOLDS_NO_GRID.test(file)),
      },
      {
        what: 'a path opens the doors that it passes through',
        // The frames of a path need no revision, since their fingerprints cover the doors that are open.
        affects: ({ shots }) => [...(shots?.values() ?? [])].some(({ doors }) => doors),
      },
    ],
  },
  {
    release: '0.3.0',
    version: '8f41c7d2',
    changes: [
      {
        what: "a sprite's frames and views of different sizes keep one size of texel, instead of being stretched",
        affects: hasResizedSprites,
      },
      {
        what: 'a built-in sky turns with the sun',
        affects: (scene) => scene.skyPlacing?.offset === undefined && skyOffsetOf(scene) !== 0,
      },
      {
        what: 'with the sun halfway between two of its views, a sprite casts the same one wherever it stands',
        affects: ({ sun, sprites = [] }) =>
          sun !== undefined && sprites.some(({ castsShadow, views }) => castsShadow && views.length > 1),
      },
    ],
  },
];

/** The last release that changed how any scene is drawn. */
export const LATEST_REVISION = (REVISIONS.at(-1) as Revision).release;

/** The version of the last revision that changed this scene's picture, so that other scenes' frames stay fresh. */
export function drawingVersion(scene: Scene): string {
  // The first is the answer whether or not it affects the scene, so its textures need not be searched.
  const last = REVISIONS.slice(1).findLast(({ changes }) => changes.some(({ affects }) => affects(scene)));
  return (last ?? REVISIONS[0]).version;
}

/** How this release may draw a scene differently from another, as in "since 0.2.0, a panel blocks light". */
export function drawingChangesSince(release: string, scene: Scene): string[] {
  if (isLater(release, LATEST_REVISION)) return [`${release} is newer than this gridcast, so upgrade to it`];
  return REVISIONS.filter((revision) => isLater(revision.release, release)).flatMap((revision) =>
    revision.changes
      .filter(({ affects }) => affects(scene))
      .map(({ what }) => `since ${revision.release}, ${what}`),
  );
}

function isLater(release: string, other: string): boolean {
  const [ours, theirs] = [release, other].map((each) => each.split('.').map(Number));
  return (ours.map((number, at) => number - theirs[at]).find((lead) => lead !== 0) ?? 0) > 0;
}

/** A scene does not keep what its map's layers were like. Only Tiled's tiles have titles. */
function isFromTiled({ tiles }: Scene): boolean {
  return tiles.some(({ title }) => title !== undefined);
}

function panelTiles({ tiles }: Scene): Tile[] {
  return tiles.filter(({ panel }) => panel);
}

function panelTextures({ tiles }: Scene): TextureId[] {
  return tiles.flatMap(({ panel }) => panel?.texture ?? []);
}

function spriteTextures({ sprites = [] }: Scene): TextureId[] {
  return sprites.flatMap(({ views }) => views);
}

function hasAlpha(
  { textures }: Scene,
  ids: readonly TextureId[],
  isWanted: (alpha: number) => boolean,
): boolean {
  const isIn = (picture: Picture): boolean => {
    for (let row = 0; row < picture.height; row++)
      for (let column = 0; column < picture.width; column++)
        if (isWanted(alphaAt(picture, column, row))) return true;
    return false;
  };
  return [...new Set(ids)].some((id) =>
    (textures[id].animation?.frames ?? [textures[id].picture]).some(isIn),
  );
}
