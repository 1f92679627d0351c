// Previews of episodes: one as a video, or several on a contact sheet.

import type { Color } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { counted, dimensions } from '../base/words.ts';
import { STEPS_A_SECOND } from '../datasets/episodes/agent.ts';
import { countLayouts } from '../datasets/episodes/layouts.ts';
import { type Episode, type EpisodeSet, episodeMaker } from '../datasets/episodes/set.ts';
import { worldSeed } from '../datasets/episodes/splits.ts';
import type { EpisodeOutput, EpisodesResult } from '../datasets/episodes/write.ts';
import { pngBytes } from '../formats/png/write.ts';
import { execute } from '../outputs/executor.ts';
import { checkPlan, type Output } from '../outputs/plan.ts';
import { drawColors } from '../render/draw.ts';
import { tileAt } from '../render/model/layout.ts';
import type { Pose, Scene } from '../render/model/scene.ts';
import { choosePart, indicesOf, type Part } from '../sequence/frames.ts';
import { type Host, refuseConflictingOptions } from '../sequence/series/run.ts';
import { type Point, Sheet } from '../tools/inspect/map/sheet.ts';
import { runSequence } from './sequence.ts';

export async function writePreview(
  set: EpisodeSet,
  isSheet: boolean,
  options: EpisodeOutput,
  host: Host,
): Promise<EpisodesResult> {
  const part = partToShow(set, options);
  await (isSheet ? writeContactSheet : writeEpisodeVideo)(set, part, options, host);
  const { maze } = set.worlds.scene;
  const layouts = countLayouts(maze, part.count, (at) => worldSeed(maze, set, part.first + at));
  return { episodes: part.count, layouts, kept: 0, removed: 0, flaws: [], warnings: [] };
}

function partToShow({ extras }: EpisodeSet, options: EpisodeOutput): Part {
  const part = choosePart(options.count, options, 'episode');
  refuseConflictingOptions(options, true, part.count);
  if (extras.length === 0) return part;
  throw new GridcastError({
    file: options.output,
    code: 'needless-option',
    cause: '--with adds arrays to .npz files, and this shows only the images',
    remedy: 'Leave out --with, or name a folder with -o.',
  });
}

async function writeEpisodeVideo(
  set: EpisodeSet,
  { first, count }: Part,
  options: EpisodeOutput,
  host: Host,
): Promise<void> {
  const { output, jobs, onProgress } = options;
  if (count > 1) {
    throw new GridcastError({
      file: output,
      code: 'many-images-one-file',
      cause: `a video shows one episode, but ${count} were asked for`,
      remedy: `Choose one, as with --range ${first}. A .png shows several.`,
    });
  }
  const { scene, states } = await episodeMaker(set)(first, (episode) => ({
    scene: { ...episode.scene, inputs: set.worlds.scene.inputs },
    states: Array.from(episode.steps(), ({ state }) => state),
  }));
  const poses = { kind: 'states', start: states[0], count: states.length, states } as const;
  await runSequence(scene, poses, { output, jobs, onProgress, fps: STEPS_A_SECOND, scale: set.scale }, host);
}

const FRAMES_PER_ROW = 12;
const GAP = 2;
const MOST_PIXELS = 100_000_000;
const [PAPER, OPEN, WALL, TRAIL, START]: readonly Color[] = [
  [24, 24, 24],
  [235, 235, 230],
  [90, 90, 100],
  [220, 40, 40],
  [0, 150, 60],
];

/** Each episode gets a row: its map with the camera's trail, and then frames spread from its first to its last. */
async function writeContactSheet(
  set: EpisodeSet,
  part: Part,
  options: EpisodeOutput,
  host: Host,
): Promise<void> {
  const { size, scale, rules } = set;
  const columns = Math.min(
    FRAMES_PER_ROW,
    rules.steps + 1,
    Math.floor((LIMITS.frameSide - size.height) / (size.width + GAP)),
  );
  const width = size.height + columns * (size.width + GAP);
  const height = part.count * (size.height + GAP) - GAP;
  if (columns === 0 || height > LIMITS.frameSide || width * height > MOST_PIXELS) {
    throw new GridcastError({
      file: options.output,
      code: 'over-limit',
      cause: `a contact sheet of ${counted(part.count, 'episode')} at ${dimensions(size)} would be too large`,
      remedy: 'Choose a few with --range, or give a smaller --size.',
    });
  }
  const output: Output = { file: options.output, role: 'still', namedBy: 'user' };
  const { inputs } = set.worlds.scene;
  checkPlan({ outputs: [output], inputs });

  const sheet = new Sheet(width, height, PAPER);
  const shown = Array.from({ length: columns }, (_, column) =>
    Math.round((column * rules.steps) / (columns - 1 || 1)),
  );
  function drawRow({ scene, steps }: Episode, top: number): void {
    sheet.clip = { x: 0, y: top, width, height: size.height };
    const toSheet = drawMap(sheet, scene, top, size.height);
    let [start, before]: Point[] = [];
    let step = 0;
    for (const { state } of steps()) {
      const place = toSheet(state.pose);
      start ??= place;
      sheet.line(rules.policy === 'explore' && before ? before : place, place, 1, TRAIL);
      before = place;
      const column = shown.indexOf(step++);
      if (column >= 0)
        sheet.paste(
          drawColors(scene, state, { scale }),
          size.height + GAP + column * (size.width + GAP),
          top,
        );
    }
    sheet.disc(start, 2, START);
  }
  const withEpisode = episodeMaker(set);
  for (const index of indicesOf(part))
    await withEpisode(index, (episode) => drawRow(episode, (index - part.first) * (size.height + GAP)));
  await execute({ outputs: [{ ...output, produce: (write) => write(pngBytes(sheet)) }], inputs }, host.guard);
  host.say?.(`wrote ${counted(part.count, 'episode')} to ${output.file} (${dimensions(sheet)})`);
}

/** Draws a map in a square at the left of the sheet. Returns a function that converts a pose to a point on it. */
function drawMap(sheet: Sheet, scene: Scene, top: number, side: number): (pose: Pose) => Point {
  const perTile = side / Math.max(scene.grid.width, scene.grid.height);
  const cover = (isOpen: boolean) => (x: number, y: number) => {
    const tile = tileAt(scene, Math.floor(x / perTile), Math.floor((y - top) / perTile));
    return Number(tile !== scene.tiles[0] && tile.height < scene.wallHeight === isOpen);
  };
  const area = { x: 0, y: top, width: side, height: side };
  sheet.shade(area, OPEN, cover(true));
  sheet.shade(area, WALL, cover(false));
  return ({ x, y }) => [x * perTile, top + y * perTile];
}
